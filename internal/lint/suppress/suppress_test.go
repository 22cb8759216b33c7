package suppress

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	for text, want := range map[string][]Directive{
		"f(); // opdev:ignore a/b it is fine":                            {{"a/b", "it is fine", 1, 1}},
		"# opdev:ignore a/b: one\n# more\n\n# opdev:ignore c/d two\nf()": {{"a/b", "one", 1, 5}, {"c/d", "two", 4, 5}},
		"| x | <!-- opdev：ignore A/B\u3000原因 --> |":                      {{"a/b", "原因", 1, 1}},
		"/* opdev:ignore a/b */\nf();":                                   {{"a/b", "", 1, 2}},
		"/*\n * opdev:ignore a/b why\n *\n */\nf();":                     {{"a/b", "why", 2, 5}},
		"#\u00a0opdev:ignore\u00a0a/b\u00a0why\nf()":                     {{"a/b", "why", 1, 2}},
		"Write `// opdev:ignore a/b why`, or opdev:ignore a/b why.":      nil,
		`print("# opdev:ignore a/b why")`:                                nil,
	} {
		if diff := cmp.Diff(want, Parse(text)); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("f(); // opdev:ignore a/b why\n<!-- opdev:ignore -->")
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range Parse(text) {
			if d.Line < 1 || d.Line > strings.Count(text, "\n")+1 || d.Target != 0 && d.Target < d.Line {
				t.Errorf("%+v is misplaced", d)
			}
		}
	})
}
