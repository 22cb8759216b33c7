package textfile

import "testing"

func TestAnEditedFileKeepsItsForm(t *testing.T) {
	edits := []Edit{Replace(2, 5, "X"), Replace(4, 5, "within"), Insert(2, "new\n"), Insert(0, "first\n")}
	for raw, want := range map[string]string{
		"a\nb\nc\n":             "first\na\nnew\nX\n",
		"\ufeffa\r\nb\r\nc\r\n": "\ufefffirst\r\na\r\nnew\r\nX\r\n",
		"a\nb\r\nc\r\n":         "first\na\nnew\nX\r\n",
	} {
		if got := ApplyToFile(raw, edits); got != want {
			t.Errorf("%q became %q, want %q", raw, got, want)
		}
	}
}
