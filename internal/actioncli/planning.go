package actioncli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ascend-opdev/opdev/internal/change"
	"github.com/ascend-opdev/opdev/internal/ci"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/engine"
	"github.com/ascend-opdev/opdev/internal/git"
	"github.com/ascend-opdev/opdev/internal/plan"
	"github.com/ascend-opdev/opdev/internal/view"
	"github.com/ascend-opdev/opdev/result"
)

// session is the work tree as a change, with its plan. The caller closes the repository.
type session struct {
	repo *git.Repo
	// job is nil outside CI.
	job    *ci.Job
	change *change.Change
	plan   *plan.Plan
}

// openChange finds the base, runs the checks and makes the plan, for all that the change touches or for the named operators.
func openChange(ctx context.Context, app *cli.App, baseFlag string, names ...string) (*session, error) {
	job, err := ci.Detect(app.Getenv)
	if err != nil {
		return nil, err
	}
	repo, err := git.Open(app.Dir, app.Env)
	if err != nil {
		return nil, err
	}
	s := &session{repo: repo, job: job}
	if err := s.makePlan(ctx, baseFlag, names); err != nil {
		repo.Close()
		return nil, err
	}
	return s, nil
}

func (s *session) makePlan(ctx context.Context, baseFlag string, names []string) (err error) {
	var request plan.Request
	if request.Head, err = s.repo.Head(); err != nil {
		return err
	}
	if request.Base, err = s.base(ctx, baseFlag, request.Head); err != nil {
		return err
	}
	// Without a base, what HEAD already has counts as old.
	delta, err := s.repo.Uncommitted(cmp.Or(request.Base, request.Head))
	if err != nil {
		return err
	}
	notice, err := s.compare(delta, request.Base != "")
	if err != nil {
		return err
	}
	for _, name := range names {
		found, err := s.change.Head.Find(name)
		if err != nil {
			return cli.Usagef("--op: %w", err)
		}
		for _, op := range found {
			if !slices.Contains(request.Named, op) {
				request.Named = append(request.Named, op)
			}
		}
	}
	request.Change, request.SeedFrom = s.change, request.Head
	if s.job != nil { // a forge's test merge is made anew when the target moves
		request.SeedFrom = cmp.Or(s.job.Source, request.Head)
	}

	s.plan = plan.Make(request)
	if notice != "" {
		s.plan.Notices = slices.Insert(s.plan.Notices, 0, result.Notice{Path: config.FileName, Message: notice})
	}
	if s.job != nil {
		s.plan.Draft, s.plan.PerformanceWaived, s.plan.SkipCPU = s.job.Draft, s.job.PerformanceWaived, s.job.SkipCPU
	}
	return nil
}

func (s *session) compare(delta view.Delta, underBase bool) (notice string, err error) {
	if underBase {
		s.change, notice, err = engine.UnderBasePolicy(delta)
		return notice, err
	}
	changes, err := engine.UnderOwnPolicy([]view.Delta{delta}, nil)
	if err == nil {
		s.change = changes[0]
	}
	return "", err
}

// base returns the commit to compare with, or "" if there is none.
func (s *session) base(ctx context.Context, flag, head string) (string, error) {
	if s.job == nil {
		if flag == "" {
			return "", nil
		}
		base, err := s.repo.BaseOf(flag)
		if errors.Is(err, git.ErrUnknownRevision) {
			return "", cli.Usagef("--base: %w; fetch it first", err)
		}
		return base, err
	}
	parents, err := s.repo.Parents()
	if err != nil {
		return "", err
	}
	rev := flag
	if rev == "" {
		if rev, err = s.job.BaseFor(head, parents); err != nil {
			return "", err
		}
	}
	if rev == "" && s.job.BaseBranch != "" {
		return s.repo.FetchBaseOfBranch(ctx, s.job.BaseBranch)
	}
	if rev == "" {
		return "", nil
	}
	return s.repo.FetchBaseOf(ctx, rev)
}
