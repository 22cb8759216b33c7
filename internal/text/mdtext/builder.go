package mdtext

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Builder is a page in the making. Its methods take Markdown; Text and Code turn anything else into that.
type Builder struct{ blocks []string }

// Add appends a block, unless it is empty.
func (b *Builder) Add(block string) {
	if block = strings.Trim(block, "\n"); block != "" {
		b.blocks = append(b.blocks, block)
	}
}

// Heading appends a heading.
func (b *Builder) Heading(level int, title string) { b.Add(Heading(level, title)) }

// List appends the items, if there are any, after a lead that may be empty.
func (b *Builder) List(lead string, items []string) {
	if len(items) > 0 {
		b.Add(lead)
		b.Add("- " + strings.Join(items, "\n- "))
	}
}

// Table appends the rows, if there are any. The header has " | " between its cells.
func (b *Builder) Table(header string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	var table strings.Builder
	table.WriteString(Row(header) + Rule(make([]bool, len(rows[0]))))
	for _, row := range rows {
		table.WriteString(Row(xslices.Map(row, cell)...))
	}
	b.Add(table.String())
}

// String returns the Markdown.
func (b *Builder) String() string { return strings.Join(b.blocks, "\n\n") + "\n" }

// Heading returns a heading, and the empty line after it.
func Heading(level int, title string) string {
	return strings.Repeat("#", level) + " " + title + "\n\n"
}

// Row returns a line of a table. The pipes in its cells must be escaped already.
func Row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// Rule returns the line under a table's header, given for each column whether it is set to the right.
func Rule(right []bool) string {
	var rule strings.Builder
	for _, isRight := range right {
		if isRight {
			rule.WriteString("|--:")
		} else {
			rule.WriteString("|---")
		}
	}
	return rule.String() + "|\n"
}

func cell(markdown string) string { return strings.ReplaceAll(markdown, "|", `\|`) }
