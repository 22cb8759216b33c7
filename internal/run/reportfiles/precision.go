package reportfiles

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

func (r report) precisionMarkdown() []byte {
	precision := r.outcome.Precision
	p := r.newPage("precision report", "精度验证报告")

	p.heading("Summary", "总览")
	p.paragraph(p.verdict(precision.Stage))
	p.table([]string{p.pick("Total cases", "总用例数"), p.pick("Passed", "通过数"), p.pick("Failed", "失败数"), p.pick("Pass rate", "通过率")}, [][]string{{
		strconv.Itoa(precision.Total), strconv.Itoa(precision.Passed), strconv.Itoa(precision.Total - precision.Passed),
		fmt.Sprintf("%.1f%%", float64(1000*precision.Passed/max(precision.Total, 1))/10),
	}})
	formula := p.pick("The relative error is that of opdev's default mode, which judges values near zero against the size of the whole output.",
		"相对误差按 opdev 的 default 模式计算：接近零的值以整个输出的量级为基准。")
	if precision.Mode == "strict" {
		formula = p.pick("The relative error is that of the published standard.", "相对误差按公开的精度标准计算（strict 模式）。")
	}
	p.paragraph(p.pick("MeanRelErr (MERE) and MaxRelErr (MARE) decide. ", "以 MeanRelErr（MERE）和 MaxRelErr（MARE）判定。") + formula)

	for _, boundary := range []bool{false, true} {
		cases := slices.DeleteFunc(slices.Clone(precision.Cases), func(c result.Case) bool { return c.Boundary != boundary })
		switch {
		case len(cases) == 0:
			continue
		case boundary:
			p.heading("Boundary values", "边界值用例")
		default:
			p.heading("Shapes", "形状用例")
		}
		p.caseTable(cases)
	}

	p.heading("Findings", "关键发现")
	p.list(slices.Concat(p.byDType(precision.Cases), failures(precision.Cases), precision.Warnings))
	return p.Bytes()
}

// caseTable has a row for each output of each case.
func (p *page) caseTable(cases []result.Case) {
	var rows [][]string
	for _, c := range cases {
		start := []string{c.ID, cmp.Or(c.Description, c.Category), message.Shape(c.Shape), c.DType}
		verdict := "FAIL"
		if c.Uncounted != "" {
			verdict = "SKIPPED (" + string(c.Uncounted) + ")"
		} else if c.Status == result.Pass {
			verdict = "PASS"
		}
		if len(c.Outputs) == 0 {
			rows = append(rows, slices.Concat(start, make([]string, 6), []string{verdict}))
		}
		for _, out := range c.Outputs {
			rows = append(rows, slices.Concat(start, []string{
				out.Name, figure(out.MaxAbsErr), figure(out.MeanAbsErr), figure(out.MaxRelErr), figure(out.MeanRelErr),
				fmt.Sprintf("%.8f", out.CosineSim), verdict,
			}))
		}
	}
	p.table([]string{
		p.pick("Case", "用例"), p.pick("Description", "描述"), "Shape", "Dtype", p.pick("Output", "输出"),
		"MaxAbsErr", "MeanAbsErr", "MaxRelErr", "MeanRelErr", "CosineSim", p.pick("Result", "结果"),
	}, rows)
}

func figure(value float64) string { return fmt.Sprintf("%.3e", value) }

// byDType gives each dtype's count, and its case with the largest relative error.
func (p *page) byDType(cases []result.Case) []string {
	type group struct {
		total, passed int
		worst         result.Output
		worstID       string
	}
	var dtypes []string
	groups := map[string]*group{}
	for _, c := range cases {
		if c.Uncounted != "" {
			continue
		}
		if groups[c.DType] == nil {
			groups[c.DType], dtypes = &group{}, append(dtypes, c.DType)
		}
		g := groups[c.DType]
		if g.total++; c.Status == result.Pass {
			g.passed++
		}
		for _, out := range c.Outputs {
			if out.MaxRelErr > g.worst.MaxRelErr && out.MARELimit > 0 {
				g.worst, g.worstID = out, c.ID
			}
		}
	}
	var lines []string
	for _, dtype := range dtypes {
		g := groups[dtype]
		line := fmt.Sprintf(p.pick("%s: %d of %d cases pass", "%s：%d/%d 个用例通过"), dtype, g.passed, g.total)
		if g.worstID != "" {
			line += fmt.Sprintf(p.pick("; the largest MARE is %s in %s, where the limit is %s", "；最大 MARE 为 %s（%s），上限为 %s"),
				figure(g.worst.MaxRelErr), g.worstID, figure(g.worst.MARELimit))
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
