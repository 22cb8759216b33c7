package authoring

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// Edit replaces the bytes from Start to End of a text.
type Edit struct {
	Start, End int
	Text       string
}

// Insert returns the edit that adds text at an offset.
func Insert(offset int, text string) Edit { return Edit{offset, offset, text} }

// Apply makes the edits. At one offset, insertions come first and keep their order. An edit that lies within an earlier one is dropped.
func Apply(text string, edits []Edit) string {
	removes := func(e Edit) int { return min(e.End-e.Start, 1) }
	var edited strings.Builder
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int {
		return cmp.Or(a.Start-b.Start, removes(a)-removes(b))
	}) {
		if edit.Start >= done {
			edited.WriteString(text[done:edit.Start] + edit.Text)
			done = edit.End
		}
	}
	return edited.String() + text[done:]
}

// Edited returns a person's file, which may be absent, with the edits that are made to its decoded text.
// Its byte order mark and line endings stay as they are, and new lines end as its first does.
func Edited(p *project.Project, name string, editsOf func(text string) ([]Edit, error)) (File, error) {
	var data []byte
	var err error
	if p.Files.Has(name) {
		data, err = p.Files.ReadFile(name)
	}
	text, undecoded := textfile.Decode(data)
	if err = cmp.Or(err, undecoded); err == nil && !utf8.Valid(data) {
		err = errors.New("only UTF-8 text can be edited; save it as UTF-8")
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	edits, err := editsOf(text)
	if err != nil {
		return File{}, err
	}
	raw, ending := string(data), "\n"
	if first, _, _ := strings.Cut(raw, "\n"); strings.HasSuffix(first, "\r") {
		ending = "\r\n"
	}
	for i, edit := range edits {
		edits[i] = Edit{rawOffset(raw, edit.Start), rawOffset(raw, edit.End), strings.ReplaceAll(edit.Text, "\n", ending)}
	}
	return File{Path: name, Text: Apply(raw, edits), Replaces: func(existing string) bool { return existing == raw }}, nil
}

// rawOffset turns an offset in a file's decoded text into one in its bytes.
func rawOffset(raw string, offset int) int {
	at := len(raw) - len(strings.TrimPrefix(raw, "\ufeff"))
	for range offset {
		if strings.HasPrefix(raw[at:], "\r\n") {
			at++
		}
		at++
	}
	return at
}
