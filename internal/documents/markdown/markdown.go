// Package markdown reads a document into sections, prose, code and tables, each with its line.
// How an editor, a formatter or an input method spells the same text makes no difference.
package markdown

import (
	"iter"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Document is a Markdown file.
type Document struct {
	// Blocks are in source order, and so are Sections.
	Blocks   []*Block
	Sections []*Section
	// Placeholders has the first placeholder of each section.
	Placeholders []Placeholder
	// Unclosed is the line of the first fence or comment that swallows text because it is not closed, or zero.
	Unclosed int
}

// Kind says what a block is.
type Kind int

// The kinds of block.
const (
	Heading Kind = iota
	Prose
	Code
	Tabular
)

// Block is a heading, a paragraph, a piece of code or a table.
type Block struct {
	Kind Kind
	// Line is the first line of the text; for code, the one after the opening fence.
	Line int
	// Text is code as written, or prose with ASCII punctuation and without escapes. It keeps its line breaks.
	Text string
	// Written is prose as its author wrote it, for quoting.
	Written string
	// Language is a fence's language in lower case.
	Language string
	// Item is the list depth of the paragraph that opens a list item, and zero for any other.
	Item  int
	Table *Table
	// Section is the innermost section, and nil before the first heading.
	Section *Section
}

// Section is a heading with all that follows it, subsections included. A line that is all bold counts as the lowest heading.
type Section struct {
	// Title is in lower case, without markup or number.
	Title  string
	Level  int
	Line   int
	Parent *Section
	Blocks []*Block
	// plan marks a checklist or a list of future work.
	plan bool
}

// Table is a pipe table or an HTML one. Its cells have no markup, and a row may have fewer or more than the header.
type Table struct {
	Header []string
	Rows   []Row
}

// Row is a row of a table that has some text.
type Row struct {
	Line  int
	Cells []string
}

// Cell returns a cell, or "" for a column that the row lacks, such as -1.
func (r Row) Cell(column int) string { return xslices.At(r.Cells, column) }

// Column returns the column whose header holds the earliest of the words, or -1.
func (t *Table) Column(words ...string) int {
	for _, word := range words {
		for i, header := range t.Header {
			if Mentions(header, word) {
				return i
			}
		}
	}
	return -1
}

// Named returns the first column whose header is one of the names, apart from case, separators and a suffix in brackets; or -1.
func (t *Table) Named(names ...string) int {
	for _, name := range names {
		for i, header := range t.Header {
			header, _, _ = strings.Cut(header, "(")
			if Squeeze(header) == name {
				return i
			}
		}
	}
	return -1
}

// About reports whether the section, or one that holds it, has one of the words in its title.
// The document's own title does not count, since it is about everything.
func (s *Section) About(words ...string) bool {
	for ; s != nil; s = s.Parent {
		if !s.IsTitle() && s.Titled(words...) {
			return true
		}
	}
	return false
}

// Titled reports whether the section's own title has one of the words. No section has none.
func (s *Section) Titled(words ...string) bool { return s != nil && Mentions(s.Title, words...) }

// IsTitle reports whether the heading is the document's title.
func (s *Section) IsTitle() bool { return s.Level == 0 }

// Filled reports whether the section holds more than headings.
func (s *Section) Filled() bool { return slices.ContainsFunc(s.Blocks, (*Block).Filled) }

// Filled reports whether the block says anything of its own.
func (b *Block) Filled() bool {
	if b.Kind == Tabular {
		return len(b.Table.Rows) > 0
	}
	return b.Kind != Heading && strings.Trim(b.Text, " \t\n.…-—*_") != ""
}

// Find returns the first filled section with one of the words in its own title, or nil.
func (d *Document) Find(words ...string) *Section {
	return xslices.Find(d.Sections, func(section *Section) bool {
		return !section.IsTitle() && section.Titled(words...) && section.Filled()
	})
}

// Lines yields the block's lines with their numbers. A table's row is its cells with " | " between them.
func (b *Block) Lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if b.Kind == Tabular {
			for _, row := range b.Table.Rows {
				if !yield(row.Line, strings.Join(row.Cells, " | ")) {
					return
				}
			}
			return
		}
		number := b.Line
		for line := range strings.Lines(b.Text) {
			if !yield(number, strings.TrimSuffix(line, "\n")) {
				return
			}
			number++
		}
	}
}

// Checkbox returns the text after a list item's box, and whether there is a box and it is ticked.
func (b *Block) Checkbox() (text string, boxed, ticked bool) {
	if inner, ok := strings.CutPrefix(b.Text, "["); ok && b.Item > 0 {
		mark, rest, closed := strings.Cut(inner, "]")
		mark = strings.TrimSpace(mark)
		switch mark {
		case "", "x", "X", "√", "✓", "✔":
			return strings.TrimSpace(rest), closed, closed && mark != ""
		}
	}
	return b.Text, false, false
}

// IsPython reports whether the block is code that is marked as Python.
func (b *Block) IsPython() bool {
	return b.Kind == Code && (strings.HasPrefix(b.Language, "py") || b.Language == "ipython")
}

// Snippet is a piece of a document with the line on which it starts.
type Snippet struct {
	Text string
	Line int
}

// Snippet returns the block's text with its line.
func (b *Block) Snippet() Snippet { return Snippet{b.Text, b.Line} }

// Spans returns the inline code of a heading or of prose.
func (b *Block) Spans() []Snippet {
	if b.Kind == Code || !strings.Contains(b.Text, "`") {
		return nil
	}
	var spans []Snippet
	line, parts := b.Line, strings.Split(b.Text, "`")
	for i, part := range parts[:len(parts)-1] {
		if i%2 == 1 && part != "" {
			spans = append(spans, Snippet{part, line})
		}
		line += strings.Count(part, "\n")
	}
	return spans
}

// IsBlank reports whether the document has nothing but headings and placeholders.
func (d *Document) IsBlank() bool {
	for _, block := range d.Blocks {
		if !block.Filled() {
			continue
		}
		for _, line := range block.Lines() {
			if strings.TrimSpace(line) != "" && !strings.Contains(line, Gap) && placeholderIn(line, block.Kind) == "" {
				return false
			}
		}
	}
	return true
}

// IsChecklist reports whether the block is a task or a plan, which states no fact.
func (b *Block) IsChecklist() bool {
	_, boxed, ticked := b.Checkbox()
	return boxed && !ticked || b.Section != nil && b.Section.plan
}
