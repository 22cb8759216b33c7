package gitlab

import (
	"context"
	"errors"

	"github.com/xanzy/go-gitlab" //nolint:staticcheck // the project's chosen client, though it has moved

	"github.com/ascend-opdev/opdev/reporters/internal/forge"
)

// thread is the notes of one merge request.
type thread struct {
	*Client
	request int
	// username is the token's user, once it has been asked for.
	username string
}

func (t *thread) Page(ctx context.Context, page int) ([]forge.Note, int, error) {
	// Oldest first, so that a note written meanwhile does not shift the pages.
	options := &gitlab.ListMergeRequestNotesOptions{
		ListOptions: gitlab.ListOptions{Page: page, PerPage: forge.PageSize}, OrderBy: new("created_at"), Sort: new("asc"),
	}
	found, response, err := t.api.Notes.ListMergeRequestNotes(t.project, t.request, options, gitlab.WithContext(ctx))
	if err != nil {
		return nil, 0, classify(response, err)
	}
	var notes []forge.Note
	for _, note := range found {
		if note != nil && !note.System {
			notes = append(notes, forge.Note{ID: int64(note.ID), Body: note.Body, Author: note.Author.Username})
		}
	}
	return notes, response.NextPage, nil
}

func (t *thread) IsOwn(ctx context.Context, note forge.Note) (bool, error) {
	if t.username == "" {
		user, response, err := t.api.Users.CurrentUser(gitlab.WithContext(ctx))
		if err != nil {
			return false, classify(response, err)
		}
		t.username = user.Username
	}
	return note.Author == t.username, nil
}

func (t *thread) Create(ctx context.Context, body string) error {
	_, response, err := t.api.Notes.CreateMergeRequestNote(t.project, t.request, &gitlab.CreateMergeRequestNoteOptions{Body: &body}, gitlab.WithContext(ctx))
	return classify(response, err)
}

func (t *thread) Edit(ctx context.Context, id int64, body string) error {
	_, response, err := t.api.Notes.UpdateMergeRequestNote(t.project, t.request, int(id), &gitlab.UpdateMergeRequestNoteOptions{Body: &body}, gitlab.WithContext(ctx))
	if errors.Is(err, gitlab.ErrNotFound) {
		return &forge.Transient{Err: err} // the next attempt makes a new one
	}
	return classify(response, err)
}

func (t *thread) Delete(ctx context.Context, id int64) error {
	response, err := t.api.Notes.DeleteMergeRequestNote(t.project, t.request, int(id), gitlab.WithContext(ctx))
	if errors.Is(err, gitlab.ErrNotFound) {
		return nil
	}
	return classify(response, err)
}
