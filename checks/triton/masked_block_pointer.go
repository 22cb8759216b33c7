package triton

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var maskedBlockPointer = &checks.Rule{
	ID:       "triton/masked-block-pointer",
	Severity: checks.Error,
	Summary:  "A block pointer is given mask or other",
	Why:      "The compiler rejects both with a block pointer, whose edges are handled by `boundary_check` and `padding_option`.",
	Bad:      blockKernel + "    tl.atomic_max(out, tl.max(tl.load(block, mask=tl.arange(0, BLOCK) < n)))\n",
	Good:     blockKernel + checkedLoad,
	Check:    eachKernel(checkBlockMasks),
}

func checkBlockMasks(s subject, kernel *front.Kernel) {
	for _, access := range kernel.Accesses {
		// Where a branch chooses the pointer, the same branch may choose None for the mask.
		if access.Block != nil && (access.Mask != nil || access.Other != nil) && !access.Mask.Is(front.Either) && !access.Mask.Is(front.Parameter) {
			s.report(access.Node, inspect.Issue{
				Key:     accessKey(kernel, access),
				Message: message.New("%s gives mask or other with a block pointer, which does not compile", describe(access)),
				Help:    message.New("pass boundary_check, and padding_option for the fill"),
			})
		}
	}
}
