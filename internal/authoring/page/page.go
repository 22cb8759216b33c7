// Package page builds the generators' Markdown, in Chinese or English.
package page

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
)

// Page is a Markdown file in the making. Its methods take Markdown; mdtext turns anything else into that.
type Page struct {
	// Path is where it will be, from the top of the repository. Links start there.
	Path string
	// Language is "zh" or "en".
	Language string
	blocks   []string
}

// Pick returns the text that is in the page's language.
func (p *Page) Pick(english, chinese string) string {
	if p.Language == "zh" {
		return chinese
	}
	return english
}

// Say formats the sentence that is in the page's language.
func (p *Page) Say(english, chinese string, args ...any) string {
	return fmt.Sprintf(p.Pick(english, chinese), args...)
}

// Inference labels what the sources suggest and do not state.
func (p *Page) Inference(english, chinese string, args ...any) string {
	return p.Say("**Inference:** ", "**推断**：") + p.Say(english, chinese, args...)
}

// Unknown labels what the sources do not settle.
func (p *Page) Unknown(english, chinese string, args ...any) string {
	return p.Say("**Unknown:** ", "**未知**：") + p.Say(english, chinese, args...)
}

// Add appends a block, unless it is empty.
func (p *Page) Add(block string) {
	if block = strings.Trim(block, "\n"); block != "" {
		p.blocks = append(p.blocks, block)
	}
}

// Heading appends a heading.
func (p *Page) Heading(level int, title string) { p.Add(strings.Repeat("#", level) + " " + title) }

// List appends the items, if there are any, after a lead that may be empty.
func (p *Page) List(lead string, items []string) {
	if len(items) > 0 {
		p.Add(lead)
		p.Add("- " + strings.Join(items, "\n- "))
	}
}

// Table appends the rows, if there are any. The header has " | " between its cells.
func (p *Page) Table(header string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	var table strings.Builder
	table.WriteString("| " + header + " |\n" + strings.Repeat("|---", len(rows[0])) + "|")
	for _, row := range rows {
		table.WriteString("\n|")
		for _, cell := range row {
			table.WriteString(" " + mdtext.Cell(cell) + " |")
		}
	}
	p.Add(table.String())
}

// Link returns a link to a line of a file, or to the file if the line is zero.
func (p *Page) Link(at project.Place) string {
	dir := path.Dir(p.Path)
	rel, _ := filepath.Rel(dir, at.Path) // both are from the top
	label, target := at.Path, url.URL{Path: filepath.ToSlash(rel)}
	if view.Within(at.Path, dir) {
		label = target.Path
	}
	if at.Line > 0 {
		label, target.Fragment = fmt.Sprintf("%s:%d", label, at.Line), fmt.Sprintf("L%d", at.Line)
	}
	return "[" + mdtext.Text(label) + "](" + strings.NewReplacer("(", "%28", ")", "%29").Replace(target.String()) + ")"
}

// Cite returns a statement with its source after it.
func (p *Page) Cite(statement string, at project.Place) string {
	return p.Say("%s (%s)", "%s（%s）", statement, p.Link(at))
}

// Codes returns an enumeration of pieces of code.
func (p *Page) Codes(pieces []string) string {
	spans := make([]string, len(pieces))
	for i, piece := range pieces {
		spans[i] = mdtext.Code(piece)
	}
	return strings.Join(spans, p.Say(", ", "、"))
}

// Clauses puts clauses together. A dash, as an empty cell has, is none.
func (p *Page) Clauses(clauses ...string) string {
	var said []string
	for _, clause := range clauses {
		if strings.Trim(clause, "-—/ ") != "" {
			said = append(said, strings.TrimSpace(clause))
		}
	}
	return strings.Join(said, p.Pick("; ", "；"))
}

// File returns the page as a file that a later run may replace, until somebody edits it.
func (p *Page) File() authoring.File { return authoring.Stamped(p.Path, p.String()) }

// String returns the Markdown.
func (p *Page) String() string { return strings.Join(p.blocks, "\n\n") + "\n" }
