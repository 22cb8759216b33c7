package performance

import (
	"cmp"
	"slices"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// busyShare is how busy a pipe, or the memory, must be to count as the limit.
const busyShare = 0.6

// conclude states what follows from the table. Each sentence quotes the figures that it rests on.
func conclude(p outcome.Performance, soc chip.Chip, verdict comparison) []message.Message {
	conclusions := []message.Message{onBaseline(p), onPipes(p.Cases), onBandwidth(p.Cases, soc), onScaling(p.Cases), onBase(verdict)}
	return slices.DeleteFunc(conclusions, message.Message.IsZero)
}

func extremes(cases []result.Timing, figure func(result.Timing) float64) (lowest, highest result.Timing) {
	order := func(a, b result.Timing) int { return cmp.Compare(figure(a), figure(b)) }
	return slices.MinFunc(cases, order), slices.MaxFunc(cases, order)
}

func operatorTime(t result.Timing) float64 { return t.OperatorUS }

func onBaseline(p outcome.Performance) message.Message {
	compared := slices.DeleteFunc(slices.Clone(p.Cases), func(t result.Timing) bool { return t.Speedup == 0 })
	if len(compared) == 0 {
		quickest, slowest := extremes(p.Cases, operatorTime)
		return message.New("There is no native baseline to compare with; a call takes from %.2f us (%s) to %.2f us (%s).", quickest.OperatorUS, quickest.ID, slowest.OperatorUS, slowest.ID)
	}
	worst, best := extremes(compared, func(t result.Timing) float64 { return t.Speedup })
	wins := len(slices.DeleteFunc(slices.Clone(compared), func(t result.Timing) bool { return t.Speedup <= 1 }))
	return message.New("The operator is faster than the baseline on %[1]d of %[2]d cases. The speed-up is %.2[3]fx as a geometric mean, from %.2[4]fx (%[5]s) to %.2[6]fx (%[7]s).",
		wins, len(compared), p.Speedup, worst.Speedup, worst.ID, best.Speedup, best.ID)
}

func onPipes(cases []result.Timing) message.Message {
	_, slowest := extremes(cases, operatorTime)
	if len(slowest.Pipes) == 0 {
		return message.New("The capture has no pipe counters for the slowest case (%s, %.2f us), so it does not show which unit limits the operator.", slowest.ID, slowest.OperatorUS)
	}
	pipe := capture.Busiest(slowest.Pipes)[0]
	share := slowest.Pipes[pipe]
	var meaning message.Message
	switch {
	case share < busyShare:
		meaning = message.New("no pipe is the limit, so overlap copies and arithmetic with double buffering, or use larger tiles")
	case pipe == "vec" || pipe == "mac":
		meaning = message.New("arithmetic is the limit, so only fewer or cheaper instructions will help")
	case pipe == "scalar":
		meaning = message.New("the scalar unit is the limit, so look for loops over elements, GetValue and SetValue, and small tiles")
	default:
		meaning = message.New("moving data is the limit, so copy less, or in larger aligned pieces")
	}
	return message.New("On the slowest case (%s, %.2f us) the busiest pipe is %s, at %.0f%%: %s.",
		slowest.ID, slowest.OperatorUS, pipe, 100*share, meaning)
}

func onBandwidth(cases []result.Timing, soc chip.Chip) message.Message {
	_, best := extremes(cases, func(t result.Timing) float64 { return t.BandwidthGBs })
	if soc.BandwidthGBs == 0 {
		return message.New("Inputs and outputs move at up to %.1f GB/s (%s); no memory bandwidth is published for the %s to set that against.", best.BandwidthGBs, best.ID, soc.SoC)
	}
	meaning := message.New("memory bandwidth is not what limits these shapes")
	if best.BandwidthShare > 1 {
		meaning = message.New("so the data comes from the L2 cache, or part of it is never read")
	} else if best.BandwidthShare >= busyShare {
		meaning = message.New("little can be gained without moving less data")
	}
	return message.New("Inputs and outputs move at up to %.1f GB/s (%s), %.1f%% of the %s's %.0f GB/s: %s.",
		best.BandwidthGBs, best.ID, 100*best.BandwidthShare, soc.SoC, soc.BandwidthGBs, meaning)
}

// onScaling compares the smallest and the largest case of one dtype, if they differ enough to tell.
func onScaling(cases []result.Timing) message.Message {
	size := func(t result.Timing) float64 { return float64(design.Count(t.Shape)) }
	small, large := extremes(slices.DeleteFunc(slices.Clone(cases), func(t result.Timing) bool { return t.DType != cases[0].DType }), size)
	growth, slowdown := size(large)/size(small), large.OperatorUS/small.OperatorUS
	if growth < 4 {
		return message.None
	}
	meaning := message.New("time grows about in step with size")
	if slowdown < growth/2 {
		meaning = message.New("a fixed cost, such as the launch, takes most of the small case's time")
	} else if slowdown > growth*2 {
		meaning = message.New("time grows faster than size")
	}
	return message.New("From %s to %s the elements grow %.1fx and the time %.1fx: %s.", small.ID, large.ID, growth, slowdown, meaning)
}

func onBase(verdict comparison) message.Message {
	if len(verdict.cases) == 0 {
		return message.None
	}
	meaning := map[result.Trend]message.Message{
		result.Unchanged: message.New("no regression"),
		result.Faster:    message.New("the change is faster"),
		result.Slower:    message.New("the cases marked slower have regressed"),
		result.TooNoisy:  message.New("too noisy to tell"),
	}[verdict.trend]
	return message.New("Against the base revision, the time of %d cases changed by %+.1f%%, give or take %.1f%%: %s.",
		len(verdict.cases), 100*(verdict.ratio-1), 100*verdict.margin, meaning)
}
