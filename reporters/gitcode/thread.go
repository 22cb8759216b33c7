package gitcode

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters/internal/forge"
)

// mostPages ends the reading of a server that gives the same page for ever.
const mostPages = 100

// thread is the comments of one pull request.
type thread struct {
	*Client
	pull int
	// login is the token's user once it has been asked for; it is empty if the token may not ask.
	login    *string
	foundOwn bool
}

func (t *thread) comments() string { return fmt.Sprintf("%s/pulls/%d/comments", t.repository, t.pull) }

func (t *thread) comment(id int64) string {
	return fmt.Sprintf("%s/pulls/comments/%d", t.repository, id)
}

// Page goes on until a page is short, since no header is sure to count them.
func (t *thread) Page(ctx context.Context, page int) (notes []forge.Note, next int, err error) {
	if page > mostPages {
		return nil, 0, message.Errorf("the request has more than %d comments", mostPages*forge.PageSize)
	}
	var listed []struct {
		// On GitCode, ID may be a hash that names the discussion.
		ID     json.RawMessage
		NoteID json.RawMessage `json:"note_id"`
		Body   string
		User   struct{ Login string }
	}
	query := fmt.Sprintf("?comment_type=pr_comment&direction=asc&page=%d&per_page=%d", page, forge.PageSize)
	if err := t.call(ctx, http.MethodGet, t.comments()+query, nil, &listed); err != nil {
		return nil, 0, err
	}
	for _, c := range listed {
		if id := cmp.Or(number(c.NoteID), number(c.ID)); id != 0 {
			notes = append(notes, forge.Note{ID: id, Body: c.Body, Author: c.User.Login})
		}
	}
	if len(listed) >= forge.PageSize {
		next = page + 1
	}
	return notes, next, nil
}

func number(value json.RawMessage) int64 {
	n, err := strconv.ParseInt(strings.Trim(string(value), `"`), 10, 64)
	if err != nil {
		return 0
	}
	return n
}

func (t *thread) IsOwn(ctx context.Context, note forge.Note) (bool, error) {
	if t.login == nil {
		var user struct{ Login string }
		if err := t.call(ctx, http.MethodGet, "user", nil, &user); err != nil && !errors.Is(err, ErrNotAllowed) {
			return false, err
		}
		t.login = &user.Login
	}
	isOwn := *t.login != "" && strings.EqualFold(note.Author, *t.login)
	t.foundOwn = t.foundOwn || isOwn
	return isOwn, nil
}

func (t *thread) Create(ctx context.Context, body string) error {
	return t.call(ctx, http.MethodPost, t.comments(), map[string]string{"body": body}, nil)
}

func (t *thread) Edit(ctx context.Context, id int64, body string) error {
	err := t.call(ctx, http.MethodPatch, t.comment(id), map[string]string{"body": body}, nil)
	if errors.Is(err, errNotFound) {
		return &forge.Transient{Err: err} // the next attempt makes a new one
	}
	return err
}

func (t *thread) Delete(ctx context.Context, id int64) error {
	if err := t.call(ctx, http.MethodDelete, t.comment(id), nil, nil); !errors.Is(err, errNotFound) {
		return err
	}
	return nil
}
