// Package gitlab publishes a report on GitLab, hosted or self-managed: one merge request note, and commit statuses.
// Each call retries rate limits and server errors as GitLab asks, for at most four minutes.
package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/xanzy/go-gitlab" //nolint:staticcheck // the project's chosen client, though it has moved

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/internal/forge"
	"github.com/ascend-opdev/opdev/result"
)

// CommentLimit is the most bytes of Markdown that a note can hold.
const CommentLimit = 1_000_000 - forge.MarkerRoom

// fieldLimit is the most characters of a status's description, and of its address.
const fieldLimit = 255

// Client speaks to one project.
type Client struct {
	api     *gitlab.Client //nolint:staticcheck // see the import
	project string
}

// New returns a client for a project, given by its ID or path. The address is the API's root, as CI_API_V4_URL gives it.
// The token is an access token with the api scope; a job token cannot write.
func New(apiURL, project, token string) (*Client, error) {
	return newClient(http.DefaultTransport, apiURL, project, token)
}

func newClient(transport http.RoundTripper, apiURL, project, token string) (*Client, error) {
	if _, err := forge.ParseRoot(apiURL); err != nil {
		return nil, err
	}
	// The library's own retries would repeat a POST that had been carried out.
	api, err := gitlab.NewClient(token, gitlab.WithBaseURL(apiURL), gitlab.WithHTTPClient(forge.HTTPClient(transport)), gitlab.WithoutRetries()) //nolint:staticcheck // see the import
	if err != nil {
		return nil, err
	}
	return &Client{api: api, project: project}, nil
}

// Comment posts the note on a merge request, given by its number within the project, or updates the one that is there.
// It reports false, and changes nothing, where a later run has already written.
func (c *Client) Comment(ctx context.Context, request int, comment reporters.Comment) (bool, error) {
	return forge.Publish(ctx, &thread{Client: c, request: request}, comment)
}

// SetStatus shows a result's verdict and headline as a status of the given name, in a pipeline of the commit.
// The address of the details may be empty. The pipeline is required:
// without it GitLab may make a new one, whose lone green status would hide the real pipeline.
func (c *Client) SetStatus(ctx context.Context, commit string, pipeline int, name string, res *result.Result, detailsURL string) error {
	if pipeline == 0 {
		return message.Errorf("a status needs the ID of its pipeline")
	}
	description := fmt.Sprintf("%.*s", fieldLimit, reporters.Headline(res))
	options := &gitlab.SetCommitStatusOptions{State: gitlab.Failed, Name: &name, Description: &description, PipelineID: &pipeline}
	if res.Verdict == result.VerdictPass {
		options.State = gitlab.Success
	}
	if detailsURL != "" && len(detailsURL) <= fieldLimit {
		options.TargetURL = &detailsURL
	}
	return forge.Retry(ctx, func(ctx context.Context) error {
		_, response, err := c.api.Commits.SetCommitStatus(c.project, commit, options, gitlab.WithContext(ctx))
		return classify(response, err)
	})
}

// classify marks the errors that are worth another try, with the wait that GitLab asks for.
func classify(response *gitlab.Response, err error) error {
	if err == nil {
		return nil
	}
	if response == nil || response.Response == nil {
		return forge.Unanswered(err)
	}
	wait := forge.RetryAfter(response.Header)
	switch code := response.StatusCode; {
	case code == http.StatusTooManyRequests:
		return &forge.Transient{Err: err, Wait: cmp.Or(wait, forge.UntilReset(response.Header, "RateLimit-Reset"), time.Minute)}
	case code == http.StatusConflict, code >= http.StatusInternalServerError:
		return &forge.Transient{Err: err, Wait: wait}
	case code < http.StatusMultipleChoices:
		return forge.Unanswered(err) // the answer broke off
	case code == http.StatusUnauthorized, code == http.StatusForbidden, code == http.StatusNotFound:
		return message.Errorf("%w (the token must be an access token of this project with the api scope, and not have expired)", err)
	}
	return err
}
