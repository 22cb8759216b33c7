package pycode_test

import (
	"cmp"
	"testing"

	"github.com/ascend-opdev/opdev/internal/documents/pycode"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]struct {
		errorLine int
		mended    string
	}{
		"A = [0, 00, 0x1f, 0.5, 01j]\nif A: b = 1; c = 2\ndef f():\n    a = 1\n  # a comment\n    return a\n": {},
		"A = 1\nB = （“a”，2）\n":                 {2, "A = 1\nB = (\"a\",2)\n"},
		"A = （\"a “b” c\"，2）\n":                {1, "A = (\"a “b” c\",2)\n"},
		"A = 1\nB = 033\n":                     {2, ""},
		"A = 1\n B = 2\n":                      {2, ""},
		"def f():\n    a = 1\n\treturn a\n":    {3, ""},
		"def f():\n    a = 1\n     return a\n": {3, ""},
	} {
		code, err := pycode.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		valid := want.errorLine == 0 || want.mended != ""
		if code.ErrorLine != want.errorLine || code.Valid != valid || code.Text != cmp.Or(want.mended, text) {
			t.Errorf("%q: got %q, valid %v, with an error on line %d", text, code.Text, code.Valid, code.ErrorLine)
		}
	}
}
