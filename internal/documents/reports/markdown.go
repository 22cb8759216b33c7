package reports

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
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
		if isHistory(block) {
			continue
		}
		if block.Kind == markdown.Tabular {
			r.readTable(block, timed)
		}
		if block.Section.About("before") {
			continue
		}
		r.readStatus(block)
		if block.Kind != markdown.Heading {
			r.readSummary(block)
		}
	}
	return r, nil
}

func isHistory(block *markdown.Block) bool {
	return block.Section.About("历史", "修复前", "history")
}

var timeWords = []string{"us", "µs", "μs", "ms", "耗时", "时间", "duration", "time", "latency"}

var baselineWords = []string{"标杆", "基线", "基准", "原生", "加速比", "baseline", "native", "speedup", "speed-up", "speed up", "reference", "torch", "aclnn"}

// resultColumns says which column of a table holds what; -1 is none.
type resultColumns struct{ id, shape, dtype, output, verdict, wrong, time, speedup int }

var idHeaders = []string{"case", "#", "用例", "id", "caseid", "序号", "编号", "name", "描述", "description"}

func findResultColumns(t *markdown.Table) resultColumns {
	return resultColumns{
		id:      t.Named(idHeaders...),
		shape:   t.Column("shape", "形状"),
		dtype:   slices.IndexFunc(t.Header, isDtypeHeader),
		output:  t.Named("输出", "output"),
		verdict: verdictColumn(t),
		wrong:   t.Named("badcount"),
		time:    t.Column(timeWords...),
		speedup: t.Column("加速比", "speedup", "speed-up", "speed up"),
	}
}

// readTable counts a timed case once, since further tables break the same cases down.
func (r *Report) readTable(block *markdown.Block, timed map[string]bool) {
	t, c := block.Table, findResultColumns(block.Table)
	if c.time >= 0 && (t.Column(baselineWords...) >= 0 || t.Named("ratio", "比值") >= 0) {
		r.HasBaseline = true
	}
	namesCases := c.id >= 0 || c.shape >= 0 || c.dtype >= 0 && c.verdict >= 0
	if !namesCases || t.Named("用例数", "cases", "total") >= 0 {
		return
	}
	measured := false
	for _, header := range t.Header {
		measured = r.noteMetric(header) || measured
	}
	if !measured && c.verdict < 0 && c.time < 0 {
		return
	}
	seen, isTimed := map[string]bool{}, c.time >= 0 && !measured
	if isTimed {
		seen = timed
	}
	isBreakdown := isTimed && c.dtype < 0 && len(timed) > 0
	for _, cells := range t.Rows {
		row := c.row(block, cells)
		if len(row.Shapes) == 0 && markdown.Mentions(cells.Cell(0), "平均", "总计", "合计", "average", "total") {
			continue
		}
		if !c.ran(t, cells) {
			r.unrun++
			continue
		}
		row.Speedup, _ = strconv.ParseFloat(plainNumber().FindString(cells.Cell(c.speedup)), 64) // else it gives none
		r.Rows = append(r.Rows, row)
		if key := c.caseKey(cells, isTimed); key != "" && !isBreakdown && !seen[key] {
			seen[key] = true
			r.cases++
		}
	}
}

// ran reports whether a row has a verdict or a measurement.
func (c resultColumns) ran(t *markdown.Table, cells markdown.Row) bool {
	if outcome := verdictIn(t, cells, c.verdict); outcome != unknown {
		return outcome != skipped
	}
	return saysSomething(cells.Cell(c.verdict)) || hasError(t, cells) || hasTime(t, cells)
}

func hasError(t *markdown.Table, cells markdown.Row) bool {
	for i, header := range t.Header {
		if isMetric(header) && saysSomething(cells.Cell(i)) {
			return true
		}
	}
	return false
}

func hasTime(t *markdown.Table, cells markdown.Row) bool {
	for i, header := range t.Header {
		if markdown.Mentions(header, timeWords...) && strings.ContainsAny(cells.Cell(i), "123456789") {
			return true
		}
	}
	return false
}

func (c resultColumns) row(block *markdown.Block, cells markdown.Row) Row {
	outcome := verdictIn(block.Table, cells, c.verdict)
	wrong, _ := leadingCount(cells.Cell(c.wrong))
	return Row{
		Line: cells.Line, Shapes: shapesIn(cells.Cell(c.shape)), Dtypes: dtypetext.In(cells.Cell(c.dtype)),
		Failed:   outcome == failed || c.verdict < 0 && wrong > 0,
		Boundary: block.Section.About("边界", "boundary") || slices.ContainsFunc(cells.Cells, isBoundary),
	}
}

// caseKey is the same for the rows of one case, and empty for a further output of the case above.
func (c resultColumns) caseKey(cells markdown.Row, isTimed bool) string {
	switch {
	case isTimed:
	case c.output < 0:
		return strconv.Itoa(cells.Line)
	case cells.Cell(c.id) == "" && cells.Cell(c.shape) == "":
		return ""
	}
	return cells.Cell(c.id) + "|" + cells.Cell(c.shape) + "|" + cells.Cell(c.dtype)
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
		line = cmp.Or(line, block.Line)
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
