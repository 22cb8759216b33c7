package authoring

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testrig"
)

func TestAPersonsTextGoesOnlyByForce(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Write("mine.md", "mine")
	repo.Write("outline.md", "outline")
	repo.Write("same.md", "same")
	draft := Draft{Files: []File{
		{Path: "mine.md", Text: "new"}, {Path: "same.md", Text: "same"},
		{Path: "outline.md", Text: "new", Replaces: func(existing string) bool { return existing == "outline" }},
	}}
	if _, err := draft.Changes(repo.Dir, false); !errors.As(err, new(Refusal)) {
		t.Errorf("got %v, want a refusal", err)
	}
	if changes, err := draft.Changes(repo.Dir, true); len(changes) != 2 || err != nil {
		t.Errorf("with force: %d changes, %v", len(changes), err)
	}
	draft.Files = draft.Files[1:]
	if changes, err := draft.Changes(repo.Dir, false); len(changes) != 1 || err != nil {
		t.Errorf("over an outline: %d changes, %v", len(changes), err)
	}
}

func TestAFailedWriteLeavesNothingBehind(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Write("old.md", "old")
	draft := Draft{Files: []File{{Path: "old.md", Text: "new"}, {Path: "new.md", Text: "new"}, {Path: "blocked/file.md", Text: "new"}}}
	changes, err := draft.Changes(repo.Dir, true)
	if err != nil {
		t.Fatal(err)
	}
	repo.Write("blocked", "a file where a folder is needed")
	if err := Write(changes); err == nil {
		t.Fatal("the write succeeded")
	}
	if _, err := os.Stat(filepath.Join(repo.Dir, "new.md")); err == nil || repo.Read("old.md") != "old" {
		t.Error("part of the draft was left")
	}
}
