package triton

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var fixedCoreCount = &checks.Rule{
	ID:       "triton/fixed-core-count",
	Severity: checks.Note,
	Summary:  "A grid is a literal core count",
	Why: "Chips of one family have 20 to 25 Cube cores and twice as many vector cores. A grid that is fixed at one chip's count " +
		"leaves cores idle on a larger one, and takes two rounds on a smaller one. It is a note, since a library may well serve one chip only.",
	Bad:   fillKernel + "    fill_kernel[(48,)](out, value, BLOCK=64)\n",
	Good:  fillKernel + queryCores + "[\"num_vectorcore\"]\n    fill_kernel[(cores,)](out, value, BLOCK=64)\n",
	Check: eachLaunch(checkCoreCount),
}

func checkCoreCount(s subject, launch *front.Launch) {
	for _, axis := range launch.Grid {
		candidates := []*front.Value{axis}
		if axis.Is(front.Call, "min") {
			candidates = axis.Args
		}
		for _, count := range candidates {
			if count.Is(front.Integer) && slices.Contains([]int64{20, 24, 40, 48}, count.Int) {
				s.report(launch.GridNode, inspect.Issue{
					Key: launch.Name,
					Message: message.New("the grid of %q is fixed at %d cores; %s has %d Cube and %d vector cores, and other chips differ",
						launch.Name, count.Int, s.Chip.SoC, s.Chip.CubeCores, s.Chip.VectorCores),
					Help: message.New(`ask triton.runtime.driver.active.utils.get_device_properties for "num_vectorcore", or "num_aicore" for tl.dot`),
				})
				return
			}
		}
	}
}
