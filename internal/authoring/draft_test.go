package authoring

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func TestAPersonsTextGoesOnlyByForce(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Write("mine.md", "mine")
	repo.Write("test.py", "mine")
	repo.Write("outline.md", "outline")
	repo.Write("same.md", "\ufeffsame\r\n")
	draft := Draft{Files: []File{
		{Path: "mine.md", Text: "new"}, {Path: "same.md", Text: "same\n"}, {Path: "test.py", Text: "new", Optional: true},
		{Path: "outline.md", Text: "new", Replaces: func(existing string) bool { return existing == "outline" }},
	}}
	if _, _, err := draft.Changes(repo.Dir, false); !errors.As(err, new(Refusal)) {
		t.Errorf("got %v, want a refusal", err)
	}
	if changes, kept, err := draft.Changes(repo.Dir, true); len(changes) != 3 || kept != nil || err != nil {
		t.Errorf("with force: %d changes, %v, %v", len(changes), kept, err)
	}
	draft.Files = draft.Files[1:]
	if changes, kept, err := draft.Changes(repo.Dir, false); len(changes) != 1 || !slices.Equal(kept, []string{"test.py"}) || err != nil {
		t.Errorf("over an outline: %d changes, %v, %v", len(changes), kept, err)
	}
}

func TestNoLinkLeadsADraftOutOfTheRepository(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Write("docs/page.md", "")
	for link, target := range map[string]string{"away": t.TempDir(), "README.md": "docs/page.md"} {
		if err := os.Symlink(target, filepath.Join(repo.Dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	draft := Draft{Files: []File{{Path: "README.md", Text: "new"}}}
	if changes, _, err := draft.Changes(repo.Dir, false); err != nil || filepath.Base(changes[0].Target) != "page.md" {
		t.Errorf("through a link: %+v, %v", changes, err)
	}
	for _, name := range []string{"away/new/design.md", "../design.md"} {
		draft.Files[0].Path = name
		if _, _, err := draft.Changes(repo.Dir, true); !errors.As(err, new(Refusal)) {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
}

func TestAStampTellsAnEditFromASave(t *testing.T) {
	file := Stamped("f.py", "for x in y:\n    a()\n    b()\n")
	for saved, replaced := range map[string]bool{
		file.Text: true,
		"\ufeff" + strings.ReplaceAll(file.Text, "\n", " \r\n"): true,
		strings.Replace(file.Text, "    b()", "b()", 1):         false,
		file.Text + "c()\n": false,
	} {
		if file.Replaces(saved) != replaced {
			t.Errorf("replacing %q should be %v", saved, replaced)
		}
	}
}
