package cases

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var syntaxError = &checks.Rule{
	ID:       "cases/syntax-error",
	Severity: checks.Error,
	Phase:    "cases",
	Summary:  "A fence that defines cases is not valid Python",
	Why:      "opdev runs the definitions in the document's Python fences. Fences that only show usage may hold anything.",
	Bad:      exampleFile + "```python\nSUPPORTED_DTYPES = [float16 and maybe float32]\n```\n",
	Good:     exampleFile + "```python\nSUPPORTED_DTYPES = [torch.float16, torch.float32]\n```\n",
	Check:    inspect.ForCaseDocuments(checkSyntax),
}

func checkSyntax(pass *inspect.Pass) {
	doc := pass.Operator.CaseDocument()
	for _, line := range doc.Broken {
		pass.Report(inspect.Issue{
			Path: pass.Operator.CaseDocumentPath(), Line: line,
			Message: message.New("this is not valid Python, so what its fence defines cannot be run"),
			Help:    message.New("look for a missing bracket, comma or quote here or just above, and move prose out of the fence"),
		})
	}
}
