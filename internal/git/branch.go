package git

import "strings"

// DefaultBranch returns origin's default branch, else the current one, else "".
func (r *Repo) DefaultBranch() (string, error) {
	branch, err := r.ask("symbolic-ref", "-q", "--short", "refs/remotes/origin/HEAD")
	if branch != "" || err != nil {
		return strings.TrimPrefix(branch, "origin/"), err
	}
	return r.ask("symbolic-ref", "-q", "--short", "HEAD")
}
