package actioncli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/forge/publish"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/repo/git"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/run/pipeline"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// session is the work tree as a change, with its plan. The caller closes it.
type session struct {
	repo   *git.Repo
	job    *publish.Session
	change *change.Change
	plan   *plan.Plan
	// said is the result before it is put into words, which the terminal may want in another language.
	said *outcome.Result
	// watch is set once a run has begun.
	watch *pipeline.Watch
	// forget removes what was written to make git trust the workspace.
	forget func()
}

// baseHints are what a command knows of its base.
type baseHints struct {
	flag string
	// taken are the bases that other jobs of the pipeline took.
	taken []string
}

// openChange finds the base, runs the checks and makes the plan, for all that the change touches or for the named operators.
func openChange(ctx context.Context, app *cli.App, base baseHints, names ...string) (*session, error) {
	job, err := openJob(app)
	if err != nil {
		return nil, err
	}
	s := &session{job: job, forget: func() {}}
	if err := s.openRepository(app); err != nil {
		s.forget()
		return nil, err
	}
	if err := s.makePlan(ctx, app, base, names); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func openJob(app *cli.App) (*publish.Session, error) {
	job, err := publish.Open(app.Getenv, app.Stdout, app.Stderr)
	if errors.As(err, new(ci.BadVariable)) {
		return nil, cli.Usagef("%w", err)
	}
	return job, err
}

// openRepository trusts a CI job's own workspace, which in a container belongs to another user. Builds then trust it too.
func (s *session) openRepository(app *cli.App) (err error) {
	s.repo, err = git.Open(app.Dir, app.Env)
	if !git.IsDistrusted(err) || s.job.Workspace == "" {
		return err
	}
	dir, remove, err := proc.TempDir("opdev-git-")
	if err != nil {
		return err
	}
	s.forget = remove
	env, err := git.Trust(app.Dir, s.job.Workspace, filepath.Join(dir, "config"), app.Env)
	if err != nil {
		return message.Errorf("the workspace belongs to another user, and git could not be told to trust it: %w", err)
	}
	app.Env = env
	s.repo, err = git.Open(app.Dir, app.Env)
	return err
}

func (s *session) close() {
	s.repo.Close()
	s.forget()
}

func (s *session) makePlan(ctx context.Context, app *cli.App, base baseHints, names []string) (err error) {
	var request plan.Request
	if request.Head, err = s.repo.Head(); err != nil {
		return err
	}
	if request.Base, err = s.base(ctx, base, request.Head); err != nil {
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
	// A forge's test merge is made anew when the target moves, and would change the seed.
	request.Change, request.SeedFrom = s.change, cmp.Or(s.job.Source, request.Head)

	s.plan = plan.Make(request)
	if !notice.IsZero() {
		s.plan.Notices = slices.Insert(s.plan.Notices, 0, outcome.Notice{Path: config.FileName, Message: notice})
	}
	app.Configure(s.plan.Policy.Language)
	s.plan.Policy.Language = string(app.Stored)
	s.job.Inform(s.plan)
	return nil
}

// base returns the commit to compare with, or "" if there is none.
func (s *session) base(ctx context.Context, hints baseHints, head string) (string, error) {
	switch {
	case s.job.InCI():
		return s.job.FindBase(ctx, s.repo, head, hints.flag, hints.taken)
	case hints.flag == "":
		return "", nil
	}
	return cli.BaseOf(s.repo, hints.flag)
}

func (s *session) compare(delta view.Delta, underBase bool) (notice message.Message, err error) {
	if underBase {
		s.change, notice, err = engine.UnderBasePolicy(delta)
		return notice, err
	}
	changes, err := engine.UnderOwnPolicy([]view.Delta{delta}, nil)
	if err == nil {
		s.change = changes[0]
	}
	return message.None, err
}

// exportBase writes the base revision, or without one the head commit, into an empty folder.
func (s *session) exportBase(dir string) error {
	return s.repo.Export(cmp.Or(s.plan.Base, s.plan.Head), dir)
}
