package reportfiles

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

func (r report) performanceMarkdown() string {
	performance := r.outcome.Performance
	p := r.newPage("performance report", "性能评估报告")

	p.Heading(2, p.Pick("Times", "性能对比"))
	p.Add(p.verdict(performance.Stage))
	p.Add(p.Say(
		"Measured by %s. A time is the median of %d calls after %d to warm up, and a call is the sum of its kernels.",
		"由 %s 测量。耗时取 %d 次调用的中位数（另预热 %d 次），一次调用的耗时为其全部 kernel 之和。", mdtext.Text(performance.Profiler), performance.Active, performance.Warmup))
	var rows [][]string
	for _, t := range performance.Cases {
		rows = append(rows, xslices.Map([]string{
			t.ID, message.Shape(t.Shape), t.DType, measured("%.2f", t.OperatorUS), measured("%.2f", t.BaselineUS), measured("%.2f", t.Speedup),
			measured("%.1f", t.BandwidthGBs), measured("%.1f%%", 100*t.BandwidthShare), pipes(t.Pipes),
		}, cell))
	}
	p.Table(p.Pick("Case | Shape | Dtype | Operator (us) | Baseline (us) | Speedup | GB/s | Share of peak | Pipe utilisation",
		"Case | Shape | Dtype | 自定义算子 (us) | 标杆 (us) | 加速比 | GB/s | 带宽利用率 | 流水利用率"), rows)

	p.Heading(2, p.Pick("Conclusions", "分析"))
	p.List("", xslices.Map(slices.Concat(performance.Conclusions, performance.Warnings), mdtext.Text))
	return p.String()
}

// measured formats a figure that is zero where it was not measured.
func measured(format string, value float64) string {
	if value == 0 {
		return "N/A"
	}
	return fmt.Sprintf(format, value)
}

func pipes(shares map[string]float64) string {
	parts := xslices.Map(slices.Sorted(maps.Keys(shares)), func(name string) string { return fmt.Sprintf("%s %.0f%%", name, 100*shares[name]) })
	return cmp.Or(strings.Join(parts, ", "), "N/A")
}
