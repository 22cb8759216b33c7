// Package cases holds the rules of the cases family.
package cases

import "github.com/ascend-opdev/opdev/checks"

// Rules lists the family's rules.
func Rules() []*checks.Rule {
	return []*checks.Rule{}
}
