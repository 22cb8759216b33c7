package hookcli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/disk"
	"github.com/ascend-opdev/opdev/internal/repo/git"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// workspace is the files on disk, in a repository or outside any.
type workspace struct {
	*project.Project
	app *cli.App
	dir string
	// repo is nil outside a repository.
	repo *git.Repo
}

// openWorkspace opens the work tree that holds a file or folder.
func openWorkspace(app *cli.App, path string) (*workspace, error) { return openSparing(app, path, nil) }

// openForOperator opens the work tree without looking for new and deleted files in the folders of other operators.
func openForOperator(app *cli.App, given string) (*workspace, error) {
	return openSparing(app, app.Dir, func(tracked *view.Tree) []string {
		return project.FoldersOfOthers(tracked, filepath.Base(app.Abs(given)))
	})
}

func openSparing(app *cli.App, path string, spared func(tracked *view.Tree) []string) (*workspace, error) {
	start, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, cli.Usagef("%s does not exist", path)
	}
	if info, err := os.Stat(start); err == nil && !info.IsDir() {
		start = filepath.Dir(start)
	}
	w := &workspace{app: app}
	var files *view.Tree
	switch w.repo, err = git.Open(start, app.Env); {
	case err == nil:
		w.dir = w.repo.Dir
		// Some libraries have git ignore their reports, which still finish a phase.
		files, err = w.repo.WorkTree(git.Scope{Spared: spared, KeepsIgnored: func(ignored string) bool {
			return strings.Contains(filepath.Base(ignored), "_report.") || strings.HasSuffix(ignored, "_cases.jsonl")
		}})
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
	app.Configure(w.Config.Language)
	return w, nil
}

// topWithoutGit returns the folder that stands for the top of the repository where there is none.
func topWithoutGit(start, workingDir string) string {
	for _, isTop := range []func(dir string) bool{
		func(dir string) bool { return disk.Exists(filepath.Join(dir, config.FileName)) },
		func(dir string) bool { return disk.Exists(filepath.Join(dir, ".git")) },
		func(dir string) bool { return disk.Inside(filepath.Join(dir, "csrc"), start) },
		func(dir string) bool { return dir == authoring.RealPath(workingDir) },
	} {
		for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if isTop(dir) {
				return dir
			}
		}
	}
	return start
}

func (w *workspace) close() {
	if w.repo != nil {
		w.repo.Close()
	}
}

// locate turns a path that the user gave into one of the project. It need not exist.
func (w *workspace) locate(given string) (name string, isInside bool) {
	rel, err := filepath.Rel(w.dir, authoring.RealPath(w.app.Abs(given)))
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// checkable is locate for a file or folder that must have something to check.
func (w *workspace) checkable(given string) (string, error) {
	switch name, isInside := w.locate(given); {
	case !disk.Exists(w.app.Abs(given)):
		return "", cli.Usagef("%s does not exist", given)
	case !isInside:
		return "", cli.Usagef("%s is outside %s; check it separately", given, w.dir)
	case name != "." && !w.Files.Has(name) && !w.Files.HasDir(name):
		return "", message.Errorf("%s holds nothing to check: it is empty, or git ignores it", given)
	default:
		return name, nil
	}
}

// operators returns those with a name, or the one at a path from the top or from the working folder.
func (w *workspace) operators(given string) ([]*project.Operator, error) {
	found, unknown := w.Find(given)
	if unknown == nil {
		return found, nil
	}
	if name, isInside := w.locate(given); isInside {
		if found, err := w.Find(name); err == nil {
			return found, nil
		}
	}
	return nil, cli.Usagef("%w", unknown)
}

// operator is operators for a command that works on one.
func (w *workspace) operator(given string) (*project.Operator, error) {
	found, err := w.operators(given)
	switch {
	case err != nil:
		return nil, err
	case len(found) > 1:
		return nil, cli.Usagef("%q is the name of both %s and %s; give the path", given, found[0].Path(), found[1].Path())
	}
	return found[0], nil
}
