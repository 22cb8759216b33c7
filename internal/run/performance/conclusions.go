package performance

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/result"
)

// busyShare is how busy a pipe, or the memory, must be to count as the limit.
const busyShare = 0.6

// wording picks the sentence of a language.
type wording string

func (w wording) say(english, chinese string, args ...any) string {
	if w == "zh" {
		return fmt.Sprintf(chinese, args...)
	}
	return fmt.Sprintf(english, args...)
}

// conclude states what follows from the table. Each sentence quotes the figures that it rests on.
func conclude(p result.Performance, soc chip.Chip, verdict comparison, language string) []string {
	w := wording(language)
	conclusions := []string{w.onBaseline(p), w.onPipes(p.Cases), w.onBandwidth(p.Cases, soc), w.onScaling(p.Cases), w.onBase(verdict)}
	return slices.DeleteFunc(conclusions, func(sentence string) bool { return sentence == "" })
}

func extremes(cases []result.Timing, figure func(result.Timing) float64) (lowest, highest result.Timing) {
	order := func(a, b result.Timing) int { return cmp.Compare(figure(a), figure(b)) }
	return slices.MinFunc(cases, order), slices.MaxFunc(cases, order)
}

func operatorTime(t result.Timing) float64 { return t.OperatorUS }

func (w wording) onBaseline(p result.Performance) string {
	compared := slices.DeleteFunc(slices.Clone(p.Cases), func(t result.Timing) bool { return t.Speedup == 0 })
	if len(compared) == 0 {
		quickest, slowest := extremes(p.Cases, operatorTime)
		return w.say("There is no native baseline to compare with; a call takes from %.2f us (%s) to %.2f us (%s).",
			"没有可对比的原生基线；单次调用耗时从 %.2f us（%s）到 %.2f us（%s）。", quickest.OperatorUS, quickest.ID, slowest.OperatorUS, slowest.ID)
	}
	worst, best := extremes(compared, func(t result.Timing) float64 { return t.Speedup })
	wins := len(slices.DeleteFunc(slices.Clone(compared), func(t result.Timing) bool { return t.Speedup <= 1 }))
	return w.say("The operator is faster than the baseline on %[1]d of %[2]d cases. The speed-up is %.2[3]fx as a geometric mean, from %.2[4]fx (%[5]s) to %.2[6]fx (%[7]s).",
		"%[2]d 个用例中有 %[1]d 个快于基线。加速比的几何平均为 %.2[3]fx，最低 %.2[4]fx（%[5]s），最高 %.2[6]fx（%[7]s）。",
		wins, len(compared), p.Speedup, worst.Speedup, worst.ID, best.Speedup, best.ID)
}

func (w wording) onPipes(cases []result.Timing) string {
	_, slowest := extremes(cases, operatorTime)
	if len(slowest.Pipes) == 0 {
		return w.say("The capture has no pipe counters for the slowest case (%s, %.2f us), so it does not show which unit limits the operator.",
			"采集结果中没有最慢用例（%s，%.2f us）的流水计数，无法判断瓶颈单元。", slowest.ID, slowest.OperatorUS)
	}
	pipe := capture.Busiest(slowest.Pipes)[0]
	share := slowest.Pipes[pipe]
	var meaning string
	switch {
	case share < busyShare:
		meaning = w.say("no pipe is the limit, so overlap copies and arithmetic with double buffering, or use larger tiles", "没有流水接近饱和，可用双缓冲重叠搬运与计算，或增大 tile")
	case pipe == "vec" || pipe == "mac":
		meaning = w.say("arithmetic is the limit, so only fewer or cheaper instructions will help", "瓶颈在计算，需减少指令数量或改用更廉价的指令")
	case pipe == "scalar":
		meaning = w.say("the scalar unit is the limit, so look for loops over elements, GetValue and SetValue, and small tiles", "瓶颈在标量单元，应检查逐元素循环、GetValue/SetValue 以及过小的 tile")
	default:
		meaning = w.say("moving data is the limit, so copy less, or in larger aligned pieces", "瓶颈在数据搬运，应减少搬运量或使用更大且对齐的数据块")
	}
	return w.say("On the slowest case (%s, %.2f us) the busiest pipe is %s, at %.0f%%: %s.", "最慢用例（%s，%.2f us）中最忙的流水是 %s，占用 %.0f%%：%s。",
		slowest.ID, slowest.OperatorUS, pipe, 100*share, meaning)
}

func (w wording) onBandwidth(cases []result.Timing, soc chip.Chip) string {
	_, best := extremes(cases, func(t result.Timing) float64 { return t.BandwidthGBs })
	if soc.BandwidthGBs == 0 {
		return w.say("Inputs and outputs move at up to %.1f GB/s (%s); no memory bandwidth is published for the %s to set that against.",
			"输入输出的最高带宽为 %.1f GB/s（%s）；%s 没有公开的内存带宽可供对比。", best.BandwidthGBs, best.ID, soc.SoC)
	}
	meaning := w.say("memory bandwidth is not what limits these shapes", "内存带宽不是这些 shape 的瓶颈")
	if best.BandwidthShare > 1 {
		meaning = w.say("so the data comes from the L2 cache, or part of it is never read", "说明数据来自 L2 缓存，或有一部分未被读取")
	} else if best.BandwidthShare >= busyShare {
		meaning = w.say("little can be gained without moving less data", "不减少数据量则提升空间有限")
	}
	return w.say("Inputs and outputs move at up to %.1f GB/s (%s), %.1f%% of the %s's %.0f GB/s: %s.", "输入输出的最高带宽为 %.1f GB/s（%s），达到 %.1f%%（%s 的上限为 %.0f GB/s）：%s。",
		best.BandwidthGBs, best.ID, 100*best.BandwidthShare, soc.SoC, soc.BandwidthGBs, meaning)
}

// onScaling compares the smallest and the largest case of one dtype, if they differ enough to tell.
func (w wording) onScaling(cases []result.Timing) string {
	size := func(t result.Timing) float64 { return float64(elements(t.Shape)) }
	small, large := extremes(slices.DeleteFunc(slices.Clone(cases), func(t result.Timing) bool { return t.DType != cases[0].DType }), size)
	growth, slowdown := size(large)/size(small), large.OperatorUS/small.OperatorUS
	if growth < 4 {
		return ""
	}
	meaning := w.say("time grows about in step with size", "耗时大致随规模线性增长")
	if slowdown < growth/2 {
		meaning = w.say("a fixed cost, such as the launch, takes most of the small case's time", "小用例的耗时主要是启动等固定开销")
	} else if slowdown > growth*2 {
		meaning = w.say("time grows faster than size", "耗时增长快于规模增长")
	}
	return w.say("From %s to %s the elements grow %.1fx and the time %.1fx: %s.", "从 %s 到 %s，元素数变为 %.1f 倍，耗时变为 %.1f 倍：%s。", small.ID, large.ID, growth, slowdown, meaning)
}

func (w wording) onBase(verdict comparison) string {
	if len(verdict.cases) == 0 {
		return ""
	}
	meaning := map[result.Trend]string{
		result.Unchanged: w.say("no regression", "没有性能回退"),
		result.Faster:    w.say("the change is faster", "性能有提升"),
		result.Slower:    w.say("the cases marked slower have regressed", "标记为变慢的用例存在性能回退"),
		result.TooNoisy:  w.say("too noisy to tell", "噪声过大，无法判断"),
	}[verdict.trend]
	return w.say("Against the base revision, the time of %d cases changed by %+.1f%%, give or take %.1f%%: %s.", "与基准版本相比，%d 个用例的耗时变化为 %+.1f%%（±%.1f%%）：%s。",
		len(verdict.cases), 100*(verdict.ratio-1), 100*verdict.margin, meaning)
}
