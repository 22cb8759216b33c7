// Package github publishes a report on GitHub or GitHub Enterprise: one pull request comment, and commit statuses.
// Each call retries rate limits and server errors as GitHub asks, for at most four minutes.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/internal/forge"
	"github.com/ascend-opdev/opdev/result"
)

// CommentLimit is the most bytes of Markdown that a comment can hold.
const CommentLimit = 65536 - forge.MarkerRoom

// descriptionLimit is the most characters of a status's description.
const descriptionLimit = 140

// Client speaks to one repository.
type Client struct {
	api         *github.Client
	owner, name string
}

// New returns a client for the repository owner/name. The address is the API's root, as GITHUB_API_URL gives it.
func New(apiURL, repository, token string) (*Client, error) {
	return newClient(http.DefaultTransport, apiURL, repository, token)
}

func newClient(transport http.RoundTripper, apiURL, repository, token string) (*Client, error) {
	owner, name, _ := strings.Cut(repository, "/")
	if owner == "" || name == "" {
		return nil, message.Errorf("the repository %q is not owner/name", repository)
	}
	// WithEnterpriseURLs would add api/v3 to an address that is already whole.
	root, err := forge.ParseRoot(apiURL)
	if err != nil {
		return nil, err
	}
	api := github.NewClient(forge.HTTPClient(transport))
	if token != "" {
		api = api.WithAuthToken(token)
	}
	api.BaseURL = root
	return &Client{api: api, owner: owner, name: name}, nil
}

// Comment posts the comment on a pull request, or updates the one that is there.
// It reports false, and changes nothing, where a later run has already written.
func (c *Client) Comment(ctx context.Context, pull int, comment reporters.Comment) (bool, error) {
	return forge.Publish(ctx, &thread{Client: c, pull: pull}, comment)
}

// SetStatus shows a result's verdict and headline as a commit's status of the given name. The address of the details may be empty.
func (c *Client) SetStatus(ctx context.Context, commit, name string, res *result.Result, detailsURL string) error {
	description := fmt.Sprintf("%.*s", descriptionLimit, reporters.Headline(res))
	status := &github.RepoStatus{State: new("error"), Context: &name, Description: &description}
	switch res.Verdict {
	case result.VerdictPass:
		status.State = new("success")
	case result.VerdictFail:
		status.State = new("failure")
	}
	if detailsURL != "" {
		status.TargetURL = &detailsURL
	}
	return forge.Retry(ctx, func(ctx context.Context) error {
		_, response, err := c.api.Repositories.CreateStatus(ctx, c.owner, c.name, commit, status)
		return classify(response, err)
	})
}

// Pull is a pull request as it is now, which may not be as a job's event has it.
type Pull struct {
	// Head is its commit, and Target the branch that it would be merged into.
	Head, Target string
	// Labels are their names.
	Labels []string
	// Base is a commit of the target branch.
	Base string
	// Draft marks one that is not ready for review.
	Draft bool
}

// Pull returns a pull request.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	var pull Pull
	err := forge.Retry(ctx, func(ctx context.Context) error {
		request, response, err := c.api.PullRequests.Get(ctx, c.owner, c.name, number)
		if err == nil {
			pull.Head, pull.Target = request.GetHead().GetSHA(), request.GetBase().GetRef()
			pull.Base, pull.Draft = request.GetBase().GetSHA(), request.GetDraft()
			for _, label := range request.Labels {
				pull.Labels = append(pull.Labels, label.GetName())
			}
		}
		return classify(response, err)
	})
	return pull, err
}

// Labels returns the labels of a pull request.
func (c *Client) Labels(ctx context.Context, pull int) ([]string, error) {
	current, err := c.Pull(ctx, pull)
	return current.Labels, err
}

// FindPull returns the open pull request from a branch of the repository owner/name whose head is still the commit, or 0.
func (c *Client) FindPull(ctx context.Context, repository, branch, commit string) (int, error) {
	owner, _, _ := strings.Cut(repository, "/")
	options := &github.PullRequestListOptions{State: "open", Head: owner + ":" + branch, ListOptions: github.ListOptions{Page: 1, PerPage: forge.PageSize}}
	number := 0
	err := forge.Retry(ctx, func(ctx context.Context) error {
		for {
			pulls, response, err := c.api.PullRequests.List(ctx, c.owner, c.name, options)
			if err != nil {
				return classify(response, err)
			}
			for _, pull := range pulls {
				head := pull.GetHead()
				if head.GetSHA() == commit && head.GetRef() == branch && strings.EqualFold(head.GetRepo().GetFullName(), repository) {
					number = pull.GetNumber()
					return nil
				}
			}
			if response.NextPage <= options.Page {
				return nil
			}
			options.Page = response.NextPage
		}
	})
	return number, err
}

// classify marks the errors that are worth another try, with the wait that GitHub asks for.
// go-github knows a rate limit only as a 403, and a secondary one only by its documentation's address.
func classify(response *github.Response, err error) error {
	if err == nil {
		return nil
	}
	if response == nil || response.Response == nil {
		return forge.Unanswered(err)
	}
	wait := forge.RetryAfter(response.Header)
	// The library also makes up such errors without asking, while a limit that it knows of lasts.
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return &forge.Transient{Err: err, Wait: cmp.Or(wait, forge.Until(limit.Rate.Reset.Time))}
	}
	switch code := response.StatusCode; {
	case code >= http.StatusInternalServerError:
		return &forge.Transient{Err: err, Wait: wait}
	case code < http.StatusMultipleChoices:
		return forge.Unanswered(err) // the answer broke off
	case code != http.StatusForbidden && code != http.StatusTooManyRequests:
		return err
	case wait > 0:
		return &forge.Transient{Err: err, Wait: wait}
	case response.Header.Get("X-RateLimit-Remaining") == "0":
		return &forge.Transient{Err: err, Wait: cmp.Or(forge.UntilReset(response.Header, "X-RateLimit-Reset"), time.Minute)}
	case code == http.StatusTooManyRequests, errors.As(err, new(*github.AbuseRateLimitError)), strings.Contains(err.Error(), "rate limit"):
		return &forge.Transient{Err: err, Wait: time.Minute, Double: true}
	}
	return message.Errorf("%w (the token needs pull-requests: write and statuses: write; a fork's run never has them)", err)
}
