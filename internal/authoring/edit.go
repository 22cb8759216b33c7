package authoring

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Edit replaces the bytes from Start to End of a text. Where the two are equal it inserts.
type Edit struct {
	Start, End int
	Text       string
}

// Apply makes the edits. One that lies within an earlier one is dropped.
func Apply(text string, edits []Edit) string {
	var edited strings.Builder
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(min(a.End-a.Start, 1), min(b.End-b.Start, 1)))
	}) {
		if edit.Start >= done {
			edited.WriteString(text[done:edit.Start] + edit.Text)
			done = edit.End
		}
	}
	return edited.String() + text[done:]
}

// Edited returns a person's file with edits whose offsets are those of its decoded text. Its byte order mark
// and line endings stay as they are, and new lines end as its first does.
func Edited(name string, data []byte, edits []Edit) (File, error) {
	raw := string(data)
	if !utf8.ValidString(raw) {
		return File{}, fmt.Errorf("%s is not UTF-8 text, so it cannot be edited; save it as UTF-8", name)
	}
	ending := "\n"
	if i := strings.IndexAny(raw, "\r\n"); i >= 0 && strings.HasPrefix(raw[i:], "\r\n") {
		ending = "\r\n"
	}
	rawOffset := func(offset int) int {
		at := len(raw) - len(strings.TrimPrefix(raw, "\ufeff"))
		for range offset {
			if strings.HasPrefix(raw[at:], "\r\n") {
				at++
			}
			at++
		}
		return at
	}
	moved := make([]Edit, len(edits))
	for i, edit := range edits {
		moved[i] = Edit{rawOffset(edit.Start), rawOffset(edit.End), strings.ReplaceAll(edit.Text, "\n", ending)}
	}
	return File{Path: name, Text: Apply(raw, moved), Replaces: func(existing string) bool { return existing == raw }}, nil
}

// Indent puts a prefix before each line that has text.
func Indent(prefix, text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if lines[i] = strings.TrimRight(line, " \t"); lines[i] != "" {
			lines[i] = prefix + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}

// Gaps collects what a generator cannot derive.
type Gaps []string

// Add records a gap, and returns the text that marks it in a comment.
func (g *Gaps) Add(format string, args ...any) string {
	gap := strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")
	if note := "left for you, and marked " + Mark + ": " + gap; !slices.Contains(*g, note) {
		*g = append(*g, note)
	}
	return Mark + ": " + gap
}
