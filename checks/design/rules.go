// Package design holds the rules on an operator's design.
package design

import "github.com/ascend-opdev/opdev/checks"

// Rules lists the family's rules.
func Rules() []*checks.Rule {
	return []*checks.Rule{
		placeholder,
		missingPart,
		missingUBTable,
		missingCoefficient,
		ubSum,
		ubOverflow,
		limitExceedsUB,
		unreadLimit,
		coefficientMismatch,
		signatureMismatch,
		dtypeMismatch,
		hostOnlyWithKernel,
	}
}
