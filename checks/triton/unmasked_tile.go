package triton

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const clearKernel = imports + `@triton.jit
def clear_kernel(out, n, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
`

var unmaskedTile = &checks.Rule{
	ID:       "triton/unmasked-tile",
	Severity: checks.Warning,
	Summary:  "A load or store steps through tiles without a mask",
	Why: "Unless the length is a multiple of the tile, the last tile runs past the end: a store damages the next row or another tensor, " +
		"and a load brings in garbage or faults. A third of all shipped accesses have no mask and most need none, so the rule wants " +
		"evidence of a tail: a loop that steps by the tile, a count that is rounded up, or a mask on the same index elsewhere. " +
		"Whole rows, clamped indices, loops and branches for whole tiles, and assertions of divisibility are left alone. " +
		"A comparison with the current row, as for a triangle, is no evidence.",
	Bad:   clearKernel + "    tl.store(out + offsets, 0)\n",
	Good:  clearKernel + "    tl.store(out + offsets, 0, mask=offsets < n)\n",
	Check: eachKernel(checkUnmasked),
}

func checkUnmasked(s subject, kernel *front.Kernel) {
	for _, access := range kernel.Accesses {
		if access.Mask != nil {
			continue
		}
		if access.Pointer.Form == front.Unsure {
			s.unchecked(access.Node, message.New("it is not known whether the address is a tile"))
		}
		for _, index := range access.Indices {
			bound, _ := kernel.Bound(index)
			if bound == nil && !hasTail(kernel, index) || isExcused(kernel, access, index) {
				continue
			}
			help := message.New("pass mask=index < length, or assert on the host that the length is a multiple of the tile")
			if bound != nil {
				help = message.New("pass the mask of line %d, %s, here too", bound.Node.Line, bound.Node.Excerpt())
			}
			s.report(access.Node, inspect.Issue{
				Key: accessKey(kernel, access), Help: help,
				Message: message.New("%s has no mask, so its last tile %s", describe(access), harm(access)),
			})
			break
		}
	}
}
