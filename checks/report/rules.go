// Package report holds the rules on the precision and performance reports in an operator's folder.
package report

import "github.com/ascend-opdev/opdev/checks"

// Rules lists the family's rules.
func Rules() []*checks.Rule {
	return []*checks.Rule{
		stale,
		failingCase,
		inventedCase,
		untimedCase,
		forbiddenTimer,
		incompletePrecision,
		missingMetric,
		incompletePerformance,
	}
}
