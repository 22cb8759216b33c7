package triton

import (
	"slices"
	"sync"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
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
		"So is a product without a stride that is multiplied again once it is wide, such as `(batch * H + head).to(tl.int64) * K * V`. " +
		"Widen the scalar rather than the tile, since 64-bit vector arithmetic runs as scalar code on Atlas A2 and A3.",
	Bad:   strideKernel + "    tl.store(out + (tl.program_id(0) * stride).to(tl.int64), 0)\n",
	Good:  strideKernel + "    tl.store(out + tl.program_id(0).to(tl.int64) * stride, 0)\n",
	Check: eachKernel(checkWidening),
}

func checkWidening(s subject, kernel *front.Kernel) {
	indices := sync.OnceValue(func() map[*front.Value]bool { return scaledOnceWide(kernel) })
	for site := range kernel.Calls("to", "cast") {
		if slices.ContainsFunc(narrowProducts(site.Value), func(product *front.Value) bool {
			return canWrap(product) && (hasStride(product) || !indices()[product])
		}) {
			s.report(site.Node, inspect.Issue{
				Key:     kernel.Name,
				Message: message.New("%q multiplies in 32 bits, so a large offset wraps before it is widened", site.Node.Excerpt()),
				Help:    message.New("cast one factor to tl.int64 before the multiplication"),
			})
		}
	}
}

// narrowProducts returns the 32-bit products that a cast to int64 widens. Any other value has none.
func narrowProducts(cast *front.Value) (products []*front.Value) {
	if !cast.IsCast() || cast.Type != front.Int64 {
		return nil
	}
	cast.Args[0].Walk(func(v *front.Value) bool {
		if v.Is(front.Operation, "*") && v.Type == front.Int32 {
			products = append(products, v)
		}
		return isArithmetic(v)
	})
	return products
}

func isArithmetic(v *front.Value) bool {
	return v.Is(front.Operation, "+", "-", "*") || v.Is(front.Expansion)
}

// scaledOnceWide returns the products that are widened and then multiplied by a size. They count rows or heads, not elements.
func scaledOnceWide(kernel *front.Kernel) map[*front.Value]bool {
	const largestElement = 8
	indices := map[*front.Value]bool{}
	for _, product := range kernel.Products {
		for i, factor := range product.Args {
			if scale := product.Args[1-i]; scale.Is(front.Literal) || scale.Is(front.Integer) && scale.Int <= largestElement {
				continue
			}
			factor.Walk(func(v *front.Value) bool {
				for _, index := range narrowProducts(v) {
					indices[index] = true
				}
				return isArithmetic(v) || v.Is(front.Either) || v.IsCast()
			})
		}
	}
	return indices
}

// hasStride goes by the names of parameters, since a kernel may keep a count of heads in a variable that it calls a stride.
func hasStride(product *front.Value) bool {
	return slices.ContainsFunc(product.Sum(), func(term front.Term) bool {
		return slices.ContainsFunc(term.Factors, func(factor *front.Value) bool { return hasWord(factor.Name, "stride") })
	})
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
