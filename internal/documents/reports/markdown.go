package reports

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/dtype"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// ParseMarkdown reads a report of either kind.
func ParseMarkdown(text string) (*Report, error) {
	source, err := markdown.Parse(text)
	if err != nil {
		return nil, err
	}
	r := &Report{Markdown: source, Digest: digestIn(text)}
	timed := map[string]bool{}
	for _, block := range source.Blocks {
		if block.Kind == markdown.Heading || block.Section.About("历史", "修复前", "history") {
			continue
		}
		if block.Kind == markdown.Tabular {
			r.readTable(block, timed)
		}
		if !block.Section.About("before") {
			r.readSummary(block)
		}
	}
	return r, nil
}

var baselineWords = []string{"标杆", "基线", "基准", "原生", "加速比", "baseline", "native", "speedup", "speed-up", "speed up", "reference", "torch", "aclnn"}

// readTable counts a timed case once, since further tables break the same cases down.
func (r *Report) readTable(block *markdown.Block, timed map[string]bool) {
	t := block.Table
	var (
		shape    = t.Column("shape", "形状")
		dtypes   = slices.IndexFunc(t.Header, isDtypeHeader)
		verdicts = verdictColumn(t)
		bad      = t.Named("badcount")
		id       = t.Named("case", "#", "用例", "id", "caseid", "序号", "编号", "name", "描述", "description")
		output   = t.Named("输出", "output")
		times    = t.Column("us", "µs", "μs", "ms", "耗时", "时间", "duration", "time", "latency")
	)
	if times >= 0 && (t.Column(baselineWords...) >= 0 || t.Named("ratio", "比值") >= 0) {
		r.HasBaseline = true
	}
	if id < 0 && shape < 0 && (dtypes < 0 || verdicts < 0) || t.Named("用例数", "cases", "total") >= 0 {
		return
	}
	measured := false
	for _, header := range t.Header {
		measured = r.noteMetric(header) || measured
	}
	if !measured && verdicts < 0 && times < 0 {
		return
	}
	seen, isTimed := map[string]bool{}, times >= 0 && !measured
	if isTimed {
		seen = timed
	}
	isBreakdown := isTimed && dtypes < 0 && len(timed) > 0
	for _, row := range t.Rows {
		if markdown.Mentions(row.Cell(0), "平均", "总计", "合计", "average", "total") && len(shapesIn(row.Cell(shape))) == 0 {
			continue
		}
		outcome := verdictIn(t, row, verdicts)
		if wrong, _ := leadingCount(row.Cell(bad)); verdicts < 0 && wrong > 0 {
			outcome = failed
		}
		if outcome == skipped {
			continue
		}
		r.Rows = append(r.Rows, Row{
			Line: row.Line, Shapes: shapesIn(row.Cell(shape)), Dtypes: dtype.In(row.Cell(dtypes)),
			Failed:   outcome == failed,
			Boundary: block.Section.About("边界", "boundary") || slices.ContainsFunc(row.Cells, isBoundary),
		})
		key := row.Cell(id) + "|" + row.Cell(shape) + "|" + row.Cell(dtypes)
		switch {
		case isBreakdown:
			continue
		case isTimed:
		case output < 0:
			key = strconv.Itoa(row.Line)
		case row.Cell(id) == "" && row.Cell(shape) == "": // a further output of the case above
			continue
		}
		if !seen[key] {
			seen[key] = true
			r.cases++
		}
	}
}

// isDtypeHeader leaves out the dtype of an output, which need not be that of the case.
func isDtypeHeader(header string) bool {
	return markdown.Mentions(header, "dtype", "数据类型", "data type") && !markdown.Mentions(header, "输出", "output", "out", "index", "索引")
}

// Conclusions returns how many points the analysis makes, and the line of its heading.
func (r *Report) Conclusions() (count, line int) {
	words := []string{"分析", "结论", "发现", "总结", "analysis", "conclusion", "finding", "observation"}
	for _, block := range r.Markdown.Blocks {
		if !block.Section.About(words...) {
			continue
		}
		if line == 0 {
			line = block.Line
		}
		switch {
		case block.Kind != markdown.Prose || !block.Filled() || strings.Contains(block.Text, markdown.Gap):
		case block.Item > 0:
			count++
		default:
			for range markdown.Clauses(strings.ReplaceAll(block.Text, ".\n", "。")) {
				count++
			}
		}
	}
	return count, line
}

// Says returns the first line that has one of the words, or zero.
func (r *Report) Says(words ...string) int {
	for _, block := range r.Markdown.Blocks {
		if block.Kind == markdown.Tabular && block.Table.Column(words...) >= 0 {
			return block.Line
		}
		for number, line := range block.Lines() {
			if markdown.Mentions(line, words...) {
				return number
			}
		}
	}
	return 0
}
