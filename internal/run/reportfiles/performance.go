package reportfiles

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

func (r report) performanceMarkdown() []byte {
	performance := r.outcome.Performance
	p := r.newPage("performance report", "性能评估报告")

	p.heading("Times", "性能对比")
	p.paragraph(p.verdict(performance.Stage))
	p.paragraph(fmt.Sprintf(p.pick(
		"Measured by %s. A time is the median of %d calls after %d to warm up, and a call is the sum of its kernels.",
		"由 %s 测量。耗时取 %d 次调用的中位数（另预热 %d 次），一次调用的耗时为其全部 kernel 之和。",
	), performance.Profiler, performance.Active, performance.Warmup))
	header := []string{
		"Case", "Shape", "Dtype", p.pick("Operator (us)", "自定义算子 (us)"), p.pick("Baseline (us)", "标杆 (us)"), p.pick("Speedup", "加速比"),
		"GB/s", p.pick("Share of peak", "带宽利用率"), p.pick("Pipe utilisation", "流水利用率"),
	}
	var rows [][]string
	for _, t := range performance.Cases {
		rows = append(rows, []string{
			t.ID, message.Shape(t.Shape), t.DType, measured("%.2f", t.OperatorUS), measured("%.2f", t.BaselineUS), measured("%.2f", t.Speedup),
			measured("%.1f", t.BandwidthGBs), measured("%.1f%%", 100*t.BandwidthShare), pipes(t.Pipes),
		})
	}
	p.table(header, rows)

	p.heading("Conclusions", "分析")
	p.list(slices.Concat(performance.Conclusions, performance.Warnings))
	return p.Bytes()
}

// measured formats a figure that is zero where it was not measured.
func measured(format string, value float64) string {
	if value == 0 {
		return "N/A"
	}
	return fmt.Sprintf(format, value)
}

func pipes(shares map[string]float64) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		parts = append(parts, fmt.Sprintf("%s %.0f%%", name, 100*shares[name]))
	}
	return cmp.Or(strings.Join(parts, ", "), "N/A")
}
