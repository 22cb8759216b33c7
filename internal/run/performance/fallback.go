package performance

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// banner cuts a session's output into what came of loading the operator and what came of the calls.
const banner = "opdev: the calls begin"

// checkFallbacks looks for work that torch_npu moved to the CPU, where it takes no device time. torch_npu names each
// such operator only once in a process. So a session that has the baseline too must run again without it.
func (r *run) checkFallbacks(s session, blocks []block) (again bool, err error) {
	loading, calling, _ := strings.Cut(s.Output, banner)
	if early := diagnose.CPUFallbacks(loading); len(early) > 0 {
		r.warn("torch_npu ran %s on the CPU while the operator was loaded, and would not say so again in a timed call", brief(early))
	}
	operators := diagnose.CPUFallbacks(calling)
	if len(operators) == 0 {
		return false, nil
	}
	moved := message.New("torch_npu runs %s on the CPU", brief(operators))
	switch design := r.op.Design(); {
	case slices.ContainsFunc(blocks, func(b block) bool { return b.side == baseline }):
		for _, c := range r.cases {
			c.lacks[baseline] = moved
		}
		return true, nil
	case blocks[0].side == previous:
		r.warn("the base revision's times are too short, since %s", moved)
	case design == nil || !design.HostOnly:
		return false, halt(result.Fail, message.New("do that work in the kernel, or with operators that the NPU has"), "the operator's time leaves out part of its work: %s", moved)
	}
	return false, nil
}
