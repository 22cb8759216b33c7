package mdtext

import (
	"html"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

// shown returns the one piece of text that Markdown renders between two tags, with nothing but text between them.
func shown(t *testing.T, markdown, opening, closing string) string {
	var rendered strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Convert([]byte(markdown), &rendered); err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(rendered.String(), opening)
	text, _, closed := strings.Cut(rest, closing)
	if !closed || strings.Contains(text, "<") {
		t.Fatalf("%q renders as %s", markdown, &rendered)
	}
	return html.UnescapeString(text)
}

func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{"a <b> *c* _d_ e_f [g](h) &amp;", "1. one", "12) two", "# `x` ``y``", `a || b \| c`, "~~~", "---"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := strings.Join(strings.Fields(text), " ")
		if want == "" || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return
		}
		var table Builder
		table.Table("Name", [][]string{{Text(text)}})
		for form, got := range map[string]string{
			"text": shown(t, Text(text), "<p>", "</p>"), "code": shown(t, Code(text), "<code>", "</code>"), "cell": shown(t, table.String(), "<td>", "</td>"),
			"comment": shown(t, CommentText(want), "<p>", "</p>"),
			"fence":   strings.Join(strings.Fields(shown(t, Fence("", text), "<pre><code>", "</code>")), " "),
		} {
			if got != want {
				t.Errorf("as %s, %q shows as %q", form, want, got)
			}
		}
	})
}
