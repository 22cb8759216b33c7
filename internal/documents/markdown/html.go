package markdown

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"

	"github.com/ascend-opdev/opdev/internal/text/pattern"
)

// maxMergedCells bounds the cells that colspan and rowspan add to a document.
const maxMergedCells = 100_000

// tableEdge finds where a table starts or ends. That bounds the HTML, since what follows is Markdown again.
var tableEdge = pattern.Lazy(`(?i)</?table\b`)

var headingLevels = map[string]int{"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}

// piece is a part of some HTML.
type piece struct {
	offset int
	// text is as it was written, or a space in place of markup.
	text string
	// opens is the tag, if this is one that opens an element.
	opens html.Token
}

func piecesOf(markup string) (pieces []piece) {
	tokens := html.NewTokenizer(bytes.NewReader(withoutLessThan(markup)))
	for offset := 0; tokens.Next() != html.ErrorToken; {
		tokens.NextIsNotRawText()
		end := offset + len(tokens.Raw())
		next := piece{offset: offset, text: " "}
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			next.text = markup[offset:end]
		case html.StartTagToken, html.SelfClosingTagToken:
			next.opens = token
		}
		pieces = append(pieces, next)
		offset = end
	}
	return pieces
}

// withoutLessThan blanks each "<" that no ">" closes. In "0<x<1" a browser sees a tag, but the author does not.
func withoutLessThan(markup string) []byte {
	blanked := []byte(markup)
	for i := range blanked {
		if rest := markup[i+1:]; markup[i] == '<' && !strings.HasPrefix(rest, "!--") {
			if next := strings.IndexAny(rest, "<>"); next < 0 || rest[next] == '<' {
				blanked[i] = ' '
			}
		}
	}
	return blanked
}

func textOf(pieces []piece) string {
	var text strings.Builder
	for _, p := range pieces {
		text.WriteString(p.text)
	}
	return strings.TrimSpace(text.String())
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
		pieces := piecesOf(line.Text)
		bare, level := Snippet{textOf(pieces), line.Line}, 0
		if len(pieces) > 0 {
			level = headingLevels[pieces[0].opens.Data]
		}
		opensTable := strings.EqualFold(tableEdge().FindString(line.Text), "<table")
		if level == 0 && !opensTable && bare.Text != "" {
			text = append(text, bare)
			continue
		}
		r.paragraph(text, 0)
		text = nil
		if opensTable {
			r.htmlTable(line.Line, lines[len(lines)-1].Line)
		} else if level > 0 {
			r.heading(bare, level)
		}
	}
	r.paragraph(text, 0)
}

// htmlTable reads the table that opens on a line, up to its closing tag, else to the last line of its block.
func (r *reader) htmlTable(first, last int) {
	start := r.starts[first-1]
	body := start + tableEdge().FindIndex(r.folded[start:])[1]
	if next := tableEdge().FindIndex(r.folded[body:]); next != nil && r.folded[body+next[0]+1] == '/' {
		last = r.lineAt(body + next[0])
	}
	end := len(r.folded)
	if last < len(r.starts) {
		end = r.starts[last]
	}
	r.done = last

	var rows []Row
	above := map[int]spanned{}
	pieces := piecesOf(string(r.folded[start:end]))
	startsPart := func(p piece) bool { return p.opens.Data == "tr" || p.opens.Data == "td" || p.opens.Data == "th" }
	for i, p := range pieces {
		if p.opens.Data == "tr" {
			rows = append(rows, Row{Line: r.lineAt(start + p.offset)})
		} else if startsPart(p) && len(rows) > 0 {
			content := pieces[i+1:]
			if next := slices.IndexFunc(content, startsPart); next >= 0 {
				content = content[:next]
			}
			r.addCell(rows, above, Plain(strings.Join(strings.Fields(textOf(content)), " ")), p.opens.Attr)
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
func (r *reader) addCell(rows []Row, above map[int]spanned, text string, attributes []html.Attribute) {
	width, height := span(attributes, "colspan"), span(attributes, "rowspan")
	r.mergedCells += width*height - 1
	if r.mergedCells > maxMergedCells {
		return
	}
	row := &rows[len(rows)-1]
	for above[len(row.Cells)].lastRow >= len(rows) {
		row.Cells = append(row.Cells, above[len(row.Cells)].text)
	}
	for range width {
		above[len(row.Cells)] = spanned{text, len(rows) + height - 1}
		row.Cells = append(row.Cells, text)
		text = ""
	}
}

// span returns a cell's colspan or rowspan. Curly quotes and units around the number are passed over.
func span(attributes []html.Attribute, key string) int {
	for _, attribute := range attributes {
		if attribute.Key == key {
			count, _ := strconv.Atoi(strings.TrimFunc(attribute.Val, func(r rune) bool { return !unicode.IsDigit(r) }))
			return min(max(count, 1), 2*maxMergedCells) // past the limit, and small enough to multiply
		}
	}
	return 1
}
