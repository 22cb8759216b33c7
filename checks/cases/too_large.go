package cases

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var tooLarge = &checks.Rule{
	ID:       "cases/too-large",
	Severity: checks.Warning,
	Summary:  "A shape in `TEST_SHAPES` has more than 200K elements",
	Why: "Regular cases are the quick ones; large shapes belong in `GENERAL_SHAPES`. A tuple that is a vector of sizes, " +
		"such as `(B, H, K, P, N, T)`, and not the shape of a tensor, has no number of elements and is left alone.",
	Bad:   exampleFile + "```python\nTEST_SHAPES = [(\"2D\", \"prefill\", (1024, 4096))]\n```\n",
	Good:  exampleFile + "```python\nGENERAL_SHAPES = [(\"Large\", \"prefill\", (1024, 4096))]\n```\n",
	Check: inspect.ForCaseDocuments(checkSize),
}

const maxElements = 200 << 10

func checkSize(pass *inspect.Pass) {
	op := pass.Operator
	large := slices.DeleteFunc(slices.Clone(op.CaseDocument().Test.Entries), func(e testcases.Entry) bool { return design.Count(e.Shape) <= maxElements })
	if len(large) == 0 || !op.Cases().ShapesAreTensors() {
		return
	}
	for _, entry := range large {
		pass.Report(inspect.Issue{
			Path: op.CaseDocumentPath(), Line: entry.Line, Key: message.Shape(entry.Shape),
			Message: message.New("the shape %s has %d elements, and a regular case has at most 200K", message.Shape(entry.Shape), design.Count(entry.Shape)),
			Help:    message.New("move it to GENERAL_SHAPES"),
		})
	}
}
