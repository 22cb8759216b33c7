package phases

import "github.com/ascend-opdev/opdev/checks"

var codeBeforeCases = &checks.Rule{
	ID:       "workflow/code-before-cases",
	Severity: checks.Error,
	Summary:  "an AscendC operator has code before its test cases are complete",
	Why: "Cases that are written after the code tend to be the ones that it passes. " +
		"Catlass and Triton operators owe the test-case document later, at the precision phase.",
	Bad:  exampleKernel,
	Good: exampleSkeleton,
}
