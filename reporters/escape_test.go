package reporters

import (
	"html"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/ascend-opdev/opdev/result"
)

var awkward = []string{
	"a | b", `a \| b`, `ends with \`, "`", "`a|b`", "``a``", "```\n/close\n```", "~~~\n/merge", "/approve", "\r/close", "x\n\n/close\n",
	"<img src=x>", "</details></table>", "<!-- hidden", "&amp; &#64;someone", "@someone @org/team", "#12 !34 GH-5 ~label %1 $3",
	"[a](https://example.com) ![b](c)", "www.example.com a@example.com", "**b** _i_ ~~s~~ $x$ :tada:", "# title", "- item", "1. item", "> quote",
	"---", "===", "    code", "[^1]: note", "[ ] task", "::error::x", "x\n::add-mask::y", "##[error]x", "\x1b[31m\x00\xff\u202e", "`@someone` @someone",
}

func toHTML(t *testing.T, source string) string {
	return rendered(t, func(w io.Writer) error {
		return goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe())).Convert([]byte(source), w)
	})
}

// fill puts text into every free-text field of a result.
func fill(value reflect.Value, text string) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() && value.String() != "" {
			value.SetString(text)
		}
	case reflect.Pointer:
		fill(value.Elem(), text)
	case reflect.Slice:
		for i := range value.Len() {
			fill(value.Index(i), text)
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			fill(field, text)
		}
	}
}

func filled(text string) *result.Result {
	res := mixed("en")
	fill(reflect.ValueOf(res), text)
	return res
}

var (
	tag       = regexp.MustCompile(`<[^>]*>`)
	codeSpan  = regexp.MustCompile(`(?s)<code>.*?</code>`)
	reference = regexp.MustCompile(`@\w|[#!]\d|GH-\d|:tada:`)
	command   = regexp.MustCompile(`(?m)^\s*::|##\[|\x1b|\r`)
)

// skeleton returns the tags of a rendered report, but those of code spans.
func skeleton(page string) []string {
	return slices.DeleteFunc(tag.FindAllString(page, -1), func(tag string) bool { return tag == "<code>" || tag == "</code>" })
}

func FuzzTextStaysText(f *testing.F) {
	for _, text := range awkward {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.TrimSpace(visible(text)) == "" || text == "cpu" || text == "zh" {
			return // these change what a report holds
		}
		source := markdown(t, filled(text), MarkdownOptions{})
		page := toHTML(t, source)
		if !slices.Equal(skeleton(page), skeleton(toHTML(t, markdown(t, filled("word"), MarkdownOptions{})))) {
			t.Errorf("%q changes the structure:\n%s", text, source)
		}
		if found := reference.FindString(html.UnescapeString(tag.ReplaceAllString(codeSpan.ReplaceAllString(page, " "), " "))); found != "" {
			t.Errorf("%q leaves the reference %q", text, found)
		}
		if strings.Contains(source, "\n/") || command.MatchString(source) {
			t.Errorf("%q leaves a quick action or a command:\n%s", text, source)
		}
		if log := rendered(t, func(w io.Writer) error { return Text(w, filled(text), false) }); command.MatchString(log) {
			t.Errorf("%q leaves a command in the log:\n%s", text, log)
		}
	})
}

func TestEscapedTextReadsTheSame(t *testing.T) {
	for _, text := range awkward {
		page := toHTML(t, "| h |\n|---|\n| "+escape(text)+" |\n")
		_, cell, _ := strings.Cut(page, "<td>")
		cell, _, _ = strings.Cut(cell, "</td>")
		if got, want := strings.ReplaceAll(html.UnescapeString(cell), string(joiner), ""), strings.TrimSpace(logged(text)); got != want {
			t.Errorf("%q reads as %q", want, got)
		}
	}
}
