package publish

import (
	"context"

	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

// forges has a way to connect to each forge, which sends nothing yet.
// With an error, the publisher can still answer CommentLimit and WantsStatuses.
var forges = map[ci.Forge]func(job *ci.Job, getenv func(string) string) (Publisher, error){
	ci.GitHub: connectGitHub,
	ci.GitLab: connectGitLab,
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
}

// requestReader is a Publisher whose jobs may know an outdated state of their request.
type requestReader interface {
	request(ctx context.Context, number int) (request, error)
}

// request is a pull or merge request as it is now.
type request struct {
	// Head is its commit, and Target the branch that it would be merged into.
	Head, Target string
	Labels       []string
}
