package phases

import "github.com/ascend-opdev/opdev/checks"

var phaseUnfinished = &checks.Rule{
	ID:       "workflow/phase-unfinished",
	Severity: checks.Error,
	Summary:  "an operator reaches the merge gate with a phase not begun",
	Why: "The hook enforces order, so work in progress can be committed. The gate enforces completeness: a new operator needs " +
		"every phase, and the job's own measurements stand for precision and performance. Only `opdev-action` reports this.",
	Bad:  exampleSkeleton,
	Good: exampleSkeleton + "-- .opdev.yml --\nskip: [design, cases, code, readme]\n",
}
