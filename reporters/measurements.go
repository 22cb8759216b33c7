package reporters

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

func (l language) caseStatus(c result.Case) cell {
	switch {
	case c.AlreadyFailing:
		return cell{text: l.Pick("fails at base too", "基线同样失败"), status: result.Waived}
	case c.Uncounted != "":
		return cell{text: l.uncounted(c), status: result.Waived}
	}
	return cell{text: l.status(c.Status), status: c.Status}
}

func (l language) uncounted(c result.Case) string {
	why := string(c.Uncounted)
	switch c.Uncounted {
	case result.NotCalled:
		why = l.Pick("operator not called", "未调用算子")
	case result.NoKernel:
		why = l.Pick("no kernel ran", "未运行 kernel")
	case result.KernelUnused:
		why = l.Pick("the kernel's result is not used", "未使用 kernel 的结果")
	case result.Repeated:
		why = l.Say("same as %s", "与 %s 相同", c.SameAs)
	}
	return l.Pick("not counted", "不计入") + l.colon() + why
}

// ranIn returns the dtype of a case: its entry's, unless no tensor of the call had it.
func ranIn(c result.Case) string {
	if len(c.InputDTypes) == 0 || slices.Contains(c.InputDTypes, c.DType) {
		return c.DType
	}
	inputs := strings.Join(xslices.Distinct(c.InputDTypes), ", ")
	if slices.ContainsFunc(c.Outputs, func(out result.Output) bool { return out.DType == c.DType }) {
		return inputs + " → " + c.DType
	}
	return inputs
}

// ranAt returns the shape of a case: its entry's, unless no input had it.
func ranAt(c result.Case) cell {
	if len(c.InputShapes) == 0 || slices.ContainsFunc(c.InputShapes, func(dims []int64) bool { return slices.Equal(dims, c.Shape) }) {
		return shape(c.Shape)
	}
	shapes := xslices.Map(c.InputShapes, func(dims []int64) string { return shape(dims).text })
	return plain(strings.Join(xslices.Distinct(shapes), ", "))
}

var metricNames = []string{"MaxAbsErr", "MeanAbsErr", "MaxRelErr", "MeanRelErr", "CosineSim"}

func metricCells(out result.Output) []cell {
	return []cell{metric(out.MaxAbsErr), metric(out.MeanAbsErr), metric(out.MaxRelErr), metric(out.MeanRelErr), figure(fmt.Sprintf("%.6f", out.CosineSim))}
}

func noMetrics() []cell { return slices.Repeat([]cell{figure("")}, len(metricNames)) }

// precisionTable has a row for each output of each case.
func (l language) precisionTable(cases []result.Case) table {
	t := table{header: append([]string{
		l.Pick("Result", "结果"), l.Pick("Case", "用例"), l.Pick("Description", "描述"), l.Pick("Shape", "形状"), "dtype", l.Pick("Output", "输出"),
	}, metricNames...)}
	for _, c := range cases {
		start := []cell{l.caseStatus(c), named(c.ID), plain(cmp.Or(c.Description, c.Category)), ranAt(c), plain(ranIn(c))}
		if len(c.Outputs) == 0 {
			t.rows = append(t.rows, slices.Concat(start, []cell{figure("")}, noMetrics()))
		}
		for _, out := range c.Outputs {
			if len(c.Outputs) == 1 {
				out.Name = ""
			}
			t.rows = append(t.rows, slices.Concat(start, []cell{named(out.Name)}, metricCells(out)))
		}
	}
	return t.compact()
}

// launches says which of the operator's kernels its cases were seen to launch.
func (l language) launches(op *result.Operator) string {
	var launched, idle []string
	for _, kernel := range op.Kernels {
		if kernel.Launched {
			launched = xslices.AppendNew(launched, kernel.Name)
		} else {
			idle = append(idle, kernel.Name)
		}
	}
	var parts []string
	if len(launched) > 0 {
		parts = append(parts, l.Pick("Kernels that ran", "已运行的 kernel")+l.colon()+l.list(launched))
	}
	if len(idle) > 0 {
		parts = append(parts, l.Pick("Not seen to run", "未见运行的 kernel")+l.colon()+l.list(idle))
	}
	return strings.Join(parts, l.Pick(". ", "。"))
}

// failureTable has a row for each case, with the two metrics that decide, of its first wrong output.
func (l language) failureTable(cases []result.Case) table {
	t := table{header: []string{l.Pick("Case", "用例"), "MaxRelErr", "MeanRelErr", l.Pick("What went wrong", "原因")}}
	for _, c := range cases {
		worst, mean := figure(""), figure("")
		if i := slices.IndexFunc(c.Outputs, func(out result.Output) bool { return !out.Passed }); i >= 0 {
			worst, mean = metric(c.Outputs[i].MaxRelErr), metric(c.Outputs[i].MeanRelErr)
		}
		t.rows = append(t.rows, []cell{named(c.ID), worst, mean, plain(caseReason(c))})
	}
	return t.compact()
}

func (l language) speedTable(timings []result.Timing) table {
	t := table{header: []string{
		l.Pick("Case", "用例"), l.Pick("Shape", "形状"), "dtype", l.Pick("Time µs", "耗时 µs"), l.Pick("Native µs", "标杆 µs"), l.Pick("Speed-up", "加速比"),
		l.Pick("Base µs", "基线 µs"), l.Pick("Against base", "对比基线"), "GB/s", l.Pick("Of peak", "带宽利用率"), l.Pick("Pipes", "流水占比"),
	}}
	for _, timing := range timings {
		trend := plain(l.trend(timing.Trend))
		if timing.Trend == result.Slower {
			trend.status = result.Waived // a warning: whether it fails is the stage's to say
		}
		t.rows = append(t.rows, []cell{
			named(timing.ID), shape(timing.Shape), plain(timing.DType), measured("%.2f", timing.OperatorUS), measured("%.2f", timing.BaselineUS),
			measured("%.2f×", timing.Speedup), measured("%.2f", timing.BaseUS), trend,
			measured("%.1f", timing.BandwidthGBs), measured("%.0f%%", 100*timing.BandwidthShare), pipes(timing.Pipes),
		})
	}
	return t.compact()
}

// pipes lists the busy pipes, the busiest first.
func pipes(shares map[string]float64) cell {
	names := slices.SortedFunc(maps.Keys(shares), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) })
	var parts []string
	for _, name := range names {
		if shares[name] >= 0.005 {
			parts = append(parts, fmt.Sprintf("%s %.0f%%", name, 100*shares[name]))
		}
	}
	return plain(strings.Join(parts, ", "))
}

func (l language) precisionTitle(op *result.Operator) string {
	title := l.Say("precision on %s, %d of %d cases pass", "%s 精度，%d/%d 个用例通过", where(op), op.Precision.Passed, op.Precision.Total)
	if uncounted := len(op.Precision.Cases) - op.Precision.Total; uncounted > 0 {
		title += l.Say("; %d more do not count", "；另有 %d 个不计入", uncounted)
	}
	if probes := xslices.Filter(op.Precision.Probes, func(c result.Case) bool { return c.Status != result.Skipped }); len(probes) > 0 {
		passed := xslices.Filter(probes, func(c result.Case) bool { return c.Status == result.Pass })
		title += l.Say("; %d of %d probes", "；%d/%d 个探测用例通过", len(passed), len(probes))
	}
	if c := op.Coverage; c != nil {
		title += l.Say("; %d of %d lines ran", "；执行了 %d/%d 行代码", c.Covered, c.Lines)
	}
	if op.Precision.Mode == "strict" {
		title += l.Pick(" (strict)", "（严格模式）")
	}
	return title
}

func (l language) speedTitle(op *result.Operator) string {
	p := op.Performance
	return l.Say("speed on %s, by %s, %d calls after %d to warm up", "%s 性能，由 %s 测量，取 %d 次调用（另预热 %d 次）", where(op), p.Profiler, p.Active, p.Warmup)
}
