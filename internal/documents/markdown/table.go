package markdown

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Tables are cut out of goldmark's paragraphs here. Its own extension ends a table at a blank line and
// drops one whose header has a cell too few, and both are common in what people write.

// maxColumns bounds the padding of short rows.
const maxColumns = 64

func opensTable(lines []Snippet) bool {
	return len(lines) > 1 && strings.Contains(lines[0].Text, "|") && isDelimiter(lines[1].Text)
}

func isDelimiter(line string) bool {
	return strings.Contains(line, "|") && strings.ContainsAny(line, "-—") && strings.Trim(line, "|-—: \t") == ""
}

// rows takes the table rows that the lines start with, and returns the other lines.
func (r *reader) rows(lines []Snippet) []Snippet {
	var last *Block
	if len(r.blocks) > 0 {
		last = r.blocks[len(r.blocks)-1]
	}
	switch {
	case opensTable(lines):
		last = &Block{Kind: Tabular, Line: lines[0].Line, Table: &Table{Header: cells(lines[0].Text)}}
		r.blocks, lines = append(r.blocks, last), lines[2:]
	case last == nil:
		return lines
	case last.Kind == Prose && isDelimiter(lines[0].Text) && strings.HasPrefix(last.Text, "|") && !strings.Contains(last.Text, "\n"):
		*last = Block{Kind: Tabular, Line: last.Line, Table: &Table{Header: cells(last.Text)}}
		lines = lines[1:]
	case last.Kind == Tabular && isDelimiter(lines[0].Text) && len(last.Table.Rows) > 0 && r.standsAlone(last.Table.Rows[len(last.Table.Rows)-1].Line):
		// What was taken for one more row is the header of the next table.
		header := last.Table.Rows[len(last.Table.Rows)-1].Line
		last.Table.Rows = last.Table.Rows[:len(last.Table.Rows)-1]
		last = &Block{Kind: Tabular, Line: header, Table: &Table{Header: cells(strings.TrimSpace(withoutComments(Fold(r.written[header-1]))))}}
		r.blocks, lines = append(r.blocks, last), lines[1:]
	case last.Kind != Tabular || !strings.HasPrefix(lines[0].Text, "|"):
		return lines
	}
	for ; len(lines) > 0 && strings.Contains(lines[0].Text, "|"); lines = lines[1:] {
		if !isDelimiter(lines[0].Text) {
			last.Table.add(lines[0].Line, cells(lines[0].Text))
		}
	}
	return lines
}

func (r *reader) standsAlone(line int) bool {
	return line > 1 && strings.TrimSpace(r.written[line-2]) == ""
}

func (t *Table) add(line int, cells []string) {
	if !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
		return
	}
	for len(cells) < min(len(t.Header), maxColumns) {
		cells = append(cells, "")
	}
	t.Rows = append(t.Rows, Row{line, cells})
}

func cells(line string) []string {
	line = strings.ReplaceAll(line, `\|`, "\x00")
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = Plain(strings.ReplaceAll(cell, "\x00", "|"))
	}
	return cells
}

var (
	htmlRow     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<tr\b.*?</tr>`) })
	htmlCell    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<t[dh]\b[^>]*>(.*?)</t[dh]>`) })
	htmlHeading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)^<h([1-6])\b[^>]*>(.*?)</h`) })
	htmlTag     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</?[a-zA-Z][^<>]*>`) })
)

func withoutTags(markup string) string {
	return html.UnescapeString(htmlTag().ReplaceAllString(markup, " "))
}

func (r *reader) html(block Snippet) {
	if match := htmlHeading().FindStringSubmatch(block.Text); match != nil {
		r.heading(Snippet{withoutTags(match[2]), block.Line}, int(match[1][0]-'0'))
		return
	}
	rows := htmlRow().FindAllStringIndex(block.Text, -1)
	if len(rows) == 0 {
		r.blocks = append(r.blocks, &Block{Kind: Prose, Line: block.Line, Text: withoutTags(block.Text)})
		return
	}
	// A blank line inside a table starts another block.
	if len(r.blocks) == 0 || r.blocks[len(r.blocks)-1].Kind != Tabular || strings.Contains(block.Text, "<table") {
		r.blocks = append(r.blocks, &Block{Kind: Tabular, Line: block.Line, Table: &Table{}})
	}
	table, line, offset := r.blocks[len(r.blocks)-1].Table, block.Line, 0
	for _, span := range rows {
		line, offset = line+strings.Count(block.Text[offset:span[0]], "\n"), span[0]
		var cells []string
		for _, match := range htmlCell().FindAllStringSubmatch(block.Text[span[0]:span[1]], -1) {
			cells = append(cells, Plain(strings.Join(strings.Fields(withoutTags(match[1])), " ")))
		}
		if table.Header == nil {
			table.Header = cells
		} else {
			table.add(line, cells)
		}
	}
}
