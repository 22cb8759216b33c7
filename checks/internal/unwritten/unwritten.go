// Package unwritten reports placeholders in the same words for every kind of document.
package unwritten

import (
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Issues returns an issue for each section that still has a placeholder. The noun names the document, as in "the design".
func Issues(doc *markdown.Document, path string, noun message.Message) []inspect.Issue {
	var issues []inspect.Issue
	for _, mark := range doc.Placeholders {
		issues = append(issues, inspect.Issue{
			Path: path, Line: mark.Line, Key: mark.Section,
			Message: message.New("%s still has the placeholder %q", noun, mark.Mark),
			Help:    message.New("write what belongs there, or delete a section that does not apply"),
		})
	}
	return issues
}
