// Package inspect is what a rule sees while it runs: the part of the project to look at, and where to report.
package inspect

import (
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Pass is one subject under inspection.
type Pass struct {
	Project *project.Project
	// Operator is nil for sources that belong to no operator, and for registration.
	Operator *project.Operator
	// Sources are the subject's C++ and Python files: an operator's own, the loose C++ files
	// of one folder, or one loose Python module.
	Sources []string
	// Root and Entries are set for registration only.
	Root    *project.Root
	Entries []project.Entry

	Settings *config.Settings
	// Chip is the configured chip that sizes come from.
	Chip chip.Chip

	// Report records what the running rule found.
	Report func(Issue)
	// Unchecked records, for --verbose, what the running rule could not judge and why.
	Unchecked func(path string, line int, reason message.Message)
	// NotApplicable records a checkpoint that this kind of operator does not have, which status shows.
	NotApplicable func(path string, line int, what message.Message)
}

// Issue is a rule's part of a finding; the engine adds the rest.
type Issue struct {
	Path string
	// Line and Column count from 1; zero means the start of the file or line.
	Line, Column int
	// Key tells this issue from the rule's others in the same operator or file: a buffer or a symbol,
	// never a line or a message. The ratchet counts issues by it.
	Key string
	// Message states the fact, in lower case with the offending value quoted. Help gives the remedy.
	Message, Help message.Message
	// Operator names the operator that a registration issue is about.
	Operator string
	// Doubt lowers the rule's own severity for a form of the pattern that is less certain.
	Doubt Doubt
}

// Doubt caps the severity of one issue.
type Doubt int

// The caps on an issue's severity.
const (
	Certain Doubt = iota
	AtMostWarning
	AtMostNote
)
