package triton

import (
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/inspect"
	front "github.com/ascend-opdev/opdev/internal/kernel/triton"
)

const strideKernel = imports + `@triton.jit
def clear_kernel(out, stride):
`

var widenedTooLate = &checks.Rule{
	ID:       "triton/widened-too-late",
	Severity: checks.Warning,
	Summary:  "A 32-bit product is cast to int64 after the multiplication",
	Why: "The cast shows that the offset can pass 2^31, but by then the product has wrapped, and the access goes to the wrong address. " +
		"An index times its tile size is left alone: it is a position along one axis. " +
		"Widen the scalar rather than the tile, since 64-bit vector arithmetic runs as scalar code on Atlas A2 and A3.",
	Bad:   strideKernel + "    tl.store(out + (tl.program_id(0) * stride).to(tl.int64), 0)\n",
	Good:  strideKernel + "    tl.store(out + tl.program_id(0).to(tl.int64) * stride, 0)\n",
	Check: eachKernel(checkWidening),
}

func checkWidening(s subject, kernel *front.Kernel) {
	for site := range kernel.Calls("to", "cast") {
		if !site.Value.IsCast() || site.Value.Type != front.Int64 {
			continue
		}
		wraps := false
		site.Value.Args[0].Walk(func(v *front.Value) bool {
			wraps = wraps || v.Is(front.Operation, "*") && v.Type == front.Int32 && canWrap(v)
			return v.Is(front.Operation, "+", "-", "*") || v.Is(front.Expansion)
		})
		if wraps {
			s.report(site.Node, inspect.Issue{
				Key:     kernel.Name,
				Message: fmt.Sprintf("%q multiplies in 32 bits, so a large offset wraps before it is widened", site.Node.Excerpt()),
				Help:    "cast one factor to tl.int64 before the multiplication",
			})
		}
	}
}

// canWrap reports whether a product has a term that multiplies an index by a stride or a length.
func canWrap(product *front.Value) bool {
	return slices.ContainsFunc(product.Sum(), func(term front.Term) bool {
		moves, large := false, 0
		for _, factor := range term.Factors {
			moves = moves || factor.From&(front.FromProgram|front.FromLoop|front.FromMemory) != 0
			if factor.Type != front.Weak && factor.Form != front.Tile && !factor.Builtin("num_programs") || named(factor, "stride", "hidden", "vocab") {
				large++
			}
		}
		return moves && large >= 2
	})
}
