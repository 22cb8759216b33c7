package reporters

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/result"
)

// cell is a table cell before any format has escaped it.
type cell struct {
	text string
	// status gives the cell its mark or colour.
	status result.Status
	// A name is set as code, and a figure to the right.
	name, figure bool
}

// table is what the terminal and Markdown both draw.
type table struct {
	header []string
	rows   [][]cell
}

func plain(text string) cell  { return cell{text: text} }
func named(text string) cell  { return cell{text: text, name: true} }
func figure(text string) cell { return cell{text: text, figure: true} }

// measured formats a figure that is zero when it was not measured.
func measured(format string, value float64) cell {
	if value == 0 {
		return figure("")
	}
	return figure(fmt.Sprintf(format, value))
}

func metric(value float64) cell {
	if value == 0 {
		return figure("0")
	}
	return figure(fmt.Sprintf("%.2e", value))
}

func shape(dims []int64) cell {
	parts := make([]string, len(dims))
	for i, dim := range dims {
		parts[i] = strconv.FormatInt(dim, 10)
	}
	return plain(cmp.Or(strings.Join(parts, "×"), "()"))
}

// compact drops the columns in which no row has anything.
func (t table) compact() table {
	out := table{rows: make([][]cell, len(t.rows))}
	for column, title := range t.header {
		if !slices.ContainsFunc(t.rows, func(row []cell) bool { return row[column].text != "" }) {
			continue
		}
		out.header = append(out.header, title)
		for i, row := range t.rows {
			out.rows[i] = append(out.rows[i], row[column])
		}
	}
	return out
}

func (t table) isFigures(column int) bool { return len(t.rows) > 0 && t.rows[0][column].figure }

func failed(status result.Status) bool { return status == result.Fail || status == result.Error }

func hasFailed(op result.Operator) bool {
	return slices.ContainsFunc(op.Stages(), func(stage result.NamedStage) bool { return failed(stage.Status) })
}

// failuresFirst returns the operators in the order of a report.
func failuresFirst(operators []result.Operator) []*result.Operator {
	var bad, rest []*result.Operator
	for i, op := range operators {
		if hasFailed(op) {
			bad = append(bad, &operators[i])
		} else {
			rest = append(rest, &operators[i])
		}
	}
	return append(bad, rest...)
}

// where names the device of a row. The CPU device only borrows a chip's sizes, so its rows name no chip.
func where(op *result.Operator) string {
	if op.Device == "cpu" {
		return "CPU"
	}
	return strings.TrimSpace(strings.ToUpper(op.Device) + " " + op.Chip)
}

func (l language) summaryTable(operators []*result.Operator) table {
	t := table{header: []string{
		l.pick("Operator", "算子"), l.pick("Device", "设备"), l.pick("Change", "变更"), l.pick("Phases", "阶段"), l.pick("Checks", "静态检查"),
		l.pick("Build", "编译"), l.pick("Tests", "自带测试"), l.pick("Precision", "精度"), l.pick("Speed", "性能"),
	}}
	for _, op := range operators {
		change := l.change(op.Change)
		if op.Via != "" {
			change += l.pick(" by ", "：") + op.Via
		}
		if op.Legacy {
			change += l.pick(", legacy", "（存量）")
		}
		t.rows = append(t.rows, []cell{
			named(op.Name), plain(where(op)), plain(change), l.phasesCell(op.Phases), l.stageCell(op.Checks),
			l.stageCell(op.Build), l.stageCell(op.Tests), l.precisionCell(op.Precision), l.speedCell(op),
		})
	}
	return t.compact()
}

func (l language) phasesCell(phases []result.Phase) cell {
	if len(phases) == 0 {
		return cell{}
	}
	var done int
	var open, skipped []string
	for _, phase := range phases {
		switch phase.State {
		case "done":
			done++
		case "skipped":
			skipped = append(skipped, phase.Name)
		default:
			open = append(open, phase.Name)
		}
	}
	text := fmt.Sprintf("%d/%d", done, len(phases))
	if len(open) > 0 {
		text += l.pick(", next: ", "，下一步：") + open[0]
	}
	if len(skipped) > 0 {
		text += l.pick(", skipped: ", "，已跳过：") + l.list(skipped)
	}
	return plain(text)
}

func (l language) stageCell(stage result.Stage) cell {
	if stage.Status == result.Skipped && stage.Excuse == result.NotApplicable {
		return plain(l.pick("n/a", "不适用"))
	}
	return cell{text: l.status(stage.Status), status: stage.Status}
}

func (l language) precisionCell(precision result.Precision) cell {
	c := l.stageCell(precision.Stage)
	if wrong := precision.Total - precision.Passed; precision.Status == result.Fail && wrong > 0 {
		c.text = fmt.Sprintf(l.pick("%d of %d fail", "%d/%d 失败"), wrong, precision.Total)
	} else if precision.Total > 0 {
		c.text += fmt.Sprintf(" %d/%d", precision.Passed, precision.Total)
	}
	return c
}

func (l language) speedCell(op *result.Operator) cell {
	speed := op.Performance
	if op.Device == "cpu" && speed.Status == result.Skipped {
		return plain(l.pick("not measured", "未测量"))
	}
	c := l.stageCell(speed.Stage)
	if speed.Speedup > 0 {
		c.text += fmt.Sprintf(l.pick(", %.2f× native", "，加速比 %.2f×"), speed.Speedup)
	}
	if speed.Trend != "" {
		c.text += l.pick(", against base: ", "，对比基线：") + l.trend(speed.Trend)
	}
	return c
}

func (l language) caseStatus(c result.Case) cell {
	if c.AlreadyFailing {
		return cell{text: l.pick("fails at base too", "基线同样失败"), status: result.Waived}
	}
	return cell{text: l.status(c.Status), status: c.Status}
}

// precisionTable has a row for each output of each case.
func (l language) precisionTable(cases []result.Case) table {
	t := table{header: []string{
		l.pick("Result", "结果"), l.pick("Case", "用例"), l.pick("Description", "描述"), l.pick("Shape", "形状"), "dtype", l.pick("Output", "输出"),
		"MaxAbsErr", "MeanAbsErr", "MaxRelErr", "MeanRelErr", "CosineSim",
	}}
	for _, c := range cases {
		start := []cell{l.caseStatus(c), named(c.ID), plain(cmp.Or(c.Description, c.Category)), shape(c.Shape), plain(c.DType)}
		if len(c.Outputs) == 0 {
			t.rows = append(t.rows, append(start, slices.Repeat([]cell{figure("")}, 6)...))
		}
		for _, out := range c.Outputs {
			if len(c.Outputs) == 1 {
				out.Name = ""
			}
			t.rows = append(t.rows, slices.Concat(start, []cell{
				named(out.Name), metric(out.MaxAbsErr), metric(out.MeanAbsErr), metric(out.MaxRelErr), metric(out.MeanRelErr),
				figure(fmt.Sprintf("%.6f", out.CosineSim)),
			}))
		}
	}
	return t.compact()
}

// failingCases returns the cases that the change has to answer for.
func failingCases(op *result.Operator) []result.Case {
	var cases []result.Case
	for _, c := range op.Precision.Cases {
		if failed(c.Status) && !c.AlreadyFailing {
			cases = append(cases, c)
		}
	}
	return cases
}

// failureTable has a row for each case, with the two metrics that decide, of its first wrong output.
func (l language) failureTable(cases []result.Case) table {
	t := table{header: []string{l.pick("Case", "用例"), "MaxRelErr", "MeanRelErr", l.pick("What went wrong", "原因")}}
	for _, c := range cases {
		worst, mean := figure(""), figure("")
		if i := slices.IndexFunc(c.Outputs, func(out result.Output) bool { return !out.Passed }); i >= 0 {
			worst, mean = metric(c.Outputs[i].MaxRelErr), metric(c.Outputs[i].MeanRelErr)
		}
		t.rows = append(t.rows, []cell{named(c.ID), worst, mean, plain(caseReason(c))})
	}
	return t.compact()
}

func caseReason(c result.Case) string {
	if c.Reason == "" && c.Diagnosis != nil {
		return c.Diagnosis.Message
	}
	return c.Reason
}

func (l language) speedTable(timings []result.Timing) table {
	t := table{header: []string{
		l.pick("Case", "用例"), l.pick("Shape", "形状"), "dtype", l.pick("Time µs", "耗时 µs"), l.pick("Native µs", "标杆 µs"), l.pick("Speed-up", "加速比"),
		l.pick("Base µs", "基线 µs"), l.pick("Against base", "对比基线"), "GB/s", l.pick("Of peak", "带宽利用率"), l.pick("Pipes", "流水占比"),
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
	title := fmt.Sprintf(l.pick("precision on %s, %d of %d cases pass", "%s 精度，%d/%d 个用例通过"), where(op), op.Precision.Passed, op.Precision.Total)
	if op.Precision.Mode == "strict" {
		title += l.pick(" (strict)", "（严格模式）")
	}
	return title
}

func (l language) speedTitle(op *result.Operator) string {
	p := op.Performance
	return fmt.Sprintf(l.pick("speed on %s, by %s, %d calls after %d to warm up", "%s 性能，由 %s 测量，取 %d 次调用（另预热 %d 次）"), where(op), p.Profiler, p.Active, p.Warmup)
}
