package git

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func TestASparedFolderAloneIsTakenFromTheIndex(t *testing.T) {
	library := testrig.NewRepo(t)
	for _, name := range []string{"own/gone", "own/kept", "other/gone"} {
		library.Write(name, "")
	}
	library.Write(".gitignore", "*.log\n")
	library.Commit("files")
	library.Remove("own/gone")
	library.Remove("other/gone")
	for _, name := range []string{"own/[new]", "own/run.log", "own/report.log", "fresh/deep/new", "other/new"} {
		library.Write(name, "")
	}
	repo, err := Open(library.Dir, slices.Concat(os.Environ(), testrig.GitEnv))
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	for spared, other := range map[string]string{"other": "other/gone", "": "other/new"} {
		tree, err := repo.WorkTree(Scope{
			KeepsIgnored: func(name string) bool { return strings.Contains(name, "report") },
			Spared:       func(*view.Tree) []string { return strings.Fields(spared) },
		})
		if want := []string{".gitignore", "fresh/deep/new", other, "own/[new]", "own/kept", "own/report.log"}; err != nil || !slices.Equal(tree.Paths(), want) {
			t.Errorf("sparing %q: got %v and %v, want %v", spared, tree.Paths(), err, want)
		}
	}
}
