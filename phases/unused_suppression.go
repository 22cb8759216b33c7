package phases

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/suppress"
)

const exampleSuppression = "// opdev:ignore workflow/code-before-design a port, whose design is upstream\n"

var unusedSuppression = &checks.Rule{
	ID:       suppress.UnusedRule,
	Severity: checks.Warning,
	Summary:  "an opdev:ignore comment silences nothing",
	Why:      "A suppression that outlives its finding would hide the next one.",
	Bad:      exampleSkeleton + exampleSuppression,
	Good:     exampleKernel + exampleSuppression,
}
