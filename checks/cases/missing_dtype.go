package cases

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var missingDtype = &checks.Rule{
	ID:       "cases/missing-dtype",
	Severity: checks.Error,
	Phase:    "cases",
	Summary:  "A dtype of the design is not in `SUPPORTED_DTYPES`",
	Why: "Each dtype takes its own path through the kernel, with its own casts and alignment. Where the design gives a dtype for each argument, " +
		"only those of the argument that the cases vary are owed.",
	Bad:   exampleDtypes + "```python\nSUPPORTED_DTYPES = [torch.float16]\n```\n",
	Good:  exampleDtypes + "```python\nSUPPORTED_DTYPES = [torch.float16, torch.bfloat16]\n```\n",
	Check: inspect.ForCaseDocuments(checkDtypes),
}

const exampleDtypes = "-- csrc/ops/scale/design.md --\n## Supported dtypes\n\n- [x] float16\n- [x] bfloat16\n- [ ] float32\n" + exampleFile

func checkDtypes(pass *inspect.Pass) {
	op := pass.Operator
	if op.Design() == nil {
		return
	}
	tested, known := op.CaseDocument().DtypeNames()
	if !known {
		return
	}
	for _, owed := range op.Design().Untested(tested) {
		pass.Report(inspect.Issue{
			Path: op.CaseDocumentPath(), Line: op.CaseDocument().Dtypes.Line, Key: owed.Name,
			Message: message.New("the design supports %s (%s:%d), and no case has it", owed.Name, op.DesignPath(), owed.Line),
			Help:    message.New("add torch.%s to SUPPORTED_DTYPES, or take it out of the design", owed.Name),
		})
	}
}
