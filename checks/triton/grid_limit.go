package triton

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var gridLimit = &checks.Rule{
	ID:       "triton/grid-limit",
	Severity: checks.Error,
	Summary:  "A grid has more than 65535 programs",
	Why: "The runtime refuses a launch whose axes multiply to more than 65535, unless `" + front.AllBlocksParallel + "` is set. " +
		"A constant grid over the limit is an error. One that grows with the input and has no cap is a note, since most shipped launches " +
		"are written so; where it can, the note gives the size that crosses the limit, which makes a good test case.",
	Bad:   fillKernel + "    fill_kernel[(256, 256)](out, value, BLOCK=64)\n",
	Good:  fillKernel + "    fill_kernel[(256, 255)](out, value, BLOCK=64)\n",
	Check: eachLaunch(checkGrid),
}

func checkGrid(s subject, launch *front.Launch) {
	if launch.Grid == nil {
		s.unchecked(launch.Node, message.New("the grid is not known"))
		return
	}
	fixed := 1.0
	var growing []*front.Value
	for _, axis := range launch.Grid {
		if n, ok := launch.Axis(axis); ok {
			fixed *= float64(n)
		} else if !isCapped(axis) && axis.Find(isInputSize) != nil {
			growing = append(growing, axis)
		}
	}
	if fixed <= front.MaxGrid && len(growing) == 0 || fixed < 1 || front.LiftsGridLimit(s.Project, s.Path) {
		return
	}
	issue := inspect.Issue{
		Key:     launch.Name,
		Message: message.New("the grid of %q has at least %.0f programs, and the chip launches at most %d", launch.Name, fixed, front.MaxGrid),
		Help:    message.New("launch one program for each core and let each loop over its share, or set " + front.AllBlocksParallel + "=1"),
	}
	if fixed <= front.MaxGrid {
		issue.Doubt, issue.Key = inspect.AtMostNote, launch.Name+" uncapped"
		issue.Message = message.New("the grid of %q grows with the input, and the chip launches at most %d programs", launch.Name, front.MaxGrid)
		if len(growing) == 1 {
			issue.Message = message.Join("; ", issue.Message, crossing(launch, growing[0], front.MaxGrid/int64(fixed)))
		}
	}
	s.report(launch.GridNode, issue)
}

// crossing names the smallest size at which an axis passes a limit, if that can be worked out.
func crossing(launch *front.Launch, axis *front.Value, limit int64) message.Message {
	if divisor, _ := axis.Divisor(); divisor != nil {
		tile, ok := launch.Axis(divisor)
		if !ok || !axis.Calls("cdiv") || tile > 1<<32 {
			return message.None
		}
		axis, limit = axis.Args[0], limit*tile
	}
	if len(axis.Aliases) == 0 {
		return message.None
	}
	return message.New("it fails from %s = %d", axis.Aliases[0], limit+1)
}

func isCapped(axis *front.Value) bool {
	return axis.Is(front.Either) || axis.Find(func(v *front.Value) bool { return v.Calls("min") || isCoreCount(v) }) != nil
}

func isInputSize(v *front.Value) bool {
	return v.Is(front.Attribute, "shape") || v.Calls("numel", "size", "len")
}

func isCoreCount(v *front.Value) bool {
	return named(v, "core", "vectorcore", "aicore", "cubecore", "veccore")
}
