package view

import (
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestTree(t *testing.T) {
	tree, err := Walk(fstest.MapFS{
		"a/b.txt": {Data: []byte("b")}, "a/b/c.txt": {Data: []byte("c")}, "a-b/d.txt": {}, "a0": {}, ".git/HEAD": {},
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := fstest.TestFS(tree, "a/b.txt", "a/b/c.txt", "a-b/d.txt", "a0"); err != nil {
		t.Error(err)
	}
	if diff := cmp.Diff([]string{"a/b.txt", "a/b/c.txt"}, tree.Under("a")); diff != "" {
		t.Error(diff)
	}
	files, dirs := tree.Children(".")
	if diff := cmp.Diff([][]string{{"a0"}, {"a-b", "a"}}, [][]string{files, dirs}); diff != "" {
		t.Error(diff)
	}
}
