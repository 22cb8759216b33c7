package reportfiles

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

func (r report) precisionMarkdown() string {
	precision := r.outcome.Precision
	p := r.newPage("precision report", "精度验证报告")

	p.Heading(2, p.Pick("Summary", "总览"))
	p.Add(p.verdict(precision.Stage))
	p.Table(p.Pick("Total cases | Passed | Failed | Pass rate", "总用例数 | 通过数 | 失败数 | 通过率"), [][]string{{
		strconv.Itoa(precision.Total), strconv.Itoa(precision.Passed), strconv.Itoa(precision.Total - precision.Passed),
		fmt.Sprintf("%.1f%%", float64(1000*precision.Passed/max(precision.Total, 1))/10),
	}})
	formula := p.Pick("The relative error is that of opdev's default mode, which judges values near zero against the size of the whole output.",
		"相对误差按 opdev 的 default 模式计算：接近零的值以整个输出的量级为基准。")
	if precision.Mode == "strict" {
		formula = p.Pick("The relative error is that of the published standard.", "相对误差按公开的精度标准计算（strict 模式）。")
	}
	p.Add(p.Pick("MeanRelErr (MERE) and MaxRelErr (MARE) decide. ", "以 MeanRelErr（MERE）和 MaxRelErr（MARE）判定。") + formula)

	for _, boundary := range []bool{false, true} {
		cases := slices.DeleteFunc(slices.Clone(precision.Cases), func(c result.Case) bool { return c.Boundary != boundary })
		switch {
		case len(cases) == 0:
			continue
		case boundary:
			p.Heading(2, p.Pick("Boundary values", "边界值用例"))
		default:
			p.Heading(2, p.Pick("Shapes", "形状用例"))
		}
		p.caseTable(cases)
	}

	p.Heading(2, p.Pick("Findings", "关键发现"))
	p.List("", xslices.Map(slices.Concat(p.byDType(precision.Cases), failures(precision.Cases), precision.Warnings), mdtext.Text))
	return p.String()
}

// caseTable has a row for each output of each case.
func (p *page) caseTable(cases []result.Case) {
	var rows [][]string
	for _, c := range cases {
		start := xslices.Map([]string{c.ID, cmp.Or(c.Description, c.Category), message.Shape(c.Shape), c.DType}, cell)
		verdict := "FAIL"
		if c.Uncounted != "" {
			verdict = "SKIPPED (" + cell(string(c.Uncounted)) + ")"
		} else if c.Status == result.Pass {
			verdict = "PASS"
		}
		if len(c.Outputs) == 0 {
			rows = append(rows, slices.Concat(start, make([]string, 6), []string{verdict}))
		}
		for _, out := range c.Outputs {
			rows = append(rows, slices.Concat(start, []string{
				cell(out.Name), figure(out.MaxAbsErr), figure(out.MeanAbsErr), figure(out.MaxRelErr), figure(out.MeanRelErr),
				fmt.Sprintf("%.8f", out.CosineSim), verdict,
			}))
		}
	}
	const metrics = " | MaxAbsErr | MeanAbsErr | MaxRelErr | MeanRelErr | CosineSim | "
	p.Table(p.Pick("Case | Description | Shape | Dtype | Output"+metrics+"Result", "用例 | 描述 | Shape | Dtype | 输出"+metrics+"结果"), rows)
}

func figure(value float64) string { return fmt.Sprintf("%.3e", value) }

// byDType gives each dtype's count, and its case with the largest relative error.
func (p *page) byDType(cases []result.Case) []string {
	var lines []string
	counted := xslices.Filter(cases, func(c result.Case) bool { return c.Uncounted == "" })
	for _, group := range xslices.GroupBy(counted, func(c result.Case) string { return c.DType }) {
		passed, worst, worstID := 0, result.Output{}, ""
		for _, c := range group {
			if c.Status == result.Pass {
				passed++
			}
			for _, out := range c.Outputs {
				if out.MaxRelErr > worst.MaxRelErr && out.MARELimit > 0 {
					worst, worstID = out, c.ID
				}
			}
		}
		line := p.Say("%s: %d of %d cases pass", "%s：%d/%d 个用例通过", group[0].DType, passed, len(group))
		if worstID != "" {
			line += p.Say("; the largest MARE is %s in %s, where the limit is %s", "；最大 MARE 为 %s（%s），上限为 %s",
				figure(worst.MaxRelErr), worstID, figure(worst.MARELimit))
		}
		lines = append(lines, line)
	}
	return lines
}

func failures(cases []result.Case) []string {
	var lines []string
	for _, c := range cases {
		if c.Status != result.Pass {
			lines = append(lines, strings.TrimSpace(c.ID+": "+c.Reason))
		}
	}
	return lines
}
