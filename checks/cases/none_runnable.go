package cases

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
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

func checkAnyRuns(pass *inspect.Pass) {
	op := pass.Operator
	doc := op.Cases()
	if doc == nil {
		return
	}
	report := func(line int, key, cause, help string) {
		pass.Report(inspect.Issue{Path: op.CasesPath(), Line: line, Key: key, Message: "no case can be run, since " + cause, Help: help})
	}
	if line := firstGiven(doc.Dtypes); line > 0 && !doc.MayRunDtype() {
		report(line, "dtypes", "no dtype is in a form that is run", "write SUPPORTED_DTYPES = ["+sample(testcases.SupportedDtypes)+", ...] in a python fence")
	}
	if line := firstGiven(doc.Test, doc.General); line > 0 && !doc.MayRunShape() {
		report(line, "shapes", "no shape is in a form that is run", "write TEST_SHAPES = ["+sample(testcases.TestShapes)+", ...] in a python fence")
	}
	if !doc.HasReference() && doc.BaselineLine > 0 {
		report(doc.BaselineLine, "reference", "no one function is the reference", referenceHelp(op))
	}
}

// firstGiven returns the line of the first list that has anything in it. Other rules report those that are absent or empty.
func firstGiven(lists ...testcases.List) int {
	for _, list := range lists {
		if list.Line > 0 && (!list.Fenced || len(list.Entries) > 0) {
			return list.Line
		}
	}
	return 0
}
