// Package design reads an operator's design document.
package design

import "github.com/ascend-opdev/opdev/internal/documents/markdown"

// Document is a design.
type Document struct {
	Markdown *markdown.Document
	Approach
}

// Parse reads a design.
func Parse(text string) (*Document, error) {
	source, err := markdown.Parse(text)
	if err != nil {
		return nil, err
	}
	return &Document{Markdown: source, Approach: readApproach(source)}, nil
}
