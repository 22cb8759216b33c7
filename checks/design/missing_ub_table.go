package design

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var missingUBTable = &checks.Rule{
	ID:       "design/missing-ub-table",
	Severity: checks.Error,
	Phase:    "design",
	Summary:  "An AscendC design has no UB allocation table",
	Why: "The table is where the tile length comes from, and the only place where an overflow of UB shows before the kernel runs. It is not owed " +
		"by a design that chooses Catlass or ACLNN, or that says `Operator type: host-only`, `Cube` or `multi-device` (`算子类型: …`).",
	Bad: `-- csrc/ops/scale/design.md --
## UB allocation

Two queues.
`,
	Good:  exampleTable + "| **Total** | | | tileLength * 16 |\n",
	Check: inspect.ForDesigns(checkHasUBTable),
}

const exampleTable = `-- csrc/ops/scale/design.md --
## UB allocation

| Buffer | Size | Count | Total |
|---|---|---|---|
| inQueue | tileLength * 4 | 2 | tileLength * 8 |
| outQueue | tileLength * 4 | 2 | tileLength * 8 |
`

func checkHasUBTable(pass *inspect.Pass) {
	doc := pass.Operator.Design()
	switch {
	case len(doc.UB) > 0 || pass.Operator.IsTriton():
	case !withoutUB(pass.Operator).IsZero():
		notApplicable(pass, message.New("the UB table"), withoutUB(pass.Operator))
	default:
		reportMissing(pass, inspect.Issue{
			Message: message.New("the design has no UB allocation table"),
			Help:    message.New(`add a table "Buffer | Size | Count | Total" with a total row, or say "Operator type: host-only", "Cube" or "multi-device" if it is one`),
		})
	}
}
