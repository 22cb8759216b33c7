package reports

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// DigestKey is the top-level key that carries the operator's digest in a JSON report.
const DigestKey = "digest"

const digestMark = "opdev digest"

// DigestLine returns the line, without its line break, that carries the operator's digest in a Markdown report.
func DigestLine(digest string) string { return "<!-- " + digestMark + ": " + digest + " -->" }

// digestIn returns the digest that a Markdown report carries.
func digestIn(text string) markdown.Snippet {
	before, after, found := strings.Cut(text, digestMark)
	if !found {
		return markdown.Snippet{}
	}
	line, _, _ := strings.Cut(after, "\n")
	for word := range markdown.Words(line) {
		return markdown.Snippet{Text: word, Line: strings.Count(before, "\n") + 1}
	}
	return markdown.Snippet{}
}
