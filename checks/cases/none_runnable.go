package cases

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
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
	Check: inspect.ForCaseDocuments(checkAnyRuns),
}

func checkAnyRuns(pass *inspect.Pass) {
	op := pass.Operator
	doc := op.CaseDocument()
	report := func(line int, key string, cause, help message.Message) {
		pass.Report(inspect.Issue{Path: op.CaseDocumentPath(), Line: line, Key: key, Message: message.New("no case can be run, since %s", cause), Help: help})
	}
	if line := firstGiven(doc.Dtypes); line > 0 && !doc.MayRunDtype() {
		report(line, "dtypes", message.New("no dtype is in a form that is run"), message.New("write SUPPORTED_DTYPES = [%s, ...] in a python fence", sample(testcases.SupportedDtypes)))
	}
	if line := firstGiven(doc.Test, doc.General); line > 0 && !doc.MayRunShape() {
		report(line, "shapes", message.New("no shape is in a form that is run"), message.New("write TEST_SHAPES = [%s, ...] in a python fence", sample(testcases.TestShapes)))
	}
	if !doc.HasReference() && doc.BaselineLine > 0 {
		report(doc.BaselineLine, "reference", message.New("no one function is the reference"), referenceHelp(op))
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
