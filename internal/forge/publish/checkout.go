package publish

import (
	"context"
	"slices"

	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/repo/git"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// pushAgain is the remedy for an event or a test merge that is out of date.
var pushAgain = message.New("a re-run keeps both the event and the commit, so push again, or close and reopen the pull request")

// FindBase checks that head, which is checked out, stands for the job's change, and returns the commit to compare it with, or "".
// given is the user's choice, if any, and taken are the bases that other jobs of the pipeline took.
func (s *Session) FindBase(ctx context.Context, repo *git.Repo, head, given string, taken []string) (string, error) {
	s.repo = repo
	parents, err := repo.Parents("HEAD")
	if err != nil {
		return "", err
	}
	if s.Named {
		return s.baseOfNamed(ctx, head, parents, given)
	}
	if err := s.checkFresh(head); err != nil {
		return "", err
	}
	s.isProposal = s.Source == "" || head == s.Source || head == s.Head || s.IsTestMerge(parents)
	if given != "" {
		base, err := repo.FetchBaseOf(ctx, given)
		// The change rebased has another ID. The target branch, checked out by mistake, is its own base.
		s.isProposal = s.isProposal || s.Proposed && base != head
		return base, err
	}
	rev, err := s.BaseFor(head, parents)
	switch {
	case err != nil:
		return "", err
	case s.QueueBranch != "":
		return s.baseOfQueue(ctx, taken)
	case rev == "" && s.BaseBranch != "":
		return repo.FetchBaseOfBranch(ctx, s.BaseBranch)
	case rev == "":
		return "", nil
	}
	base, err := repo.FetchBaseOf(ctx, rev)
	if err == nil && s.Forge == ci.GitHub && s.IsTestMerge(parents) {
		s.Stale = s.checkTarget(ctx, base)
	}
	return base, err
}

// checkFresh refuses a checkout that is built on a test merge of GitHub's that is still that of an earlier push.
// It is not enough that the pushed commit is in its history: the push may have taken commits away.
func (s *Session) checkFresh(head string) error {
	hasTestMerge := s.Forge == ci.GitHub && s.Request != 0 && !s.Merged && s.Head != s.Source
	if !hasTestMerge || head == s.Source || !s.repo.IsAncestor(s.Head, head) {
		return nil
	}
	parents, err := s.repo.Parents(s.Head)
	if err != nil || slices.Contains(parents, s.Source) {
		return err
	}
	return message.Errorf("GitHub's test merge %.10s is not that of the pull request's head %.10s, but of an earlier push; %s", s.Head, s.Source, pushAgain)
}

// checkTarget refuses a test merge that is still the one into the pull request's former target branch.
func (s *Session) checkTarget(ctx context.Context, mergedInto string) error {
	if mergedInto == s.Base || s.BaseBranch == "" {
		return nil
	}
	onTarget, err := s.repo.IsOnBranch(ctx, mergedInto, s.BaseBranch)
	// The former target may be a part of the new one's history.
	isBehind := s.Retargeted && !s.repo.IsAncestor(s.Base, mergedInto)
	if (onTarget || err != nil && !s.Retargeted) && !isBehind {
		return nil
	}
	return message.Errorf("GitHub's test merge is into %.10s, which is not the pull request's target branch %q; %s", mergedInto, s.BaseBranch, pushAgain)
}

// baseOfQueue returns where a merge group leaves its target branch, so that the entries ahead are tested too: the queue may
// merge them on this one's pass. When they are merged that point moves on, and the base that the first job took stays.
func (s *Session) baseOfQueue(ctx context.Context, taken []string) (string, error) {
	base, err := s.repo.FetchBaseOfBranch(ctx, s.QueueBranch)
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
