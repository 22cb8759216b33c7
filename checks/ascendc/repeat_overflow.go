package ascendc

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var repeatOverflow = &checks.Rule{
	ID:       "ascendc/repeat-overflow",
	Severity: checks.Warning,
	Summary:  "A vector function's repeat count is above 255",
	Why:      "The repeat count is one byte wide. A larger one wraps, and most of the tile is left as it was.",
	Bad: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Compute() {
  Add(z, x, y, 64, 256, {1, 1, 1, 8, 8, 8});
}
`,
	Good: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Compute() {
  Add(z, x, y, 64 * 256);
}
`,
	Check: kernel.Check(checkRepeats),
}

func checkRepeats(pass kernel.Pass) {
	const most = 255
	for _, call := range pass.Calls {
		form, ok := kernel.VectorAPIs[call.Name]
		if !ok || len(call.Args) != form.Args || !pass.IsAPI(call) {
			continue
		}
		count := call.Args[form.Repeat]
		if _, operand := kernel.Cast(count); operand != nil {
			count = operand
		}
		if repeats, ok := pass.Value(count); ok && repeats > most {
			pass.At(count, inspect.Issue{
				Key:     call.Name + " " + kernel.Symbol(call.Args[0]),
				Message: message.New("%s is given %d repeats, which its one byte holds as %d, so the rest is not computed", call.Name, repeats, repeats%(most+1)),
				Help:    message.New("use the form that takes an element count, or loop in steps of at most 255 repeats"),
			})
		}
	}
}
