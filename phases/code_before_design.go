package phases

import "github.com/ascend-opdev/opdev/checks"

var codeBeforeDesign = &checks.Rule{
	ID:       "workflow/code-before-design",
	Severity: checks.Error,
	Summary:  "an operator has code before its design is complete",
	Why: "The design fixes the signature, the dtypes and the tiling that the cases and the code are checked against. " +
		"An operator has code once a kernel copies or computes, or its host launches one; a skeleton can always be committed. " +
		"Deleting or gutting the design of an operator that has code is reported too.",
	Bad:  exampleKernel,
	Good: exampleSkeleton,
}
