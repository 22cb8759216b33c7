package markdown

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

const (
	// maxDepth is the deepest nesting of lists and quotations that is accepted.
	maxDepth = 100
	// maxLines bounds the memory that a file of very short lines takes.
	maxLines = 100_000
)

// boldLevel is the level of a bold line that serves as a heading.
const boldLevel = 7

// Inline markup is left unparsed: the asterisks in "tile * 4 * 2" are arithmetic.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
})

// Parse reads a document. Its text has LF line endings.
func Parse(source string) (*Document, error) {
	if strings.Count(source, "\n") > maxLines {
		return nil, message.Errorf("longer than the limit of %d lines; split it or exclude it", maxLines)
	}
	r := reader{written: strings.Split(withoutInvisibles(source), "\n")}
	r.folded, r.indents = make([]byte, 0, len(source)+1), make([]int, len(r.written))
	body := frontMatterLines(r.written)
	for i, line := range r.written {
		line = withoutComments(Fold(line))
		if tooDeep(line) {
			return nil, message.Errorf("line %d is nested deeper than the limit of %d levels; flatten the list or quotation", i+1, maxDepth)
		}
		r.starts = append(r.starts, len(r.folded))
		if i >= body {
			r.folded = append(r.folded, line...)
		}
		r.folded = append(r.folded, '\n')
	}
	r.walk(blockParser().Parse(text.NewReader(r.folded)), 0)
	if r.mergedCells > maxMergedCells {
		return nil, message.Errorf("its tables merge more than the limit of %d cells; lower their colspan and rowspan", maxMergedCells)
	}
	r.tidyTables()
	doc := r.sections()
	doc.Placeholders, doc.Unclosed = doc.findPlaceholders(r.written), r.unclosed
	return doc, nil
}

// frontMatterLines returns how many lines the YAML at the top takes.
func frontMatterLines(lines []string) int {
	isRule := func(line string) bool { return strings.TrimSpace(line) == "---" }
	if len(lines) < 3 || !isRule(lines[0]) {
		return 0
	}
	key, _, isYAML := strings.Cut(lines[1], ":")
	end := slices.IndexFunc(lines[1:], isRule)
	if !isYAML || !IsIdentifier(Squeeze(key)) || end < 0 || slices.ContainsFunc(lines[1:end+1], startsStructure) {
		return 0
	}
	return end + 2
}

// startsStructure reports whether a line can only be meant as a heading, a fence or the start of a table.
func startsStructure(line string) bool {
	return strings.HasPrefix(line, "## ") || strings.HasPrefix(line, "```") || isDelimiter(line)
}

func tooDeep(line string) bool {
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t>-+*.)0123456789"))]
	if len(indent) <= maxDepth {
		return false
	}
	levels := strings.Count(indent, ">")
	for _, marker := range []string{"- ", "+ ", "* ", ". ", ") ", "-\t", "+\t", "*\t", ".\t", ")\t"} {
		levels += strings.Count(indent, marker)
	}
	return levels > maxDepth || levels > 0 && len(line)-len(strings.TrimLeft(line, " \t")) > 2*maxDepth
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
	// Of each line: where it starts in folded, and how many characters its list or quotation takes of it.
	starts, indents []int

	blocks   []*Block
	levels   []int // of each heading
	unclosed int
	form     tableForm // of the last table
	// done is the last line of an HTML table, which is read whole although a blank line ends its block.
	done        int
	mergedCells int
}

func (r *reader) lineAt(offset int) int { return sort.SearchInts(r.starts, offset+1) }

func (r *reader) walk(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil && node.Type() == ast.TypeBlock; node = node.NextSibling() {
		if node.Kind() == ast.KindList {
			r.walk(node, depth+1)
			continue
		}
		lines := r.lines(node)
		if len(lines) == 0 { // it holds other blocks, or it has been read
			r.walk(node, depth)
			continue
		}
		switch node := node.(type) {
		case *ast.Heading:
			switch {
			case len(lines) > 1 || strings.HasPrefix(lines[0].Text, "|"): // a rule straight under a paragraph or a table is no underline
				r.paragraph(lines, 0)
			case strings.HasPrefix(r.written[lines[0].Line-1], "#\t") && strings.Contains(lines[0].Text, "\t"): // "#" heads a column
				r.openTable(lines[0], pasted)
			default:
				r.heading(lines[0], node.Level)
			}
		case *ast.FencedCodeBlock:
			language, _, _ := strings.Cut(strings.Trim(string(node.Language(r.folded)), "{}."), "{")
			r.fence(lines, strings.ToLower(language))
		case *ast.CodeBlock:
			r.code(lines, "")
		case *ast.HTMLBlock:
			r.htmlBlock(node, lines)
		default:
			item := 0
			if parent.Kind() == ast.KindListItem && node == parent.FirstChild() {
				item = depth
			}
			r.paragraph(lines, item)
		}
	}
}

// lines returns those of a node's lines that have not been read yet.
func (r *reader) lines(node ast.Node) []Snippet {
	var lines []Snippet
	for i := range node.Lines().Len() {
		segment := node.Lines().At(i)
		if number := r.lineAt(segment.Start); number > r.done {
			r.indents[number-1] = utf8.RuneCount(r.folded[r.starts[number-1]:segment.Start]) - min(segment.Padding, 1)
			lines = append(lines, Snippet{strings.TrimSpace(string(r.folded[segment.Start:segment.Stop])), number})
		}
	}
	return lines
}

// unindented returns a line without what its list or quotation takes of it.
func (r *reader) unindented(line string, number int) string {
	for range r.indents[number-1] {
		_, size := utf8.DecodeRuneInString(line)
		line = line[size:]
	}
	return line
}

func (r *reader) heading(title Snippet, level int) {
	r.blocks = append(r.blocks, &Block{Kind: Heading, Line: title.Line, Text: respell(title.Text)})
	r.levels = append(r.levels, level)
}

func (r *reader) prose(lines []Snippet, item int) {
	texts, written := make([]string, len(lines)), make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
		written[i] = strings.TrimSpace(r.unindented(withoutComments(r.written[line.Line-1]), line.Line))
	}
	r.blocks = append(r.blocks, &Block{
		Kind: Prose, Line: lines[0].Line, Item: item,
		Text: respell(strings.Join(texts, "\n")), Written: strings.Join(written, "\n"),
	})
}

// fence also notes a missing closer: the fence then holds the opener of the next, or runs on over headings or tables to the end.
func (r *reader) fence(lines []Snippet, language string) {
	r.code(lines, language)
	opener := lines[0].Line - 1
	marks := strings.TrimLeft(Fold(r.written[opener-1]), " \t>-+*.0123456789")
	marks = marks[:len(marks)-len(strings.TrimLeft(marks, "`~"))]
	holdsOpener := slices.ContainsFunc(lines, func(line Snippet) bool {
		rest, opens := strings.CutPrefix(line.Text, marks)
		return opens && IsIdentifier(strings.TrimRight(rest, "+"))
	})
	if holdsOpener && marks != "" && language != "markdown" && language != "md" || r.swallowsTheRest(lines) {
		r.unclosed = cmp.Or(r.unclosed, opener)
	}
}

func (r *reader) swallowsTheRest(lines []Snippet) bool {
	return lines[len(lines)-1].Line == len(r.written) && slices.ContainsFunc(lines, func(line Snippet) bool { return startsStructure(line.Text) })
}

func (r *reader) code(lines []Snippet, language string) {
	var code strings.Builder
	for _, line := range lines {
		code.WriteString(r.unindented(r.written[line.Line-1], line.Line) + "\n")
	}
	r.blocks = append(r.blocks, &Block{Kind: Code, Line: lines[0].Line, Text: dedent(code.String()), Language: language})
}

func dedent(code string) string {
	lines := slices.Collect(strings.Lines(code))
	margin := len(code)
	for _, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); strings.TrimSpace(rest) != "" {
			margin = min(margin, len(line)-len(rest))
		}
	}
	for i, line := range lines {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		lines[i] = line[min(margin, indent):]
	}
	return strings.Join(lines, "")
}

// paragraph cuts what goldmark takes for one paragraph into tables, lines that serve as headings, and prose.
func (r *reader) paragraph(lines []Snippet, item int) {
	for len(lines) > 0 {
		first, taken := lines[0], r.table(lines)
		title := strings.TrimLeft(first.Text, "#")
		switch level := len(first.Text) - len(title); {
		case taken > 0:
		case item == 0 && isLabel(respell(first.Text)):
			r.heading(first, boldLevel)
		case item == 0 && level > 1 && title != "": // "##参数" is a heading to its author, though not to a renderer
			r.heading(Snippet{title, first.Line}, min(boldLevel, level))
		default:
			for taken = 1; taken < len(lines) && !opensTable(lines[taken:]); {
				taken++
			}
			r.prose(lines[:taken], item)
			item = 0
		}
		lines = lines[max(taken, 1):]
	}
}

// isLabel reports whether a line is all bold, and no statement.
func isLabel(line string) bool {
	inner, opened := strings.CutPrefix(strings.TrimRight(line, ": "), "**")
	inner, closed := strings.CutSuffix(inner, "**")
	return opened && closed && inner != "" && !strings.Contains(inner, "**") &&
		(strings.HasSuffix(strings.TrimRight(line, "* "), ":") || !strings.ContainsAny(inner, "=。") && utf8.RuneCountInString(inner) <= 40)
}

var planTopics = []string{"检查清单", "checklist", "待办", "后续", "未来", "future", "next step", "roadmap", "遗留", "open issue", "open question"}

// sections arranges the blocks under their headings.
func (r *reader) sections() *Document {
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
			open.plan = open.About(planTopics...)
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
