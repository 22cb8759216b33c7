package phases

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/suppress"
)

var invalidSuppression = &checks.Rule{
	ID:       suppress.InvalidRule,
	Severity: checks.Error,
	Summary:  "an opdev:ignore comment lacks its reason, or names no rule",
	Why:      "A suppression is read by a reviewer, who needs the reason. Without one it silences nothing.",
	Bad:      exampleKernel + "// opdev:ignore workflow/code-before-design\n",
	Good:     exampleKernel + "// opdev:ignore workflow/code-before-design a port, whose design is upstream\n",
}
