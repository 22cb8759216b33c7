package actioncli

import (
	"context"
	"errors"
	"fmt"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/repo/git"
)

// base returns the commit to compare with, or "" if there is none.
func (s *session) base(ctx context.Context, hints baseHints, head string) (string, error) {
	if s.job != nil {
		return s.baseOfJob(ctx, hints, head)
	}
	if hints.flag == "" {
		return "", nil
	}
	base, err := s.repo.BaseOf(hints.flag)
	if errors.Is(err, git.ErrUnknownRevision) {
		return "", cli.Usagef("--base: %w; fetch it first", err)
	}
	return base, err
}

func (s *session) baseOfJob(ctx context.Context, hints baseHints, head string) (string, error) {
	job := s.job
	parents, err := s.repo.Parents("HEAD")
	if err != nil {
		return "", err
	}
	if err := s.checkFresh(head); err != nil {
		return "", err
	}
	s.isProposal = job.Source == "" || head == job.Source || head == job.Head || job.IsTestMerge(parents)
	if hints.flag != "" {
		base, err := s.repo.FetchBaseOf(ctx, hints.flag)
		// The change rebased has another ID. The target branch, checked out by mistake, is its own base.
		s.isProposal = s.isProposal || job.Proposed && base != head
		return base, err
	}
	rev, err := job.BaseFor(head, parents)
	switch {
	case err != nil:
		return "", err
	case job.QueueBranch != "":
		return s.baseOfQueue(ctx, hints.taken)
	case rev == "" && job.BaseBranch != "":
		return s.repo.FetchBaseOfBranch(ctx, job.BaseBranch)
	case rev == "":
		return "", nil
	}
	base, err := s.repo.FetchBaseOf(ctx, rev)
	if err == nil && job.Forge == ci.GitHub && job.IsTestMerge(parents) {
		s.stale = s.checkTarget(ctx, base)
	}
	return base, err
}

// checkFresh looks at the forge's test merge wherever the checkout is built on it.
func (s *session) checkFresh(head string) error {
	if s.job.Head == "" || head == s.job.Source || !s.repo.IsAncestor(s.job.Head, head) {
		return nil
	}
	parents, err := s.repo.Parents(s.job.Head)
	if err != nil {
		return err
	}
	return s.job.CheckFresh(parents)
}

// checkTarget refuses a test merge that is still the one into the pull request's former target branch.
func (s *session) checkTarget(ctx context.Context, mergedInto string) error {
	job := s.job
	if mergedInto == job.Base || job.BaseBranch == "" {
		return nil
	}
	onTarget, err := s.repo.IsOnBranch(ctx, mergedInto, job.BaseBranch)
	// The former target may be a part of the new one's history.
	isBehind := job.Retargeted && !s.repo.IsAncestor(job.Base, mergedInto)
	if (onTarget || err != nil && !job.Retargeted) && !isBehind {
		return nil
	}
	return fmt.Errorf("GitHub's test merge is into %.10s, which is not the pull request's target branch %q; %s", mergedInto, job.BaseBranch, ci.PushAgain)
}

// baseOfQueue returns where a merge group leaves its target branch, so that the entries ahead are tested too: the queue may
// merge them on this one's pass. When they are merged that point moves on, and the base that the first job took stays.
func (s *session) baseOfQueue(ctx context.Context, taken []string) (string, error) {
	base, err := s.repo.FetchBaseOfBranch(ctx, s.job.QueueBranch)
	if err != nil {
		return "", err
	}
	for _, earlier := range taken {
		if earlier == "" {
			continue
		}
		if commit, err := s.repo.FetchBaseOf(ctx, earlier); err == nil && s.repo.IsAncestor(commit, base) {
			base = commit
		}
	}
	return base, nil
}
