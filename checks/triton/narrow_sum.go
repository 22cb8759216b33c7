package triton

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const normKernel = imports + `@triton.jit
def norm_kernel(x, out, N: tl.constexpr):
    row = tl.load(x + tl.arange(0, N))`

const storeNorm = "\n    tl.store(out, tl.sqrt(tl.sum(row * row)))\n"

var narrowSum = &checks.Rule{
	ID:       "triton/narrow-sum",
	Severity: checks.Warning,
	Summary:  "A sum is taken in less than float32",
	Why: "Unlike Triton for GPUs, triton-ascend does not widen the input of `tl.sum`, and newer releases ignore its `dtype`. " +
		"In float16 a square overflows from 256 on, and a long sum loses its small terms. The rule reports a sum of the squares of " +
		"loaded values, a sum of values that were cast to a narrow type, and a sum of loaded values that is widened only afterwards. " +
		"Tensors that the host makes float32 are left alone.",
	Bad:   normKernel + storeNorm,
	Good:  normKernel + ".to(tl.float32)" + storeNorm,
	Check: eachKernel(checkSums),
}

func checkSums(s subject, kernel *front.Kernel) {
	widened := map[*front.Value]bool{}
	for site := range kernel.Calls("to", "cast") {
		if site.Value.IsCast() && site.Value.Type == front.Float32 {
			site.Value.Args[0].Walk(func(v *front.Value) bool {
				widened[v] = true
				return v.Is(front.Operation, "+", "-", "*", "/")
			})
		}
	}
	for site := range kernel.Calls("sum") {
		input, what := site.Value.Arg(0, "input"), message.None
		if input == nil {
			continue
		}
		switch input.Type {
		case front.Float16, front.BFloat16, front.Int8, front.Int16:
			if !selectsOne(input) {
				what = message.New("values of type %s", input.Type.String())
			}
		case front.Stored:
			switch {
			case isWideInEveryLaunch(kernel, input):
			case site.Value.Arg(3, "dtype") != nil:
				what = message.New("loaded values and relies on dtype, which triton-ascend ignores")
			case isSquare(input):
				what = message.New("the squares of loaded values in the tensor's own type")
			case widened[site.Value] && !selectsOne(input):
				what = message.New("loaded values in the tensor's own type, and is widened only afterwards")
			}
		case front.Untyped:
			s.unchecked(site.Node, message.New("the type of what is summed is not known"))
		}
		if !what.IsZero() {
			s.report(site.Node, inspect.Issue{
				Key:     sourceKey(kernel, input),
				Message: message.New("%q adds up %s; a 16-bit sum overflows or loses precision", site.Node.Excerpt(), what),
				Help:    message.New("cast the values with .to(tl.float32), or tl.int32 for integers, as soon as they are loaded"),
			})
		}
	}
}

func isSquare(v *front.Value) bool {
	for {
		switch {
		case v.Rearranged() != nil:
			v = v.Rearranged()
		case v.Builtin("where") && len(v.Args) == 3:
			v = v.Args[1]
		case v.Is(front.Operation, "*") && v.Args[0] != v.Args[1] && v.Args[1].Type == front.Weak:
			v = v.Args[0]
		default:
			return v.Is(front.Operation, "*") && v.Args[0] == v.Args[1] || v.Is(front.Operation, "**")
		}
	}
}

// selectsOne recognises sum(where(i == j, x, 0)), which picks an element and adds nothing to it.
func selectsOne(v *front.Value) bool {
	return v.Builtin("where") && len(v.Args) == 3 && v.Args[0].Find(func(part *front.Value) bool { return part.Is(front.Operation, "==") }) != nil
}

// isWideInEveryLaunch reports whether the host gives a type of 32 bits or more to one of the tensors that a value was loaded from.
func isWideInEveryLaunch(kernel *front.Kernel, v *front.Value) bool {
	return len(kernel.Launches) > 0 && !slices.ContainsFunc(kernel.Launches, func(l *front.Launch) bool {
		return v.Find(func(part *front.Value) bool { return part.Builtin("load") && l.Loaded(part).Size() >= 4 }) == nil
	})
}
