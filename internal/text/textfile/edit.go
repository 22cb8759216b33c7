package textfile

import (
	"cmp"
	"slices"
	"strings"
)

// Edit replaces the bytes from Start to End of a text.
type Edit struct {
	Start, End int
	Text       string
}

// Replace returns an edit.
func Replace(start, end int, text string) Edit { return Edit{start, end, text} }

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

// ApplyToFile makes edits, whose offsets are those of the decoded text, to the bytes of a UTF-8 file.
// Its byte order mark and line endings stay as they are, and new lines end as its first does.
func ApplyToFile(raw string, edits []Edit) string {
	ending := "\n"
	if first, _, _ := strings.Cut(raw, "\n"); strings.HasSuffix(first, "\r") {
		ending = "\r\n"
	}
	moved := make([]Edit, len(edits))
	for i, edit := range edits {
		moved[i] = Edit{rawOffset(raw, edit.Start), rawOffset(raw, edit.End), strings.ReplaceAll(edit.Text, "\n", ending)}
	}
	return Apply(raw, moved)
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
