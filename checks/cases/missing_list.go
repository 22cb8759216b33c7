package cases

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var missingList = &checks.Rule{
	ID:       "cases/missing-list",
	Severity: checks.Error,
	Phase:    "cases",
	Summary:  "The test-case document lacks one of its four lists",
	Why: "`SUPPORTED_DTYPES`, `TEST_SHAPES`, `GENERAL_SHAPES` and `BOUNDARY_VALUES` are what is run. Typical shapes alone miss the tails, " +
		"the unaligned lengths and the extreme values at which kernels go wrong.",
	Bad: exampleFile + "```python\nSUPPORTED_DTYPES = [torch.float16]\nTEST_SHAPES = [(\"2D\", \"decode\", (8, 4096))]\n```\n",
	Good: exampleFile + "```python\nSUPPORTED_DTYPES = [torch.float16]\nTEST_SHAPES = [(\"2D\", \"decode\", (8, 4096))]\n" +
		"GENERAL_SHAPES = [(\"Small\", \"unaligned\", (17,))]\nBOUNDARY_VALUES = [(\"zero\", 0.0)]\n```\n",
	Check: inspect.ForCaseDocuments(checkLists),
}

func lists(doc *testcases.Document) []testcases.List {
	return []testcases.List{doc.Dtypes, doc.Test, doc.General, doc.Boundary}
}

// sample returns an entry in the form that opdev runs.
func sample(list string) message.Message {
	switch list {
	case testcases.SupportedDtypes:
		return message.New("torch.float16")
	case testcases.BoundaryValues:
		return message.New(`("zero", 0.0)`)
	}
	return message.New(`("2D", "what it covers", (32, 512))`)
}

func checkLists(pass *inspect.Pass) {
	doc := pass.Operator.CaseDocument()
	for _, list := range lists(doc) {
		issue := inspect.Issue{
			Path: pass.Operator.CaseDocumentPath(), Line: list.Line, Key: list.Name,
			Help: message.New("write %s = [%s, ...] in a python fence", list.Name, sample(list.Name)),
		}
		switch {
		case list.Line == 0:
			issue.Message = message.New("the test-case document has no %s", list.Name)
		case list.Known && len(list.Entries) == 0:
			// An operator may have no value that is a boundary.
			issue.Message = message.New("%s is empty", list.Name)
			if list.Name == testcases.BoundaryValues {
				issue.Doubt = inspect.AtMostWarning
			}
		default:
			continue
		}
		pass.Report(issue)
	}
}
