package git

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

const fetchLimit = 10 * time.Minute

// FetchBaseOf is BaseOf for a CI job, whose clone may be shallow: it fetches from origin what is missing.
func (r *Repo) FetchBaseOf(ctx context.Context, rev string) (string, error) {
	if base, err := r.BaseOf(rev); err == nil {
		return base, nil
	}
	return r.fetchBase(ctx, strings.TrimPrefix(rev, "origin/"))
}

// FetchBaseOfBranch is FetchBaseOf for a branch of origin.
func (r *Repo) FetchBaseOfBranch(ctx context.Context, branch string) (string, error) {
	if base, err := r.BaseOf("refs/remotes/origin/" + branch); err == nil {
		return base, nil
	}
	return r.fetchBase(ctx, "refs/heads/"+branch)
}

// IsOnBranch reports whether an ancestor of HEAD is in the history of a branch of origin. It fails where that branch cannot be had.
func (r *Repo) IsOnBranch(ctx context.Context, commit, branch string) (bool, error) {
	known, unknown := r.BaseOf("refs/remotes/origin/" + branch)
	if unknown == nil && r.IsAncestor(commit, known) {
		return true, nil
	}
	// On a runner that keeps its clone, the copy of the branch may be an earlier job's.
	base, err := r.fetchBase(ctx, "refs/heads/"+branch)
	if err != nil && unknown != nil {
		return false, err
	}
	return err == nil && r.IsAncestor(commit, base), nil
}

func (r *Repo) fetchBase(ctx context.Context, rev string) (string, error) {
	head, err := r.Resolve("HEAD")
	if err != nil {
		return "", err
	}
	attempts := [][]string{{"origin", rev}}
	if shallow, _ := r.ask("rev-parse", "--is-shallow-repository"); shallow == "true" {
		attempts = [][]string{{"--depth=100", "origin", rev, head}, {"--unshallow", "origin", rev, head}}
	}
	ctx, cancel := context.WithTimeout(ctx, fetchLimit)
	defer cancel()
	for _, attempt := range attempts {
		// FETCH_HEAD names what came first, whether rev is a commit or a branch.
		args := slices.Concat([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, slices.Insert(attempt, slices.Index(attempt, "origin"), "--end-of-options"))
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir = r.Dir
		cmd.Env = append(slices.Clone(r.env), "GIT_TERMINAL_PROMPT=0")
		cmd.WaitDelay = time.Second
		if _, err := output(cmd); err != nil {
			return "", message.Errorf("the base %s is not in this clone and could not be fetched; check out the whole history (fetch-depth: 0, or GIT_DEPTH: 0): %w", rev, err)
		}
		if base, err := r.BaseOf("FETCH_HEAD"); err == nil {
			return base, nil
		}
	}
	return "", message.Errorf("HEAD has no common history with the base %s", rev)
}
