package publish

import (
	"context"
	"errors"
	"slices"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// This file serves a job that names its request with variables, in any CI system.

// readNamed asks the forge about the request. That needs no token in a public project.
func (s *Session) readNamed(ctx context.Context) (request, error) {
	if s.offline != nil && !errors.As(s.offline, new(noToken)) {
		return request{}, s.offline
	}
	return s.publisher.request(ctx, s.Request)
}

// baseOfNamed is FindBase for such a job. Nothing says what its CI has checked out, so not even a given base lifts the check.
func (s *Session) baseOfNamed(ctx context.Context, head string, parents []string, given string) (string, error) {
	now, err := s.readNamed(ctx)
	if err != nil {
		return "", message.Errorf("request %d of %s cannot be read, so the checkout cannot be matched with it: %.600s; check OPDEV_API_URL, OPDEV_PROJECT and OPDEV_TOKEN",
			s.Request, s.Project, s.redact(message.Of(err).In(s.language)))
	}
	s.Head, s.Source, s.Base, s.BaseBranch, s.Labels, s.Draft = head, now.Head, now.Base, now.Target, now.Labels, now.Draft
	if err := s.Check(); err != nil {
		return "", err
	}
	if s.Source == "" || s.Base == "" && s.BaseBranch == "" {
		return "", message.Errorf("the server names no head or no base for request %d; if its fork was deleted, open a new one", s.Request)
	}
	mergedInto, isMerge := s.targetOfMerge(ctx, parents)
	if head != s.Source && !isMerge {
		return "", message.Errorf("the head of request %d is %.10s, but %.10s is checked out, which is neither that nor its merge into %s; check out one of those, or run again if the request has moved on",
			s.Request, s.Source, head, s.BaseBranch)
	}
	s.isProposal = true
	switch {
	case given != "":
		return s.repo.FetchBaseOf(ctx, given)
	case isMerge:
		return mergedInto, nil
	case s.Base != "":
		// A branch of origin would be the author's own, where origin is the fork.
		return s.repo.FetchBaseOf(ctx, s.Base)
	}
	return s.repo.FetchBaseOfBranch(ctx, s.BaseBranch)
}

// targetOfMerge returns the other parent of a merge of the request, if that is on the target branch. Jenkins puts it second.
func (s *Session) targetOfMerge(ctx context.Context, parents []string) (other string, isMerge bool) {
	at := slices.Index(parents, s.Source)
	if len(parents) != 2 || at < 0 {
		return "", false
	}
	if other = parents[1-at]; other == s.Base || s.Base != "" && s.repo.IsAncestor(other, s.Base) {
		return other, true
	}
	onTarget, _ := s.repo.IsOnBranch(ctx, other, s.BaseBranch) // a branch that cannot be had proves nothing
	return other, onTarget && !s.repo.IsAncestor(s.Source, other)
}

// hasMoved reports whether the request got a newer commit while the job ran.
func (s *Session) hasMoved(ctx context.Context) bool {
	if s.Named && !s.moved {
		now, _ := s.readNamed(ctx) // posting will say what is wrong
		s.moved = now.Head != "" && now.Head != s.Source
	}
	return s.moved
}
