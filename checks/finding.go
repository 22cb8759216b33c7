// Package checks describes opdev's rules and what they find.
// The rules themselves are in the subpackages, one for each family and one file a rule.
package checks

import (
	"cmp"
	"slices"
)

// Severity says what a finding does to a commit.
type Severity string

// An error blocks, a warning is shown, and a note is shown on request.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is one thing that a rule found.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Path is relative to the repository, with forward slashes.
	Path string `json:"path"`
	// Line and Column count from 1; Column counts characters.
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Operator string `json:"operator"`
	Message  string `json:"message"`
	// Help says what to do next.
	Help string `json:"help"`
	// Source is the text of the line, where there is one.
	Source string `json:"source,omitempty"`
	// Fingerprint is unique within a run, and stays the same when lines shift.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Sort puts findings in reading order.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Path, b.Path),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Message, b.Message),
		)
	})
}
