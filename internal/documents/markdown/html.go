package markdown

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
)

// maxMergedCells bounds the cells that colspan and rowspan add to a document.
const maxMergedCells = 100_000

type htmlPatterns struct{ heading, table, cell, span, tag *regexp.Regexp }

var htmlForms = sync.OnceValue(func() htmlPatterns {
	return htmlPatterns{
		heading: regexp.MustCompile(`(?i)^<h([1-6])\b`),
		table:   regexp.MustCompile(`(?i)</?table\b`),
		cell:    regexp.MustCompile(`(?i)<(t[rdh])\b([^<>]*)>`),
		span:    regexp.MustCompile(`(?i)(col|row)span\W*(\d{1,6})`),
		tag:     regexp.MustCompile(`</?[a-zA-Z][^<>]*>`),
	}
})

func withoutTags(markup string) string {
	return strings.TrimSpace(htmlForms().tag.ReplaceAllString(markup, " "))
}

// htmlBlock reads the headings and tables of a block of HTML, and the rest as if it had no tags.
func (r *reader) htmlBlock(node *ast.HTMLBlock, lines []Snippet) {
	if node.HTMLBlockType == ast.HTMLBlockType2 { // a comment
		if !node.HasClosure() && r.swallowsTheRest(lines) {
			r.unclosed = cmp.Or(r.unclosed, lines[0].Line)
		}
		return
	}
	var text []Snippet
	for _, line := range lines {
		if line.Line <= r.done {
			continue
		}
		bare := Snippet{withoutTags(line.Text), line.Line}
		heading := htmlForms().heading.FindStringSubmatch(line.Text)
		opensTable := strings.EqualFold(htmlForms().table.FindString(line.Text), "<table")
		if heading == nil && !opensTable && bare.Text != "" {
			text = append(text, bare)
			continue
		}
		r.paragraph(text, 0)
		text = nil
		if opensTable {
			r.htmlTable(line.Line, lines[len(lines)-1].Line)
		} else if heading != nil {
			r.heading(bare, int(heading[1][0]-'0'))
		}
	}
	r.paragraph(text, 0)
}

// htmlTable reads the table that opens on a line, up to its closing tag, else to the last line of its block.
func (r *reader) htmlTable(first, last int) {
	start := r.starts[first-1]
	body := start + htmlForms().table.FindIndex(r.folded[start:])[1]
	if next := htmlForms().table.FindIndex(r.folded[body:]); next != nil && r.folded[body+next[0]+1] == '/' {
		last = r.lineAt(body + next[0])
	}
	end := len(r.folded)
	if last < len(r.starts) {
		end = r.starts[last]
	}
	r.done = last

	markup := string(r.folded[start:end])
	var rows []Row
	above := map[int]spanned{}
	tags := htmlForms().cell.FindAllStringSubmatchIndex(markup, -1)
	for i, tag := range tags {
		if strings.EqualFold(markup[tag[2]:tag[3]], "tr") {
			rows = append(rows, Row{Line: r.lineAt(start + tag[0])})
			continue
		}
		content := markup[tag[1]:]
		if i+1 < len(tags) {
			content = markup[tag[1]:tags[i+1][0]]
		}
		if len(rows) > 0 {
			r.addCell(rows, above, Plain(strings.Join(strings.Fields(withoutTags(content)), " ")), markup[tag[4]:tag[5]])
		}
	}
	if len(rows) > 0 && len(rows[0].Cells) > 0 {
		r.addTable(first, rows[0].Cells)
		for _, row := range rows[1:] {
			r.blocks[len(r.blocks)-1].Table.add(row.Line, row.Cells)
		}
	}
}

// spanned is a cell that reaches down to a row.
type spanned struct {
	text    string
	lastRow int
}

// addCell adds a cell to the last row. A cell that spans rows is repeated in each, and one that spans columns is followed by empty ones.
func (r *reader) addCell(rows []Row, above map[int]spanned, text, attributes string) {
	spans := map[string]int{"col": 1, "row": 1}
	for _, match := range htmlForms().span.FindAllStringSubmatch(attributes, -1) {
		count, _ := strconv.Atoi(match[2])
		spans[strings.ToLower(match[1])] = max(count, 1)
	}
	if r.mergedCells += spans["col"]*spans["row"] - 1; r.mergedCells > maxMergedCells {
		return
	}
	row := &rows[len(rows)-1]
	for above[len(row.Cells)].lastRow >= len(rows) {
		row.Cells = append(row.Cells, above[len(row.Cells)].text)
	}
	for range spans["col"] {
		above[len(row.Cells)] = spanned{text, len(rows) + spans["row"] - 1}
		row.Cells = append(row.Cells, text)
		text = ""
	}
}
