package docs

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/internal/unwritten"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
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
		for _, issue := range unwritten.Issues(doc.Markdown, pass.Operator.ReadmePath(), message.New("the README")) {
			pass.Report(issue)
		}
	}
}
