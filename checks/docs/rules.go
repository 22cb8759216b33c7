// Package docs holds the rules on an operator's README, and on what its documents point at.
package docs

import "github.com/ascend-opdev/opdev/checks"

// Rules lists the family's rules.
func Rules() []*checks.Rule {
	return []*checks.Rule{
		placeholder,
		missingSection,
		signatureMismatch,
		dtypeMismatch,
		opdefMismatch,
		brokenExample,
		wrongLanguage,
		deadReference,
		unclosedFence,
		stalePage,
	}
}
