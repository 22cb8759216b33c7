package design

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const exampleParameters = `-- csrc/ops/scale/design.md --
## Parameters

| Name | Type | Direction | dtype | Shape | Constraints |
|---|---|---|---|---|---|
`

var unreadLimit = &checks.Rule{
	ID:       "design/unread-limit",
	Severity: checks.Note,
	Summary:  "A limit on a size is in words that opdev does not understand",
	Why:      "The cases are not held to it, probes may break it, and a generated host does not check it. A limit with a condition, on a product of sizes, or in bytes is not read.",
	Bad:      exampleParameters + "| x | Tensor | input | float16 | [M, N] | N must be 32-byte aligned |\n",
	Good:     exampleParameters + "| x | Tensor | input | float16 | [M, N] | N must be a multiple of 16 |\n",
	Check:    inspect.ForDesigns(checkLimitsAreRead),
}

func checkLimitsAreRead(pass *inspect.Pass) {
	for _, clause := range pass.Operator.Design().Constraints.Unread {
		pass.Report(inspect.Issue{
			Path: pass.Operator.DesignPath(), Line: clause.Line, Key: clause.Text,
			Message: message.New("the limit %q is not understood, or only in part", clause.Text),
			Help:    message.New("if you can, write it as N <= 8192, N %% 32 == 0 or N in {64, 128}; else let the host check it"),
		})
	}
}
