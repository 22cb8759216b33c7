package triton

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const gridKernel = imports + `@triton.jit
def copy_kernel(x, y, m, n, BM: tl.constexpr, BN: tl.constexpr):
    rows = (tl.program_id(0) * BM + tl.arange(0, BM))[:, None]
    cols = (tl.program_id(1) * BN + tl.arange(0, BN))[None, :]
    inside = (rows < m) & (cols < n)
`

var maskMissesAxis = &checks.Rule{
	ID:       "triton/mask-misses-axis",
	Severity: checks.Warning,
	Summary:  "A mask leaves out an axis that the kernel bounds elsewhere",
	Why: "The access runs past the end on the axis that its mask ignores. The results can be right, because the store is masked, " +
		"until the tensor happens to end at the edge of mapped memory and the chip faults. Indices are compared as expressions, however they are spelled.",
	Bad:   gridKernel + "    tl.store(y + rows * n + cols, tl.load(x + rows * n + cols, mask=cols < n), mask=inside)\n",
	Good:  gridKernel + "    tl.store(y + rows * n + cols, tl.load(x + rows * n + cols, mask=inside), mask=inside)\n",
	Check: eachKernel(checkMaskAxes),
}

func checkMaskAxes(s subject, kernel *front.Kernel) {
	for _, access := range kernel.Accesses {
		if access.Mask == nil || len(access.Indices) == 0 {
			continue
		}
		if access.Mask.Form != front.Scalar && access.Mask.Shape == nil || len(kernel.Launches) == 0 && isPassedIn(access.Mask) {
			s.unchecked(access.Node, message.New("the shape of the mask is not known"))
			continue
		}
		for _, index := range access.Indices {
			if access.Mask.Varies(index.Axis) {
				continue
			}
			if bound, _ := kernel.Bound(index); bound != nil && !isExcused(kernel, access, index) {
				s.report(access.Node, inspect.Issue{
					Key: accessKey(kernel, access),
					Message: message.New("the mask of %s leaves out an axis that line %d bounds with %q, so it %s",
						describe(access), bound.Node.Line, bound.Node.Excerpt(), harm(access)),
					Help: message.New("add that bound to the mask with &"),
				})
				break
			}
		}
	}
}

// isPassedIn reports whether part of a mask is a parameter, which a caller in another module may make a tile.
func isPassedIn(mask *front.Value) (passed bool) {
	mask.Walk(func(v *front.Value) bool {
		passed = passed || v.Is(front.Parameter)
		return v.Is(front.Operation, "&", "|", "and", "or")
	})
	return passed
}
