// Package gitcode publishes a report on GitCode or Gitee, which share version 5 of one API: one pull request comment and,
// on Gitee, check runs. Each call retries rate limits and server errors for at most four minutes.
package gitcode

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/reporters/internal/forge"
	"github.com/ascend-opdev/opdev/result"
)

// CommentLimit is the most bytes of Markdown to put in a comment. Neither server states its limit, so this is near GitHub's.
const CommentLimit = 60000

var (
	// ErrRejected is wrapped by the error of a request whose content the server would not take. A shorter one may pass.
	ErrRejected = message.Errorf("the server rejects the content")
	// ErrNotAllowed is wrapped by the error of a request that the token may not make.
	ErrNotAllowed = message.Errorf("the token must not have expired, and its user must be allowed to do this")
)

// Client speaks to one repository.
type Client struct {
	http  *http.Client
	root  *url.URL
	token string
	// repository is its path under the root.
	repository string
}

// New returns a client for the repository owner/name. The address is the API's root, such as https://gitee.com/api/v5.
// Without a token it can only read a public repository.
func New(apiURL, repository, token string) (*Client, error) {
	return newClient(http.DefaultTransport, apiURL, repository, token)
}

func newClient(transport http.RoundTripper, apiURL, repository, token string) (*Client, error) {
	owner, name, _ := strings.Cut(repository, "/")
	if owner == "" || name == "" {
		return nil, message.Errorf("the repository %q is not owner/name", repository)
	}
	root, err := forge.ParseRoot(apiURL)
	if err != nil {
		return nil, err
	}
	return &Client{forge.HTTPClient(transport), root, token, "repos/" + url.PathEscape(owner) + "/" + url.PathEscape(name)}, nil
}

// commandLine finds where a line could be a command to one of the communities' bots. They take no notice of code fences.
var commandLine = regexp.MustCompile(`(?im)(^|\r)([\p{Zs}\t]*)(/|compil|retry|stop)`)

// Comment posts the comment on a pull request, or updates the one that is there.
// It reports false, and changes nothing, where a later run has already written.
func (c *Client) Comment(ctx context.Context, pull int, comment reporters.Comment) (bool, error) {
	comment.Body = commandLine.ReplaceAllString(comment.Body, "${1}${2}\u2060${3}")
	t := &thread{Client: c, pull: pull}
	written, err := forge.Publish(ctx, t, comment)
	if err == nil && !t.foundOwn {
		err = message.Errorf("it was posted, but cannot be found again, so each run adds another; the server must keep HTML comments, and the token must be a user's")
	}
	return written, err
}

// Pull is a pull request as it is now.
type Pull struct {
	// Head is its commit. It is empty once the fork has been deleted.
	Head string
	// Target is the branch that it would be merged into, and Base a commit of that branch.
	Target, Base string
	// Labels are their names.
	Labels []string
	// Draft marks one that is not ready for review.
	Draft bool
}

// Pull returns a pull request.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	var answer struct {
		Head, Base struct{ SHA, Ref string }
		Labels     []struct{ Name string }
		Draft      bool
	}
	ask := func(c Client) error {
		return forge.Retry(ctx, func(ctx context.Context) error {
			return c.call(ctx, http.MethodGet, fmt.Sprintf("%s/pulls/%d", c.repository, number), nil, &answer)
		})
	}
	err := ask(*c)
	// GitCode refuses a job's own token where it would answer a stranger.
	if stranger := (Client{c.http, c.root, "", c.repository}); c.token != "" && errors.Is(err, ErrNotAllowed) && ask(stranger) == nil {
		err = nil
	}
	pull := Pull{Head: answer.Head.SHA, Target: answer.Base.Ref, Base: answer.Base.SHA, Draft: answer.Draft}
	for _, label := range answer.Labels {
		pull.Labels = append(pull.Labels, label.Name)
	}
	return pull, err
}

// AddCheckRun shows a result's verdict and headline as a finished check of a commit. Only Gitee has these, and only for an
// administrator's token. The address of the details may be empty.
func (c *Client) AddCheckRun(ctx context.Context, commit, name string, res *result.Result, detailsURL string) error {
	form := url.Values{
		"name": {name}, "head_sha": {commit}, "status": {"completed"}, "conclusion": {"failure"},
		"output[title]": {name}, "output[summary]": {reporters.Headline(res)},
	}
	if res.Verdict == result.VerdictPass {
		form.Set("conclusion", "success")
	}
	if detailsURL != "" {
		form.Set("details_url", detailsURL)
	}
	return forge.Retry(ctx, func(ctx context.Context) error {
		return c.call(ctx, http.MethodPost, c.repository+"/check-runs", form, nil)
	})
}
