package publish

import (
	"cmp"
	"context"

	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/github"
	"github.com/ascend-opdev/opdev/result"
)

type gitHub struct {
	*github.Client
	job *ci.Job
}

func connectGitHub(job *ci.Job, getenv func(string) string) (Publisher, error) {
	token := secret(getenv, job.TokenVariable)
	client, err := github.New(job.APIURL, job.Project, token)
	return gitHub{client, job}, cmp.Or(err, needToken(job, token))
}

func (gitHub) CommentLimit() int { return github.CommentLimit }

func (gitHub) WantsStatuses() bool { return true }

// SetStatus marks the pushed commit. A status on the test merge would overrule that one's, and vanish when the target moves.
func (g gitHub) SetStatus(ctx context.Context, name string, res *result.Result) error {
	return g.Client.SetStatus(ctx, g.job.Source, name, res, g.job.URL)
}

func (g gitHub) request(ctx context.Context, number int) (request, error) {
	pull, err := g.Pull(ctx, number)
	return request{Head: pull.Head, Target: pull.Target, Base: pull.Base, Labels: pull.Labels, Draft: pull.Draft}, err
}

func (g gitHub) untaken(ctx context.Context) ([]reporters.UntakenJob, error) {
	return g.UntakenJobs(ctx, g.job.Run)
}
