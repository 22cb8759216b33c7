package design

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Stated is a value that the design gives to a name.
type Stated struct {
	// Dtypes is empty where the value is for all.
	Dtypes []string
	// Value has no symbol other than formula.ElementSize.
	Value formula.Polynomial
	Line  int
}

// At returns the value for a dtype.
func (s Stated) At(name string) float64 {
	return s.Value.With(formula.ElementSize, float64(dtype.Size(name)))[""]
}

// For returns the values that are for this dtype, else those that are for all.
func For(values []Stated, name string) []Stated {
	own := slices.DeleteFunc(slices.Clone(values), func(s Stated) bool { return !slices.Contains(s.Dtypes, name) })
	if len(own) > 0 {
		return own
	}
	return slices.DeleteFunc(slices.Clone(values), func(s Stated) bool { return len(s.Dtypes) > 0 })
}

var coefficientNames = []string{"buffercoefficient", "buffer_coefficient", "buffer coefficient", "buffer 系数", "buffer系数", "缓冲系数"}

var (
	inapplicableWords = []string{
		"不适用", "不需要", "不使用", "不涉及", "不采用", "无需", "没有", "无 buffer", "无buffer", ": 无", ":无",
		"not appl", "n/a", "none", "no buffer", "no linear", "not needed", "not used", "does not use",
	}
	exampleWords = []string{"若", "如果", "假设", "例如", "示例", "if", "suppose", "example", "e.g"}
)

func (d *Document) readCoefficients() {
	d.Coefficients = d.stated(coefficientNames, "系数", "coefficient")
	for _, block := range d.Markdown.Blocks {
		if block.IsChecklist() {
			continue
		}
		inSection := block.Kind == markdown.Prose && block.Section.Titled(coefficientNames...)
		for number, line := range block.Lines() {
			if !inSection && !markdown.Mentions(line, coefficientNames...) {
				continue
			}
			if markdown.Mentions(line, inapplicableWords...) && d.NoCoefficient == 0 {
				d.NoCoefficient = number
			}
			if block.Kind == markdown.Code && len(d.Coefficients) == 0 {
				d.Coefficients = d.evaluated(markdown.Fold(line), number)
			}
		}
	}
}

// evaluated reads a line of C++ such as "bufferCoefficient = dtypeSize == 2 ? 16 : 20;".
func (d *Document) evaluated(line string, number int) []Stated {
	if !strings.Contains(line, "?") {
		return nil
	}
	file, err := syntax.ParseCpp("void f() {\n" + line + "\n;}")
	if err != nil {
		return nil
	}
	var values []Stated
	for _, name := range d.Dtypes.Names() {
		if found := HostCoefficients([]*syntax.File{file}, name); len(found) == 1 {
			values = append(values, Stated{[]string{name}, formula.Number(float64(found[0].Value)), number})
		}
	}
	return values
}

// ValuesOf returns the values that the design gives to a symbol, such as tileLength.
func (d *Document) ValuesOf(symbol string) []Stated {
	return d.stated([]string{strings.ToLower(symbol)})
}

// stated finds the values of a name. The short names count only as the header of a table whose rows are dtypes.
func (d *Document) stated(names []string, short ...string) []Stated {
	var values []Stated
	for i, block := range d.Markdown.Blocks {
		switch {
		case block.IsChecklist():
		case block.Kind == markdown.Tabular:
			values = append(values, d.statedInTable(i, names, short)...)
		default:
			for number, line := range block.Lines() {
				values = append(values, statedInLine(block, markdown.Snippet{Text: line, Line: number}, names)...)
			}
		}
	}
	return values
}

// statedInLine reads "name (fp32) = 24", and under a heading that is the name, "fp32: 24".
func statedInLine(block *markdown.Block, line markdown.Snippet, names []string) []Stated {
	underName := block.Kind == markdown.Prose && block.Section != nil && slices.Contains(names, block.Section.Title)
	if !underName && !markdown.Mentions(line.Text, names...) {
		return nil
	}
	text := markdown.Plain(markdown.Fold(line.Text))
	before, after, found := cutName(text, names)
	if !found && underName {
		return byDtype(text, nil, line.Line, true)
	}
	if !found || markdown.Mentions(before, exampleWords...) {
		return nil
	}
	dtypes := dtypesOfLabel(before)
	if inner, rest, ok := strings.Cut(strings.TrimLeft(after, " _"), ")"); ok && strings.HasPrefix(inner, "(") {
		dtypes = append(dtypes, dtypesOfLabel(inner)...)
		after = rest
	}
	if len(dtypes) == 0 {
		dtypes = dtypesOfHeading(block.Section)
	}
	for _, is := range []string{"=", ":", "为", "是", "is "} {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(after, " "), is); ok && !strings.HasPrefix(rest, "=") {
			return byDtype(rest, dtypes, line.Line, false)
		}
	}
	return nil
}

func cutName(line string, names []string) (before, after string, found bool) {
	lower := strings.ToLower(line)
	for _, name := range names {
		i := strings.Index(lower, name)
		if i < 0 || len(lower) != len(line) || i > 0 && markdown.IsWordRune(rune(line[i-1])) {
			continue
		}
		before, after = line[:i], line[i+len(name):]
		isWholeName := after == "" || !markdown.IsWordRune(rune(after[0]))
		// In "a * tileLength = 512" the value is not the name's.
		isOperand := endsInOneOf(before, "*/+×") && !strings.HasPrefix(strings.TrimSpace(before), "//")
		return before, after, isWholeName && !isOperand
	}
	return "", "", false
}

// endsInOneOf reports whether the last character of the text, spaces aside, is one of the operators.
func endsInOneOf(text, operators string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, " "))
	return strings.ContainsRune(operators, last)
}

func (d *Document) statedInTable(index int, names, short []string) []Stated {
	t := d.Markdown.Blocks[index].Table
	opens := func(text string) bool {
		before, _, found := cutName(text, names)
		return found && before == ""
	}
	column := slices.IndexFunc(t.Header, opens)
	if column < 0 && d.Markdown.Blocks[index].Section.About("ub", "buffer") {
		column = t.Named(short...)
	}
	var values []Stated
	for _, row := range t.Rows {
		if dtypes := dtypesOfLabel(row.Cell(0)); column > 0 && len(dtypes) > 0 {
			values = append(values, byDtype(row.Cell(column), dtypes, row.Line, false)...)
		}
		if !opens(row.Cell(0)) {
			continue
		}
		for i := 1; i < min(len(row.Cells), len(t.Header)); i++ {
			dtypes := slices.Concat(dtypesOfLabel(row.Cells[0]), dtypesOfLabel(t.Header[i]))
			if len(dtypes) == 0 {
				dtypes = d.labelDtypes(index)
			}
			values = append(values, byDtype(row.Cells[i], dtypes, row.Line, false)...)
		}
	}
	return values
}

// byDtype reads "20", "float32: 20, fp16/bf16: 16" or "20 (fp32), 16 (fp16)".
func byDtype(text string, dtypes []string, line int, needsLabel bool) []Stated {
	text, comment, _ := strings.Cut(text, "//")
	if len(dtypes) == 0 {
		dtypes = dtypesOfLabel(comment)
	}
	var values []Stated
	var pending []string
	for i, part := range listItems(text) {
		own := dtypes
		label, rest, labelled := strings.Cut(strings.ReplaceAll(strings.ReplaceAll(part, "=", ":"), "为", ":"), ":")
		_, remark, _ := strings.Cut(part, "(")
		switch {
		case labelled && len(dtypesOfLabel(label)) > 0 && !strings.ContainsAny(label, "+*×"):
			own, part, pending = slices.Concat(pending, dtypesOfLabel(label)), strings.ReplaceAll(rest, ":", "="), nil
		case dtype.Name(part) != "":
			pending = append(pending, dtype.Name(part))
			continue
		case strings.Contains(part, " for "):
			part, remark, _ = strings.Cut(part, " for ")
			own = dtypesOfLabel(strings.ReplaceAll(remark, " and ", "/"))
		case len(dtypesOfLabel(remark)) > 0 && !labelled && !strings.Contains(remark, "+"):
			own = dtypesOfLabel(remark)
		case needsLabel || i > 0:
			continue
		}
		value := formula.Parse(strings.TrimSpace(part))
		if _, ok := value.Value.With(formula.ElementSize, 1).Constant(); ok && !value.About && !value.AtMost {
			values = append(values, Stated{own, value.Value, line})
		}
	}
	return values
}

// listItems cuts at commas, semicolons and full stops outside brackets and numbers.
func listItems(text string) []string {
	var items []string
	depth, start := 0, 0
	text = strings.ReplaceAll(strings.ReplaceAll(strings.TrimRight(text, ". "), "。", ";"), ". ", "; ") + ";"
	for i := range len(text) {
		switch c := text[i]; {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && i > 0 && i+4 <= len(text) && strings.Trim(text[i-1:i]+text[i+1:i+4], "0123456789") == "": // thousands
		case depth <= 0 && (c == ',' || c == ';'):
			items = append(items, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	return items
}
