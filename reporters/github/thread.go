package github

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/google/go-github/v60/github"

	"github.com/ascend-opdev/opdev/reporters/internal/forge"
)

// thread is the comments of one pull request.
type thread struct {
	*Client
	pull int
	// login is the token's user once it has been asked for; it is empty for an app.
	login *string
}

func (t *thread) Page(ctx context.Context, page int) ([]forge.Note, int, error) {
	options := &github.IssueListCommentsOptions{ListOptions: github.ListOptions{Page: page, PerPage: forge.PageSize}}
	comments, response, err := t.api.Issues.ListComments(ctx, t.owner, t.name, t.pull, options)
	if err != nil {
		return nil, 0, classify(response, err)
	}
	notes := make([]forge.Note, len(comments))
	for i, c := range comments {
		login := c.GetUser().GetLogin()
		notes[i] = forge.Note{ID: c.GetID(), Body: c.GetBody(), Author: login, Bot: c.GetUser().GetType() == "Bot" || strings.HasSuffix(login, "[bot]")}
	}
	return notes, response.NextPage, nil
}

// IsOwn takes any bot for the author when the token is an app's, as GITHUB_TOKEN is: an app may not ask who it is.
func (t *thread) IsOwn(ctx context.Context, note forge.Note) (bool, error) {
	if t.login == nil {
		user, response, err := t.api.Users.Get(ctx, "")
		if err = classify(response, err); err != nil && (response == nil || errors.As(err, new(*forge.Transient))) {
			return false, err
		}
		t.login = new(user.GetLogin())
	}
	if *t.login == "" {
		return note.Bot, nil
	}
	return strings.EqualFold(note.Author, *t.login), nil
}

func (t *thread) Create(ctx context.Context, body string) error {
	_, response, err := t.api.Issues.CreateComment(ctx, t.owner, t.name, t.pull, &github.IssueComment{Body: &body})
	return classify(response, err)
}

func (t *thread) Edit(ctx context.Context, id int64, body string) error {
	_, response, err := t.api.Issues.EditComment(ctx, t.owner, t.name, id, &github.IssueComment{Body: &body})
	if isGone(response) {
		return &forge.Transient{Err: err} // the next attempt makes a new one
	}
	return classify(response, err)
}

func (t *thread) Delete(ctx context.Context, id int64) error {
	response, err := t.api.Issues.DeleteComment(ctx, t.owner, t.name, id)
	if isGone(response) {
		return nil
	}
	return classify(response, err)
}

func isGone(response *github.Response) bool {
	return response != nil && response.Response != nil && response.StatusCode == http.StatusNotFound
}
