package hookcli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/engine"
	"github.com/ascend-opdev/opdev/internal/git"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/view"
)

// workspace is the files on disk, in a repository or outside any.
type workspace struct {
	*project.Project
	dir string
	// repo is nil outside a repository.
	repo *git.Repo
}

// openWorkspace opens the work tree that holds a file or folder.
func openWorkspace(app *cli.App, path string) (*workspace, error) {
	start, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, cli.Usagef("%s does not exist", path)
	}
	if info, err := os.Stat(start); err == nil && !info.IsDir() {
		start = filepath.Dir(start)
	}
	w := &workspace{}
	var files *view.Tree
	switch w.repo, err = git.Open(start, app.Env); {
	case err == nil:
		w.dir = w.repo.Dir
		// Some libraries have git ignore their reports, which still finish a phase.
		files, err = w.repo.WorkTree(func(ignored string) bool {
			return strings.Contains(filepath.Base(ignored), "_report.") || strings.HasSuffix(ignored, "_cases.jsonl")
		})
	case errors.Is(err, git.ErrNotRepository), errors.Is(err, exec.ErrNotFound):
		w.dir = topWithoutGit(start, app.Dir)
		files, err = view.Walk(os.DirFS(w.dir))
	}
	if err == nil {
		w.Project, err = engine.Open(files, os.DirFS(w.dir))
	}
	if err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

// topWithoutGit returns the folder that stands for the top of the repository where there is none.
func topWithoutGit(start, workingDir string) string {
	for _, landmark := range []string{config.FileName, ".git", "csrc"} {
		for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := os.Stat(filepath.Join(dir, landmark)); err == nil && (landmark != "csrc" || dir != start && inside(filepath.Join(dir, landmark), start)) {
				return dir
			}
		}
	}
	if resolved, err := filepath.EvalSymlinks(workingDir); err == nil && inside(resolved, start) && filepath.Dir(resolved) != resolved {
		return resolved
	}
	return start
}

func inside(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func (w *workspace) close() {
	if w.repo != nil {
		w.repo.Close()
	}
}

// relative turns a path on disk into one of the project.
func (w *workspace) relative(path string) (string, error) {
	if _, err := os.Lstat(path); err != nil {
		return "", cli.Usagef("%s does not exist", path)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || !inside(w.dir, resolved) {
		return "", cli.Usagef("%s is outside %s; check it separately", path, w.dir)
	}
	rel, err := filepath.Rel(w.dir, resolved)
	if rel = filepath.ToSlash(rel); rel != "." && !w.Files.Has(rel) && !w.Files.HasDir(rel) {
		return "", fmt.Errorf("%s holds nothing to check: it is empty, or git ignores it", path)
	}
	return rel, err
}
