package triton

import (
	"fmt"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var unalignedDotTile = &checks.Rule{
	ID:       "triton/unaligned-dot-tile",
	Severity: checks.Warning,
	Summary:  "A side of a tl.dot tile is no multiple of 16",
	Why: "The Cube unit multiplies blocks of 16 by 16. The compiler accepts any size and pads it, so part of each block is wasted " +
		"and the operands are copied once more. Only sizes that are constant in the kernel or at a launch are judged; autotune candidates are the tuner's to reject.",
	Bad:   squareKernel + "    square_kernel[(1,)](x, N=24)\n",
	Good:  squareKernel + "    square_kernel[(1,)](x, N=32)\n",
	Check: eachModule(checkDotTiles),
}

const cubeBlock = 16

func checkDotTiles(s subject) {
	reported := once[string]{}
	s.eachUse(func(kernel *front.Kernel, launch *front.Launch, place func(*syntax.Node) *syntax.Node) {
		for site := range kernel.Calls("dot") {
			known := true
			for _, operand := range []*front.Value{site.Value.Arg(0, "input"), site.Value.Arg(1, "other")} {
				if operand == nil || len(operand.Shape) < 2 {
					known = false
					continue
				}
				for _, side := range operand.Shape[len(operand.Shape)-2:] {
					n, ok := launch.Constant(side)
					name := nameOf(side, fmt.Sprint(n))
					known = known && ok
					if ok && n%cubeBlock != 0 && reported.first(kernel.Name+" "+name) {
						s.report(place(site.Node), inspect.Issue{
							Key:     kernel.Name + " " + name,
							Message: message.New("a tl.dot in %q has a side of %d, which the Cube unit pads to %d", kernel.Name, n, (n/cubeBlock+1)*cubeBlock),
							Help:    message.New("make %s a multiple of %d, and mask the tail", message.First(message.Verbatim(nameOf(side, "")), message.New("the side")), cubeBlock),
						})
					}
				}
			}
			if !known && kernel.Path == s.Path && (launch != nil || len(kernel.Launches) == 0) {
				s.unchecked(site.Node, message.New("the size of a tile is not constant"))
			}
		}
	})
}
