package git

import (
	"path/filepath"
	"strings"
)

// DefaultBranch returns origin's default branch, else the current one, else "".
func (r *Repo) DefaultBranch() (string, error) {
	branch, err := r.ask("symbolic-ref", "-q", "--short", "refs/remotes/origin/HEAD")
	if branch != "" || err != nil {
		return strings.TrimPrefix(branch, "origin/"), err
	}
	return r.ask("symbolic-ref", "-q", "--short", "HEAD")
}

// Hooks returns the folder in which git looks for hooks, and the scope of the core.hooksPath that says so, if any.
func (r *Repo) Hooks() (dir, scope string, err error) {
	setting, err := r.ask("config", "--show-scope", "--get", "core.hooksPath")
	if err != nil {
		return "", "", err
	}
	scope, _, _ = strings.Cut(setting, "\t")
	dir, err = r.ask("rev-parse", "--git-path", "hooks")
	if dir = filepath.FromSlash(dir); !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Dir, dir)
	}
	return dir, scope, err
}

// RemoteURL returns the address of origin, or "".
func (r *Repo) RemoteURL() (string, error) { return r.ask("config", "--get", "remote.origin.url") }
