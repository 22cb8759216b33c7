package fileset

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// contents returns everything under the working folder, with "/" for a folder.
func contents(t *testing.T) map[string]string {
	all := map[string]string{}
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if all[name] = "/"; err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(name)
			all[name] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestAWriteThatFailsOrIsInterruptedLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := Write(t.Context(), []File{{Path: "old", Text: "old"}}); err != nil {
		t.Fatal(err)
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	files := []File{{Path: "a/b/new", Text: "new"}, {Path: "old", Text: "new"}}
	for _, err := range []error{Write(t.Context(), append(files, File{Path: "old/file"})), Write(interrupted, files)} {
		if diff := cmp.Diff(map[string]string{".": "/", "old": "old"}, contents(t)); err == nil || diff != "" {
			t.Errorf("after %v:\n%s", err, diff)
		}
	}
}

func TestAWriteKeepsPermissionsAndClearsWhatAKilledOneLeft(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"private", "script", "theirs", File{Path: "script"}.staged()} {
		if err := os.WriteFile(name, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	err := Write(t.Context(), []File{{Path: "private", Text: "1"}, {Path: "script", Text: "2", Executable: true}, {Path: "theirs", Text: "3", Aside: "aside"}})
	if diff := cmp.Diff(map[string]string{".": "/", "private": "1", "script": "2", "theirs": "3", "aside": "old"}, contents(t)); err != nil || diff != "" {
		t.Fatalf("%v\n%s", err, diff)
	}
	for name, want := range map[string]fs.FileMode{"private": 0o600, "script": 0o700} {
		if info, _ := os.Stat(name); info.Mode() != want {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}
