// Package tuning describes the advice that opdev-action tune gives, from the work that the CPU device counts.
// These rules have no code in the hook, and their examples are fragments.
package tuning

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
)

// Family starts the ID of each rule.
const Family = "tuning/"

// Rules lists the family's rules, in the workflow's order: basic tuning, fitting the hardware, and advanced tuning.
func Rules() []*checks.Rule { return slices.Concat(basic, hardware, advanced) }

// Has reports whether a rule's ID is of this family.
func Has(id string) bool { return strings.HasPrefix(id, Family) }
