package publish

import (
	"cmp"
	"context"
	"errors"

	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/gitcode"
	"github.com/ascend-opdev/opdev/result"
)

// gitCode serves Gitee too.
type gitCode struct {
	*gitcode.Client
	job *ci.Job
}

func connectGitCode(job *ci.Job, getenv func(string) string) (Publisher, error) {
	token := secret(getenv, job.TokenVariable)
	client, err := gitcode.New(job.APIURL, job.Project, token)
	return gitCode{client, job}, cmp.Or(err, needToken(job, token))
}

func (gitCode) CommentLimit() int { return gitcode.CommentLimit }

func (g gitCode) WantsStatuses() bool { return g.job.Forge == ci.Gitee }

// SetStatus says nothing of a token that is not an administrator's, as most should not be. The job's exit is the gate.
func (g gitCode) SetStatus(ctx context.Context, name string, res *result.Result) error {
	if err := g.AddCheckRun(ctx, g.job.Source, name, res, g.job.URL); !errors.Is(err, gitcode.ErrNotAllowed) {
		return err
	}
	return nil
}

func (g gitCode) request(ctx context.Context, number int) (request, error) {
	pull, err := g.Pull(ctx, number)
	return request(pull), err
}

func (gitCode) untaken(context.Context) ([]reporters.UntakenJob, error) {
	return nil, errors.ErrUnsupported
}
