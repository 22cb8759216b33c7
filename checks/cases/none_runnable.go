package cases

import (
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/inspect"
)

var noneRunnable = &checks.Rule{
	ID:       "cases/none-runnable",
	Severity: checks.Error,
	Phase:    "cases",
	Summary:  "No case of the test-case document can be run",
	Why: "A case needs a dtype, a shape and a reference that is a function. Where all dtypes or all shapes are in prose or in another form, " +
		"or the reference is a few loose statements, nothing is tested. A new operator then does not pass the gate, and an old one stays unverified.",
	Bad:   exampleFile + "```python\nTEST_SHAPES = [(\"2D\", 8, 4096, \"dense\")]\n```\n",
	Good:  exampleFile + "```python\nTEST_SHAPES = [(\"2D\", \"dense\", (8, 4096))]\n```\n",
	Check: inspect.ForOperators(checkAnyRuns),
}

// stopsAllCases reports whether nothing runs until the list, or another of its kind, is mended.
func stopsAllCases(doc *testcases.Document, list testcases.List) bool {
	if list.Name == testcases.SupportedDtypes {
		return !doc.MayRunDtype()
	}
	return !doc.MayRunShape()
}

func checkAnyRuns(pass *inspect.Pass) {
	op := pass.Operator
	doc := op.Cases()
	if doc == nil {
		return
	}
	report := func(issue inspect.Issue) {
		issue.Message = "no case can be run: " + issue.Message
		pass.Report(issue)
	}
	for _, list := range lists(doc) {
		if issue, ok := unrunnableList(op, list); ok && stopsAllCases(doc, list) {
			report(issue)
		}
	}
	if doc.HasReference() || doc.BaselineLine == 0 {
		return
	}
	issue := inspect.Issue{Path: op.CasesPath(), Line: doc.BaselineLine, Key: "reference", Message: "the reference is no function, so it cannot be called", Help: referenceHelp(op)}
	if candidates := doc.BaselineFunctions; len(candidates) > 1 {
		issue.Message = "it is not clear which of " + strings.Join(candidates, ", ") + " is the reference"
		issue.Help = "say which, as in CPU_REF = " + candidates[len(candidates)-1]
	}
	report(issue)
}
