package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Tables are cut out of goldmark's paragraphs here. Its own extension ends a table at a blank line and
// drops one whose header has a cell too few, and both are common in what people write.

func opensTable(lines []Snippet) bool {
	return hasHeader(lines) || isPasted(lines) || len(lines) > 1 && isFramed(lines[0].Text) && isFramed(lines[1].Text)
}

func hasHeader(lines []Snippet) bool {
	return len(lines) > 1 && strings.Contains(lines[0].Text, "|") && isDelimiter(lines[1].Text)
}

func isDelimiter(line string) bool {
	return strings.Contains(line, "|") && strings.ContainsAny(line, "-—") && strings.Trim(line, "|-—: \t") == ""
}

// isFramed reports whether a line is a row even without a delimiter under the header.
func isFramed(line string) bool {
	return strings.HasPrefix(line, "|") && strings.HasSuffix(line, "|") && strings.Count(line, "|") > 2
}

// isPasted reports whether the lines start with cells from a spreadsheet, which tabs divide. A word processor puts one after a bullet.
func isPasted(lines []Snippet) bool {
	first, _, tabbed := strings.Cut(lines[0].Text, "\t")
	return tabbed && len(lines) > 1 && strings.Contains(lines[1].Text, "\t") && !strings.Contains(first, "|") && strings.ContainsFunc(first, unicode.IsLetter)
}

// tableForm is how a table is typed.
type tableForm int

const (
	delimited tableForm = iota
	undelimited
	pasted
)

// table reads the rows that the lines start with, and returns how many lines they take.
func (r *reader) table(lines []Snippet) int {
	previous := &Block{}
	if len(r.blocks) > 0 {
		previous = r.blocks[len(r.blocks)-1]
	}
	first, taken := lines[0], 1
	switch {
	case hasHeader(lines):
		r.openTable(first, delimited)
	case isDelimiter(first.Text) && previous.Kind == Prose && strings.HasPrefix(previous.Text, "|") && !strings.Contains(previous.Text, "\n"):
		// A blank line stands between the header and its delimiter.
		r.blocks = r.blocks[:len(r.blocks)-1]
		r.openTable(Snippet{Fold(previous.Written), previous.Line}, delimited)
	case isDelimiter(first.Text) && r.lastRowStandsAlone(previous):
		// What was taken for one more row is the header of the next table.
		rows := previous.Table.Rows
		previous.Table.Rows = rows[:len(rows)-1]
		r.addTable(rows[len(rows)-1].Line, rows[len(rows)-1].Cells)
	case previous.Kind == Tabular && r.continues(previous.Table, lines):
		taken = 0
	case isPasted(lines):
		r.openTable(first, pasted)
	case opensTable(lines):
		r.openTable(first, undelimited)
	default:
		return 0
	}
	table := r.blocks[len(r.blocks)-1].Table
	for ; taken < len(lines) && strings.Contains(lines[taken].Text, r.divider()); taken++ {
		if !isDelimiter(lines[taken].Text) {
			table.add(lines[taken].Line, r.cells(lines[taken]))
		}
	}
	return taken
}

// continues reports whether the lines are more rows of the table above them, after a blank line or an empty row.
func (r *reader) continues(table *Table, lines []Snippet) bool {
	switch first := lines[0]; r.form {
	case delimited:
		return strings.HasPrefix(first.Text, "|") && !hasHeader(lines[1:])
	case pasted:
		return strings.Contains(first.Text, "\t") && (len(table.Rows) == 0 || strings.Contains(r.written[first.Line-2], "\t"))
	}
	return false
}

func (r *reader) divider() string {
	if r.form == pasted {
		return "\t"
	}
	return "|"
}

func (r *reader) openTable(header Snippet, form tableForm) {
	r.form = form
	r.addTable(header.Line, r.cells(header))
}

func (r *reader) addTable(line int, header []string) {
	r.blocks = append(r.blocks, &Block{Kind: Tabular, Line: line, Table: &Table{Header: header}})
}

func (r *reader) lastRowStandsAlone(block *Block) bool {
	if block.Kind != Tabular || len(block.Table.Rows) == 0 {
		return false
	}
	line := block.Table.Rows[len(block.Table.Rows)-1].Line
	return line > 1 && strings.TrimSpace(r.written[line-2]) == ""
}

func (t *Table) add(line int, cells []string) {
	if slices.ContainsFunc(cells, hasText) {
		t.Rows = append(t.Rows, Row{line, cells})
	}
}

func hasText(cell string) bool { return cell != "" }

func (r *reader) cells(line Snippet) []string {
	const escapedPipe = "\x00"
	row := strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(line.Text, `\|`, escapedPipe), "|"), "|")
	if r.form == pasted { // only the line as it is written has the tabs of empty cells on the left
		row = withoutComments(Fold(r.written[line.Line-1]))
	}
	cells := strings.Split(row, r.divider())
	return xslices.Map(cells, func(cell string) string { return Plain(strings.ReplaceAll(cell, escapedPipe, "|")) })
}

// tidyTables undoes the layout of a spreadsheet. The title of a table becomes a bold line above it.
func (r *reader) tidyTables() {
	var blocks []*Block
	for _, block := range r.blocks {
		if block.Kind == Tabular {
			block.Table.dropMargin()
			if title, line := block.Table.dropTitleRow(); line > 0 {
				if title != "" {
					blocks = append(blocks, &Block{Kind: Prose, Line: block.Line, Text: "**" + title + "**", Written: title})
				}
				block.Line = line
			}
		}
		blocks = append(blocks, block)
	}
	r.blocks = blocks
}

// dropMargin removes the empty columns on the left.
func (t *Table) dropMargin() {
	margin := len(t.Header) - 1
	if first := slices.IndexFunc(t.Header, hasText); first >= 0 {
		margin = first
	}
	for _, row := range t.Rows {
		margin = min(margin, slices.IndexFunc(row.Cells, hasText))
	}
	t.Header = t.Header[margin:]
	for i := range t.Rows {
		t.Rows[i].Cells = t.Rows[i].Cells[margin:]
	}
}

// dropTitleRow makes the first row the header, where the header has at most a title and that row names every column.
// It returns the title and the new header's line, or zero. Two columns are a list of values, unless their first row has the usual names of columns.
func (t *Table) dropTitleRow() (title string, line int) {
	if len(t.Rows) < 2 || slices.ContainsFunc(t.Header[1:], hasText) {
		return "", 0
	}
	names := t.Rows[0]
	isValue := func(cell string) bool { return !strings.ContainsFunc(cell, unicode.IsLetter) }
	if len(names.Cells) < 2 || slices.ContainsFunc(names.Cells[1:], isValue) || len(names.Cells) == 2 && !isColumnName(names.Cells[1]) {
		return "", 0
	}
	title = t.Header[0]
	t.Header, t.Rows = names.Cells, t.Rows[1:]
	return title, names.Line
}

var columnNames = []string{
	"说明", "描述", "含义", "内容", "值", "取值", "数值", "结果", "类型", "数据类型", "大小", "字节数", "数量", "形状", "约束", "耗时", "备注", "用途",
	"description", "meaning", "content", "value", "result", "status", "type", "dtype", "size", "bytes", "count", "shape", "constraint", "time", "note", "notes", "purpose",
}

// isColumnName leaves out a unit in brackets.
func isColumnName(cell string) bool {
	name, _, _ := strings.Cut(Fold(cell), "(")
	return slices.Contains(columnNames, Squeeze(name))
}
