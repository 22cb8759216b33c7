package triton

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var uncheckedBlockPointer = &checks.Rule{
	ID:       "triton/unchecked-block-pointer",
	Severity: checks.Warning,
	Summary:  "A block pointer is used without boundary_check",
	Why: "A block pointer knows the tensor's shape, but keeps within it only on the axes that `boundary_check` names. " +
		"Without that, the block of the last program runs past the end.",
	Bad:   blockKernel + "    tl.atomic_max(out, tl.max(tl.load(block)))\n",
	Good:  blockKernel + checkedLoad,
	Check: eachKernel(checkBoundaries),
}

func checkBoundaries(s subject, kernel *front.Kernel) {
	for _, access := range kernel.Accesses {
		if access.Block == nil || access.Checked || access.Mask != nil {
			continue
		}
		shape, offsets, sizes := access.Block.Arg(1, "shape"), access.Block.Arg(3, "offsets"), access.Block.Shape
		if !shape.Is(front.Tuple) || !offsets.Is(front.Tuple) || len(shape.Args) != len(sizes) || len(offsets.Args) != len(sizes) {
			s.unchecked(access.Node, message.New("the block pointer's shape is not known"))
			continue
		}
		for axis, offset := range offsets.Args {
			length, index := shape.Args[axis], front.Index{Size: sizes[axis], Start: offset.Sum()}
			if offset.From&front.FromProgram == 0 || length.Sum().MultipleOf(index.Size.Sum()) ||
				dividesEvenly(kernel, length, index.Size) || isExcused(kernel, access, index) {
				continue
			}
			s.report(access.Node, inspect.Issue{
				Key:     accessKey(kernel, access),
				Message: message.New("%s has no boundary_check, so its last block %s on axis %d", describe(access), harm(access), axis),
				Help:    message.New("pass boundary_check=(%d,)", axis),
			})
			break
		}
	}
}
