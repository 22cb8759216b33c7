package docs

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var dtypeMismatch = &checks.Rule{
	ID:       "docs/dtype-mismatch",
	Severity: checks.Warning,
	Summary:  "The README lists other dtypes than the design",
	Why:      "Users take the README's list as a promise, and only the design's dtypes are tested.",
	Bad:      exampleDtypes + "float16, bfloat16\n",
	Good:     exampleDtypes + "float16\n",
	Check:    inspect.ForOperators(checkDtypes),
}

const exampleDtypes = "-- csrc/ops/scale/design.md --\n## 支持的数据类型\n\n- [x] float16\n- [ ] bfloat16\n" + exampleFolder + "## 支持的数据类型\n\n"

func checkDtypes(pass *inspect.Pass) {
	op := pass.Operator
	if op.Readme() == nil || len(op.Readme().Dtypes) == 0 || op.Design() == nil {
		return
	}
	listed := op.Readme().Dtypes
	for _, mention := range listed {
		if op.Design().Excludes(mention.Name) {
			pass.Report(inspect.Issue{
				Path: op.ReadmePath(), Line: mention.Line, Key: mention.Name,
				Message: message.New("the README lists %s, and the design does not support it", mention.Name),
				Help:    message.New("take it out, or add it to the design and the cases"),
			})
		}
	}
	text, _ := pass.Project.Text(op.ReadmePath())
	for _, owed := range op.Design().Untested(listed.Names()) {
		if !slices.Contains(dtypetext.In(text), owed.Name) {
			pass.Report(inspect.Issue{
				Path: op.ReadmePath(), Line: listed[0].Line, Key: owed.Name,
				Message: message.New("the design supports %s (%s:%d), and the README does not list it", owed.Name, op.DesignPath(), owed.Line),
				Help:    message.New("add it to the list"),
			})
		}
	}
}
