package publish

import (
	"cmp"
	"context"
	"strconv"

	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/gitlab"
	"github.com/ascend-opdev/opdev/result"
)

type gitLab struct {
	*gitlab.Client
	job    *ci.Job
	getenv func(string) string
}

func connectGitLab(job *ci.Job, getenv func(string) string) (_ Publisher, err error) {
	g := gitLab{job: job, getenv: getenv}
	token := secret(getenv, job.TokenVariable)
	if !job.Named && (token == "" || token == secret(getenv, "CI_JOB_TOKEN")) {
		return g, message.Errorf("this job has only CI_JOB_TOKEN, which cannot post notes or statuses; put an access token with the api scope in the masked variable %s", job.TokenVariable)
	}
	if g.Client, err = gitlab.New(job.APIURL, job.Project, token); err != nil && !job.Named {
		return g, message.Errorf("CI_API_V4_URL: %w", err)
	}
	return g, cmp.Or(err, needToken(job, token))
}

func (gitLab) CommentLimit() int { return gitlab.CommentLimit }

// WantsStatuses is on request, since the job's own exit is the gate. A status needs a pipeline in the
// merge request's project: from a fork or another CI it would make a pipeline of its own.
func (g gitLab) WantsStatuses() bool {
	inFork := cmp.Or(g.getenv("CI_PROJECT_ID"), g.job.Project) != g.job.Project
	return g.job.CI == ci.GitLabCI && !g.job.Named && !inFork && g.getenv("OPDEV_GITLAB_STATUS") == "true"
}

func (g gitLab) SetStatus(ctx context.Context, name string, res *result.Result) error {
	return g.Client.SetStatus(ctx, g.job.Head, int(g.job.Run), name, res, g.job.URL)
}

func (g gitLab) request(ctx context.Context, number int) (request, error) {
	found, err := g.Request(ctx, number)
	return request(found), err
}

// untaken asks about the child pipeline, where the job's Run is the parent.
func (g gitLab) untaken(ctx context.Context) ([]reporters.UntakenJob, error) {
	pipeline, err := strconv.Atoi(g.getenv("CI_PIPELINE_ID"))
	if err != nil {
		return nil, err
	}
	return g.UntakenJobs(ctx, pipeline)
}
