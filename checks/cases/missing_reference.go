package cases

import (
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var missingReference = &checks.Rule{
	ID:       "cases/missing-reference",
	Severity: checks.Error,
	Phase:    "cases",
	Summary:  "The test-case document has no reference",
	Why:      "Without a reference there is nothing to compare the operator's results with. It is `CPU_REF`, else the only function in the section 算子标杆 or Baseline. A function that only has `pass`, `...` or a `raise` is none.",
	Bad:      exampleFile + "```python\nSUPPORTED_DTYPES = [torch.float16]\n```\n",
	Good:     exampleFile + "```python\ndef CPU_REF(x, by):\n    return (x.float() * by).to(x.dtype)\n```\n",
	Check:    inspect.ForCaseDocuments(checkReference),
}

// referenceHelp returns the lines to add, with the operator's own arguments where they are known.
func referenceHelp(op *project.Operator) message.Message {
	arguments := []string{"*args"}
	if s := op.Schema(); s != nil {
		arguments = nil
		for _, argument := range s.Arguments {
			arguments = append(arguments, argument.Name)
		}
	}
	return message.New("define it in a python fence: def CPU_REF(%s): return ...", strings.Join(arguments, ", "))
}

func checkReference(pass *inspect.Pass) {
	op := pass.Operator
	doc := op.CaseDocument()
	switch {
	case !doc.HasReference() && doc.BaselineLine == 0:
		pass.Report(inspect.Issue{Path: op.CaseDocumentPath(), Message: message.New("the test-case document has no reference"), Help: referenceHelp(op)})
	case doc.StubLine() > 0 && len(doc.Markdown.Placeholders) == 0:
		pass.Report(inspect.Issue{Path: op.CaseDocumentPath(), Line: doc.StubLine(), Message: message.New("the reference computes nothing"), Help: message.New("let it return the right result, computed with PyTorch on the CPU")})
	}
}
