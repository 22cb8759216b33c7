package cases

import (
	"cmp"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var tooFew = &checks.Rule{
	ID:       "cases/too-few",
	Severity: checks.Error,
	Phase:    "cases",
	Summary:  "The test-case document has fewer than 30 cases",
	Why: "The cases are the entries of `TEST_SHAPES`, `GENERAL_SHAPES` and `BOUNDARY_VALUES`, duplicates counted once, times the dtypes. It is only a warning " +
		"where an entry has a form that opdev cannot run, and where 30 are reached only with the boundary values. A count that takes running the document is left to the run.",
	Bad:   exampleFile + "```python\nSUPPORTED_DTYPES = [torch.float16, torch.float32]\nTEST_SHAPES = [(\"1D\", \"odd\", (2 * n + 1,)) for n in range(5)]\n```\n",
	Good:  exampleFile + "```python\nSUPPORTED_DTYPES = [torch.float16, torch.float32]\nTEST_SHAPES = [(\"1D\", \"odd\", (2 * n + 1,)) for n in range(15)]\n```\n",
	Check: inspect.ForCaseDocuments(checkCount),
}

func checkCount(pass *inspect.Pass) {
	doc, path := pass.Operator.CaseDocument(), pass.Operator.CaseDocumentPath()
	if doc.Dtypes.Line == 0 {
		return
	}
	count, known := doc.Count()
	issue := inspect.Issue{Path: path, Line: cmp.Or(doc.Test.Line, doc.Dtypes.Line), Help: message.New("add shapes to TEST_SHAPES or GENERAL_SHAPES: tails, unaligned lengths and the sizes of real models")}
	switch {
	case !known:
		pass.Unchecked(path, issue.Line, message.New("the number of cases cannot be worked out without running the document"))
	case count.Total < casesource.MinCases:
		issue.Message = message.New("the three lists times the dtypes give %d distinct cases, and at least %d are needed", count.Total, casesource.MinCases)
		issue.Key = "all"
		if count.Unrunnable {
			issue.Doubt = inspect.AtMostWarning
		}
		pass.Report(issue)
	case count.Shapes < casesource.MinCases:
		issue.Message = message.New("only %d of the %d cases come from TEST_SHAPES and GENERAL_SHAPES, and the workflow asks for %d", count.Shapes, count.Total, casesource.MinCases)
		issue.Key, issue.Doubt = "shapes", inspect.AtMostWarning
		pass.Report(issue)
	}
}
