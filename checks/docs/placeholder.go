package docs

import (
	"fmt"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/inspect"
)

var placeholder = &checks.Rule{
	ID:       "docs/placeholder",
	Severity: checks.Error,
	Phase:    "readme",
	Summary:  "The README still has a placeholder",
	Why:      "The README is what users of the operator read. A generated outline has the facts, and leaves their meaning to be written.",
	Bad:      exampleFolder + "# scale\n\nTODO(opdev): what the operator computes\n",
	Good:     exampleFolder + "# scale\n\n把张量的每个元素乘以一个数。\n",
	Check:    inspect.ForOperators(checkPlaceholder),
}

const exampleFolder = "-- csrc/ops/scale/op_host/scale.cpp --\n-- csrc/ops/scale/README.md --\n"

func checkPlaceholder(pass *inspect.Pass) {
	if doc := pass.Operator.Readme(); doc != nil {
		for _, mark := range doc.Placeholders {
			pass.Report(inspect.Issue{
				Path: pass.Operator.ReadmePath(), Line: mark.Line, Key: mark.Section,
				Message: fmt.Sprintf("the README still has the placeholder %q", mark.Mark),
				Help:    "write what belongs there",
			})
		}
	}
}
