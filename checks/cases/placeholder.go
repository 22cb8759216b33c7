package cases

import (
	"fmt"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/inspect"
)

var placeholder = &checks.Rule{
	ID:       "cases/placeholder",
	Severity: checks.Error,
	Phase:    "cases",
	Summary:  "The test-case document still has a placeholder",
	Why:      "The document is the test. What is left as `TODO(opdev)` or as the template's `xxxx` is not tested.",
	Bad:      exampleFile + "```python\nTEST_SHAPES = []  # TODO(opdev): typical shapes\n```\n",
	Good:     exampleFile + "```python\nTEST_SHAPES = [(\"2D\", \"one decode step\", (8, 4096))]\n```\n",
	Check:    inspect.ForOperators(checkPlaceholder),
}

const exampleFile = "-- csrc/ops/scale/test/scale-test-cases.md --\n"

func checkPlaceholder(pass *inspect.Pass) {
	if doc := pass.Operator.Cases(); doc != nil {
		for _, mark := range doc.Placeholders {
			pass.Report(inspect.Issue{
				Path: pass.Operator.CasesPath(), Line: mark.Line, Key: mark.Section,
				Message: fmt.Sprintf("the test-case document still has the placeholder %q", mark.Mark),
				Help:    "write what belongs there",
			})
		}
	}
}
