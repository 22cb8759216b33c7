package markdown

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// MaxDepth is the deepest nesting of lists and quotations that is accepted.
const MaxDepth = 100

// boldLevel is the level of a bold line that serves as a heading.
const boldLevel = 7

// Inline markup is left unparsed: the asterisks in "tile * 4 * 2" are arithmetic.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
})

// Parse reads a document. Its text has LF line endings.
func Parse(source string) (*Document, error) {
	r := reader{written: strings.Split(source, "\n")}
	r.folded = make([]byte, 0, len(source)+1)
	for i, line := range r.written {
		line = withoutComments(Fold(line))
		if tooDeep(line) {
			return nil, fmt.Errorf("line %d is nested deeper than the limit of %d levels; flatten the list or quotation", i+1, MaxDepth)
		}
		r.starts = append(r.starts, len(r.folded))
		r.folded = append(append(r.folded, line...), '\n')
	}
	r.walk(blockParser().Parse(text.NewReader(r.folded)), 0)
	return r.finish(), nil
}

func tooDeep(line string) bool {
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t>-+*.)0123456789"))]
	if len(indent) <= MaxDepth {
		return false
	}
	levels := strings.Count(indent, ">")
	for _, marker := range []string{"- ", "+ ", "* ", ". ", ") ", "-\t", "+\t", "*\t", ".\t", ")\t"} {
		levels += strings.Count(indent, marker)
	}
	return levels > MaxDepth || levels > 0 && len(line)-len(strings.TrimLeft(line, " \t")) > 2*MaxDepth
}

func withoutComments(line string) string {
	if !strings.Contains(line, "<!--") {
		return line
	}
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(line, "<!--")
		_, after, closed := strings.Cut(rest, "-->")
		if !closed {
			return kept.String() + line
		}
		kept.WriteString(before)
		line = after
	}
}

type reader struct {
	written []string
	folded  []byte
	starts  []int // of each line in folded
	blocks  []*Block
	levels  []int // of each heading
}

func (r *reader) lineAt(offset int) int { return sort.SearchInts(r.starts, offset+1) }

func (r *reader) walk(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			// A rule straight under a table is no underline.
			if lines := r.lines(node); len(lines) > 0 && strings.HasPrefix(lines[0].Text, "|") {
				r.paragraph(lines, 0)
			} else if len(lines) > 0 {
				r.heading(join(lines), node.Level)
			}
		case *ast.FencedCodeBlock:
			r.code(node, strings.ToLower(strings.Trim(string(node.Language(r.folded)), "{}.")))
		case *ast.CodeBlock:
			r.code(node, "")
		case *ast.HTMLBlock:
			if node.HTMLBlockType != ast.HTMLBlockType2 { // a comment
				r.html(join(r.lines(node)))
			}
		case *ast.Paragraph, *ast.TextBlock:
			item := 0
			if parent.Kind() == ast.KindListItem && node == parent.FirstChild() {
				item = depth
			}
			r.paragraph(r.lines(node), item)
		case *ast.List:
			r.walk(node, depth+1)
		default:
			r.walk(node, depth)
		}
	}
}

func (r *reader) lines(node ast.Node) []Snippet {
	lines := make([]Snippet, node.Lines().Len())
	for i := range lines {
		segment := node.Lines().At(i)
		lines[i] = Snippet{strings.TrimSpace(string(r.folded[segment.Start:segment.Stop])), r.lineAt(segment.Start)}
	}
	return lines
}

func join(lines []Snippet) Snippet {
	if len(lines) == 0 {
		return Snippet{}
	}
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return Snippet{strings.Join(texts, "\n"), lines[0].Line}
}

func (r *reader) heading(title Snippet, level int) {
	r.blocks = append(r.blocks, &Block{Kind: Heading, Line: title.Line, Text: title.Text})
	r.levels = append(r.levels, level)
}

// code takes its lines from the text as written, less what the enclosing list or quotation indents them by.
func (r *reader) code(node ast.Node, language string) {
	if node.Lines().Len() == 0 {
		return
	}
	var code strings.Builder
	for i := range node.Lines().Len() {
		segment := node.Lines().At(i)
		number := r.lineAt(segment.Start)
		line := r.written[number-1]
		for range utf8.RuneCount(r.folded[r.starts[number-1]:segment.Start]) {
			_, size := utf8.DecodeRuneInString(line)
			line = line[size:]
		}
		code.WriteString(strings.Repeat(" ", segment.Padding) + line + "\n")
	}
	r.blocks = append(r.blocks, &Block{Kind: Code, Line: r.lineAt(node.Lines().At(0).Start), Text: dedent(code.String()), Language: language})
}

func dedent(code string) string {
	margin := len(code)
	for line := range strings.Lines(code) {
		if rest := strings.TrimLeft(line, " \t"); rest != "\n" {
			margin = min(margin, len(line)-len(rest))
		}
	}
	if margin == 0 {
		return code
	}
	var out strings.Builder
	for line := range strings.Lines(code) {
		out.WriteString(line[min(margin, len(line)-1):])
	}
	return out.String()
}

func (r *reader) paragraph(lines []Snippet, item int) {
	for len(lines) > 0 {
		if rest := r.rows(lines); len(rest) < len(lines) {
			lines = rest
			continue
		}
		if item == 0 && isLabel(lines[0].Text) {
			r.heading(lines[0], boldLevel)
			lines = lines[1:]
			continue
		}
		// "##参数" is a heading to its author, though not to a renderer.
		if title := strings.TrimLeft(lines[0].Text, "#"); item == 0 && strings.HasPrefix(lines[0].Text, "##") && title != "" {
			r.heading(Snippet{title, lines[0].Line}, min(boldLevel, len(lines[0].Text)-len(title)))
			lines = lines[1:]
			continue
		}
		end := 1
		for end < len(lines) && !opensTable(lines[end:]) {
			end++
		}
		prose := join(lines[:end])
		r.blocks = append(r.blocks, &Block{Kind: Prose, Line: prose.Line, Text: prose.Text, Item: item})
		lines, item = lines[end:], 0
	}
}

func isLabel(line string) bool {
	inner, opened := strings.CutPrefix(strings.TrimRight(line, ": "), "**")
	inner, closed := strings.CutSuffix(inner, "**")
	return opened && closed && inner != "" && !strings.Contains(inner, "**") &&
		(strings.HasSuffix(strings.TrimRight(line, "* "), ":") || !strings.ContainsAny(inner, "=。") && utf8.RuneCountInString(inner) <= 40)
}

// finish arranges the blocks in sections.
func (r *reader) finish() *Document {
	// The first heading is the title if no other is as high.
	if len(r.levels) > 0 && r.levels[0] == 1 && !slices.ContainsFunc(r.levels[1:], func(level int) bool { return level <= r.levels[0] }) {
		r.levels[0] = 0
	}
	doc := &Document{Blocks: r.blocks}
	var open *Section
	for _, block := range r.blocks {
		if block.Kind == Heading {
			level := r.levels[len(doc.Sections)]
			for open != nil && open.Level >= level {
				open = open.Parent
			}
			open = &Section{Title: title(block.Text), Level: level, Line: block.Line, Parent: open}
			open.plan = open.About("检查清单", "checklist", "待办", "后续", "未来", "future", "next step", "roadmap", "遗留", "open issue", "open question")
			doc.Sections = append(doc.Sections, open)
		}
		block.Section = open
		for section := open; section != nil; section = section.Parent {
			section.Blocks = append(section.Blocks, block)
		}
	}
	return doc
}

func title(heading string) string {
	plain := strings.ToLower(Plain(heading))
	rest := strings.TrimLeft(plain, "0123456789.()一二三四五六七八九十,")
	// "2d shapes" and "二分" have no number.
	if number := plain[:len(plain)-len(rest)]; strings.HasPrefix(rest, " ") || strings.ContainsAny(number, ".),") {
		plain = rest
	}
	return strings.Trim(plain, " :")
}
