// Package report holds the rules of the report family.
package report

import "github.com/ascend-opdev/opdev/checks"

// Rules lists the family's rules.
func Rules() []*checks.Rule {
	return []*checks.Rule{}
}
