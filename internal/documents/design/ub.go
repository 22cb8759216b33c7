package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// UBTable is an allocation of the Unified Buffer. A table with a column or a total for each dtype gives several.
type UBTable struct {
	Line int
	// Dtypes is empty where the table does not say which it is for.
	Dtypes []string
	Rows   []UBRow
	// Total is the stated sum. TotalLine is zero where there is none.
	Total     formula.Quantity
	TotalLine int
}

// UBRow is one buffer.
type UBRow struct {
	Name, Purpose string
	Line          int
	// Size is the bytes of one copy, Count the number of copies, and Total the stated product. Any may be absent.
	Size, Count, Total formula.Quantity
	// Optional marks a buffer that may rightly be left out of the sum: it shares memory, or only some dtypes need it.
	Optional bool
	// Elsewhere marks a buffer in L1, L0 or global memory.
	Elsewhere bool
}

// Bytes returns what the buffer takes, or nil if that is not known.
func (r UBRow) Bytes() formula.Polynomial {
	switch {
	case r.Total.Text != "":
		return r.Total.Value
	case r.Count.Text != "":
		return r.Size.Value.Times(r.Count.Value)
	}
	return r.Size.Value
}

// Sum returns what the buffers in UB take together, or nil if that is not known.
func (t UBTable) Sum() formula.Polynomial {
	sum := formula.Number(0)
	for _, row := range t.Rows {
		if !row.Elsewhere {
			sum = sum.Plus(row.Bytes())
		}
	}
	return sum
}

var (
	bufferWords      = []string{"buffer", "缓冲", "缓存", "ub", "queue", "队列"}
	bytesWords       = []string{"字节", "大小", "占用", "容量", "系数", "bytes", "size", "kb", "kib"}
	totalWords       = []string{"总计", "合计", "总和", "共计", "总大小", "总占用", "总量", "total"}
	layoutHeaders    = []string{"区间", "偏移", "地址", "range", "offset", "address", "布局", "layout"}
	contentHeaders   = []string{"名称", "name", "用途", "内容", "tensor", "区域", "region"}
	uncountedHeaders = []string{"%", "占比", "区间", "偏移", "地址", "range", "offset", "address"}
	countHeaders     = []string{"数量", "个数", "份数", "块数", "count", "copies", "qty", "num", "number", "depth"}
	otherMemories    = []string{"l1", "l0", "gm", "a1", "b1", "a2", "b2", "co1"}
	optionalWords    = []string{"时", "复用", "共用", "共享", "重叠", "别名", "原地", "不计", "仅", "可选", "reuse", "alias", "overlap", "shares", "in place", "in-place", "only", "optional"}
)

func (d *Document) readUB() {
	for i, block := range d.Markdown.Blocks {
		if block.Kind == markdown.Tabular && len(d.UB) <= maxItems && isUBTable(block) {
			d.UB = append(d.UB, readUBTable(block, d.labelDtypes(i))...)
		}
	}
}

func isUBTable(block *markdown.Block) bool {
	t, section := block.Table, block.Section
	if len(t.Header) < 2 || len(t.Rows) == 0 {
		return false
	}
	for s := section; s != nil && !s.IsTitle() && !s.Titled("ub"); s = s.Parent {
		if s.Titled("workspace", "l1", "l0", "gm", "l2") {
			return false
		}
	}
	inSection := section.About("ub", "buffer", "缓冲", "片上", "on-chip")
	first := t.Header[0]
	if first == "#" || first == "序号" {
		first = t.Header[1]
	}
	switch {
	case markdown.Mentions(first, "coef", "系数", "buffer_num"):
		return false
	case markdown.Mentions(first, bufferWords...):
		return inSection || t.Column(bytesWords...) >= 0 || t.Column(totalWords...) >= 0
	case !inSection:
		return false
	}
	return t.Column(layoutHeaders...) >= 0 ||
		t.Column(bytesWords...) >= 0 && (slices.ContainsFunc(t.Rows, isTotalRow) || t.Named(contentHeaders...) == 0)
}

func isTotalRow(row markdown.Row) bool {
	label := row.Cell(0)
	if formula.IsBlank(label) {
		label = row.Cell(1)
	}
	// "totalBuf" is a buffer, and "tmp (two in total)" is one too.
	label, _, _ = strings.Cut(strings.ToLower(label), "(")
	for word := range strings.FieldsSeq(strings.Trim(label, ":*")) {
		if word == "total" || !markdown.IsIdentifier(word) && markdown.Mentions(word, totalWords[:len(totalWords)-1]...) {
			return true
		}
	}
	return false
}

// ubColumns says which column holds what; -1 is none.
type ubColumns struct {
	name, size, count, purpose, place int
	totals                            []int
	header                            []string
}

func findUBColumns(t *markdown.Table) ubColumns {
	c := ubColumns{
		header: t.Header, size: -1, count: -1,
		purpose: t.Column("用途", "说明", "purpose", "use", "usage", "note"),
		place:   t.Column("位置", "层级", "location", "position", "memory"),
	}
	if t.Header[0] == "#" || t.Header[0] == "序号" {
		c.name = 1
	}
	var sizes, others []int
	for i := c.name + 1; i < len(t.Header); i++ {
		switch header := t.Header[i]; {
		case i == c.purpose || i == c.place || markdown.Mentions(header, uncountedHeaders...):
		case markdown.Mentions(header, "元素", "element", "elems", "shape", "长度", "length") && !markdown.Mentions(header, "字节", "bytes"):
		case markdown.Mentions(header, countHeaders...):
			c.count = i
		case markdown.Mentions(header, "总", "合计", "小计", "total", "subtotal"):
			c.totals = append(c.totals, i)
		case len(dtypesOfLabel(header)) > 0:
			others = append(others, i)
		case markdown.Mentions(header, bytesWords...):
			sizes = append(sizes, i)
		}
	}
	switch {
	case len(c.totals) == 1 && len(sizes) == 1 && len(others) == 0:
		c.size = sizes[0]
	case len(c.totals) > 0:
	case len(others) > 0:
		c.totals = others
	case len(sizes) == 1 && c.count >= 0:
		c.size = sizes[0]
	default:
		c.totals = sizes
	}
	return c
}

func readUBTable(block *markdown.Block, dtypes []string) []UBTable {
	c := findUBColumns(block.Table)
	if len(c.totals) == 0 {
		return c.tables(block, -1, dtypes)
	}
	var tables []UBTable
	for _, column := range c.totals {
		names := dtypesOfLabel(c.header[column])
		if len(names) == 0 {
			names = dtypes
		}
		tables = append(tables, c.tables(block, column, names)...)
		if len(tables) > maxItems {
			break
		}
	}
	return tables
}

// tables reads one column of totals. Each total row closes a table, unless it stands above all rows.
func (c ubColumns) tables(block *markdown.Block, column int, dtypes []string) []UBTable {
	var tables []UBTable
	open, closed := UBTable{Line: block.Line, Dtypes: dtypes}, false
	for _, row := range block.Table.Rows {
		switch {
		case isTotalRow(row):
			table := open
			table.Total, table.TotalLine = c.statedTotal(row, column), row.Line
			if names := dtypesOfLabel(row.Cell(0)); len(names) > 0 {
				table.Dtypes = names
			} else if closed {
				table.Rows = nil // a second total of the same rows is of something else, such as a margin added
			}
			tables = append(tables, table)
			closed = true
		case markdown.Mentions(row.Cell(c.name), "小计", "subtotal"):
		default:
			if closed {
				open.Rows, closed = nil, false
			}
			if buffer, ok := c.row(row, column); ok {
				open.Rows = append(open.Rows, buffer)
			}
		}
	}
	switch {
	case len(tables) == 0:
		return []UBTable{open}
	case len(tables) == 1 && len(tables[0].Rows) == 0:
		tables[0].Rows = open.Rows
	}
	return tables
}

// quantity reads a cell. A bare number is in the unit that its header names.
func (c ubColumns) quantity(row markdown.Row, column int) formula.Quantity {
	text := row.Cell(column)
	if formula.IsBlank(text) {
		return formula.Quantity{}
	}
	if column < len(c.header) && strings.Trim(text, "0123456789.,~≈<=≤ ") == "" && isInKB(c.header[column]) {
		text += " KB"
	}
	return formula.Parse(text)
}

// isInKB accepts "Size (KB)", but neither "Bytes (KB in brackets)" nor "Size, of 192 KB".
func isInKB(header string) bool {
	words := slices.Collect(markdown.Words(strings.ToLower(header)))
	unit := slices.IndexFunc(words, func(word string) bool { return word == "kb" || word == "kib" })
	return unit >= 0 && (unit == 0 || markdown.IsIdentifier(words[unit-1])) && !markdown.Mentions(header, "字节", "bytes")
}

func (c ubColumns) statedTotal(row markdown.Row, column int) formula.Quantity {
	if column < 0 {
		column = c.size
	}
	if !formula.IsBlank(row.Cell(column)) || len(c.totals) > 1 {
		return c.quantity(row, column)
	}
	// A row that is typed with too few cells has its total further left.
	for i := len(row.Cells) - 1; i > c.name; i-- {
		if i != c.count && !formula.IsBlank(row.Cells[i]) {
			return c.quantity(row, i)
		}
	}
	return formula.Quantity{}
}

func (c ubColumns) row(row markdown.Row, column int) (UBRow, bool) {
	r := UBRow{Name: row.Cell(c.name), Purpose: row.Cell(c.purpose), Line: row.Line, Size: c.quantity(row, c.size), Total: c.quantity(row, column)}
	if r.Size.Text == "" && r.Total.Text == "" {
		return UBRow{}, false
	}
	if c.size >= 0 || len(c.totals) > 1 {
		r.Count = c.quantity(row, c.count)
	}
	// Beside a count, the columns for each dtype give one copy.
	if len(c.totals) > 1 && r.Count.Text != "" {
		r.Size, r.Total = r.Total, formula.Quantity{}
	}
	if c.place >= 0 {
		r.Elsewhere = markdown.Mentions(row.Cell(c.place), otherMemories...)
	} else {
		r.Elsewhere = markdown.Mentions(r.Name, "l1", "l0", "gm")
	}
	_, remark, _ := strings.Cut(r.Name, "(")
	lacksTotal := len(c.totals) == 1 && r.Total.Text == ""
	r.Optional = r.Elsewhere || lacksTotal || len(dtypesOfLabel(remark)) > 0 || saysOptional(strings.Join(row.Cells, " "))
	return r, true
}

// saysOptional reports whether a row speaks of shared memory or has a condition. 时 is "when", but 临时 is "temporary".
func saysOptional(row string) bool {
	return markdown.Mentions(strings.ReplaceAll(row, "临时", ""), optionalWords...)
}
