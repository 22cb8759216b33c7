package reporters

import (
	"fmt"
	"strings"

	"github.com/ascend-opdev/opdev/result"
)

// where names the device of a row. The CPU device only borrows a chip's sizes, so its rows name no chip.
func where(op *result.Operator) string {
	if op.Device == result.CPU {
		return "CPU"
	}
	return strings.TrimSpace(strings.ToUpper(op.Device) + " " + op.Chip)
}

func (l language) summaryTable(operators []*result.Operator) table {
	t := table{header: []string{
		l.Pick("Operator", "算子"), l.Pick("Device", "设备"), l.Pick("Change", "变更"), l.Pick("Phases", "阶段"), l.Pick("Checks", "静态检查"),
		l.Pick("Build", "编译"), l.Pick("Tests", "自带测试"), l.Pick("Precision", "精度"), l.Pick("Speed", "性能"),
	}}
	for _, op := range operators {
		change := l.change(op.Change)
		if op.Via != "" {
			change += l.Pick(" by ", "：") + op.Via
		}
		if op.Legacy {
			change += l.Pick(", legacy", "（存量）")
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
			skipped = append(skipped, l.term(phase.Name))
		default:
			open = append(open, l.term(phase.Name))
		}
	}
	text := fmt.Sprintf("%d/%d", done, len(phases))
	if len(open) > 0 {
		text += l.Pick(", next: ", "，下一步：") + open[0]
	}
	if len(skipped) > 0 {
		text += l.Pick(", skipped: ", "，已跳过：") + l.list(skipped)
	}
	return plain(text)
}

func (l language) stageCell(stage result.Stage) cell {
	if stage.Status == result.Skipped && stage.Excuse == result.NotApplicable {
		return plain(l.Pick("n/a", "不适用"))
	}
	return cell{text: l.status(stage.Status), status: stage.Status}
}

func (l language) precisionCell(precision result.Precision) cell {
	c := l.stageCell(precision.Stage)
	if wrong := precision.Total - precision.Passed; precision.Status == result.Fail && wrong > 0 {
		c.text = l.Say("%d of %d fail", "%d/%d 失败", wrong, precision.Total)
	} else if precision.Total > 0 {
		c.text += fmt.Sprintf(" %d/%d", precision.Passed, precision.Total)
	}
	return c
}

func (l language) speedCell(op *result.Operator) cell {
	speed := op.Performance
	if op.Device == result.CPU && speed.Status == result.Skipped {
		return plain(l.Pick("not measured", "未测量"))
	}
	c := l.stageCell(speed.Stage)
	if speed.Speedup > 0 {
		c.text += l.Say(", %.2f× native", "，加速比 %.2f×", speed.Speedup)
	}
	if speed.Trend != "" {
		c.text += l.Pick(", against base: ", "，对比基线：") + l.trend(speed.Trend)
	}
	return c
}
