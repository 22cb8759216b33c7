package publish

import (
	"context"

	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

// forges has a way to connect to each forge, which sends nothing yet.
// With an error, the publisher can still answer CommentLimit and WantsStatuses; with a noToken, it can read a public project too.
var forges = map[ci.Forge]func(job *ci.Job, getenv func(string) string) (Publisher, error){
	ci.GitHub:  connectGitHub,
	ci.GitLab:  connectGitLab,
	ci.GitCode: connectGitCode,
	ci.Gitee:   connectGitCode,
}

// Publisher is the project of a job on its forge.
type Publisher interface {
	// CommentLimit is the most bytes of Markdown that a comment can hold.
	CommentLimit() int
	// Comment posts the one comment of a request, or updates it. It reports false where a later run has written there.
	Comment(ctx context.Context, request int, comment reporters.Comment) (bool, error)
	WantsStatuses() bool
	// SetStatus shows a verdict on the job's commit.
	SetStatus(ctx context.Context, name string, res *result.Result) error

	request(ctx context.Context, number int) (request, error)
	// untaken returns the jobs of this pipeline that no runner took, where the forge is the CI system too.
	untaken(ctx context.Context) ([]reporters.UntakenJob, error)
}

// request is a pull or merge request as it is now.
type request struct {
	// Head is its commit, Target the branch that it would be merged into, and Base a commit of that branch.
	Head, Target, Base string
	Labels             []string
	Draft              bool
}

// noToken is the error of a job that has no token with which to post.
type noToken struct{ error }

func (e noToken) Said() message.Message { return message.Of(e.error) }

func needToken(job *ci.Job, token string) error {
	if token != "" {
		return nil
	}
	return noToken{message.Errorf("%s is not set; give it to this step, or pass --publish=false", job.TokenVariable)}
}
