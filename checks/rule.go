package checks

import "github.com/ascend-opdev/opdev/internal/lint/inspect/opaque"

// Rule is one check with its documentation. Rules from other modules are not supported.
type Rule struct {
	// ID is family/bad-pattern.
	ID       string
	Severity Severity
	// Summary is one line that names the bad pattern.
	Summary string
	// Why says what goes wrong, in Markdown.
	Why string
	// Phase is set on a checkpoint that reports something missing: the phase that stays open until it is met.
	// Such a finding is no more than a warning until a later phase has begun.
	Phase string
	// Bad is a set of files on which the rule fires, and Good one on which it is silent, as txtar archives.
	Bad, Good string
	// Check is the rule's code. It is opaque: only opdev's own programs can make or run one.
	Check opaque.Code
}
