package reports

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// What carries the operator's digest: a top-level key in JSON, and a comment in Markdown.
const (
	digestKey  = "digest"
	digestMark = "opdev digest"
)

// DigestLine returns the line, without its line break, that carries the operator's digest in a Markdown report.
func DigestLine(digest string) string { return "<!-- " + digestMark + ": " + digest + " -->" }

// digestIn returns the digest that a Markdown report carries.
func digestIn(text string) markdown.Snippet {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !strings.Contains(line, "opdev") {
			continue
		}
		_, rest, _ := strings.Cut(strings.Join(slices.Collect(markdown.Words(line)), " "), digestMark+" ")
		if digest, _, _ := strings.Cut(rest, " "); digest != "" {
			return markdown.Snippet{Text: digest, Line: number}
		}
	}
	return markdown.Snippet{}
}
