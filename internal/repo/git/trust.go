package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

// IsDistrusted reports whether git refused a repository because it belongs to another user.
func IsDistrusted(err error) bool {
	return err != nil && strings.Contains(err.Error(), "safe.directory")
}

// Trust writes a configuration file that is the user's own plus safe.directory for the repository that holds dir,
// and for its submodules. It returns env with that file as git's global one. A repository outside workspace stays distrusted.
func Trust(dir, workspace, file string, env []string) ([]string, error) {
	home := environ.Get(env, "HOME")
	own := []string{filepath.Join(cmp.Or(environ.Get(env, "XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "config"), filepath.Join(home, ".gitconfig")}
	if global := environ.Get(env, "GIT_CONFIG_GLOBAL"); global != "" {
		own = []string{global}
	}
	settings := &Repo{Dir: filepath.Dir(file), env: environ.Set(env, "GIT_CONFIG_GLOBAL", file)}
	for _, included := range own {
		if err := settings.addGlobal("include.path", included); err != nil {
			return nil, err
		}
	}
	top, err := topWithin(dir, workspace)
	if err == nil && top != "" {
		err = settings.trust(top)
	}
	return settings.env, err
}

// topWithin returns the nearest folder at or above dir that has a .git, or "" if the workspace holds none.
func topWithin(dir, workspace string) (string, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	if workspace, err = filepath.EvalSymlinks(workspace); err != nil {
		return "", err
	}
	for ; view.Within(dir, workspace); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, nil
		}
		if dir == workspace { // which may be the root
			break
		}
	}
	return "", nil
}

func (r *Repo) trust(top string) error {
	if err := r.addGlobal("safe.directory", top); err != nil {
		return err
	}
	trusted := &Repo{Dir: top, env: r.env}
	index, _ := trusted.index() // whoever opens it next reports what is wrong with it
	for _, e := range trusted.checkedOutSubmodules(index) {
		if err := r.trust(filepath.Join(top, e.path)); err != nil {
			return err
		}
	}
	return nil
}

// addGlobal names the file itself, since a git that does not know GIT_CONFIG_GLOBAL would write to the user's.
func (r *Repo) addGlobal(key, value string) error {
	_, err := r.run("config", "--file", environ.Get(r.env, "GIT_CONFIG_GLOBAL"), "--add", key, value)
	return err
}
