// Package readme reads an operator's interface page.
package readme

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
)

// Document is an interface page.
type Document struct {
	Markdown *markdown.Document
	// Title is the dotted name that the title gives, such as "torch.ops.npu.scale".
	Title markdown.Snippet
	// Signatures are those under the title or in a section on the prototype.
	Signatures []*signature.Signature
	// Parameters are the inputs that the page describes, and ParametersLine is where it starts to.
	Parameters     []signature.Parameter
	ParametersLine int
	// Dtypes are those of a plain list. A page that gives them by argument has none.
	Dtypes dtypetext.List
	// Examples are the Python fences of the example section, without prompts and printed output. Their lines are kept.
	Examples []markdown.Snippet
}

var (
	exampleWords   = []string{"示例", "样例", "例子", "调用说明", "使用方法", "用法", "example", "usage"}
	prototypeWords = []string{"原型", "签名", "接口", "prototype", "signature", "interface", "api"}
	parameterWords = []string{"参数", "输入", "parameter", "argument", "args", "input"}
	nameColumn     = []string{"参数", "名称", "parameter", "name", "argument"}
	dtypeWords     = []string{"数据类型", "dtype", "data type"}
)

// Parse reads an interface page.
func Parse(text string) (*Document, error) {
	source, err := markdown.Parse(text)
	if err != nil {
		return nil, err
	}
	d := &Document{Markdown: source}
	for _, block := range source.Blocks {
		switch top := d.atTop(block); {
		case block.Kind == markdown.Heading && top:
			d.readTitle(block)
		case block.Kind == markdown.Heading:
		case isExample(block):
			d.Examples = append(d.Examples, markdown.Snippet{Text: withoutPrompts(block.Text), Line: block.Line})
		case top && isAllCode(block), aboutPrototype(block.Section):
			d.readSignatures(block)
		case block.Section.About(parameterWords...) && !block.Section.About("tiling", "shape", "形状", "约束", "constraint"):
			d.readParameters(block)
		}
		if block.Section.About(dtypeWords...) {
			d.Dtypes.Merge(dtypetext.Listed(block, block.Section.Titled(dtypeWords...)))
		}
	}
	return d, nil
}

func isAllCode(block *markdown.Block) bool {
	return block.Kind == markdown.Code || strings.HasPrefix(block.Text, "`") && strings.HasSuffix(block.Text, "`")
}

func aboutPrototype(section *markdown.Section) bool {
	return section.About(prototypeWords...) && !section.About(exampleWords...) && !section.About(parameterWords...)
}

// atTop reports whether a block comes before the first heading, or right under a first heading that is of the top level or holds all others.
func (d *Document) atTop(block *markdown.Block) bool {
	if block.Section == nil {
		return true
	}
	first := d.Markdown.Sections[0]
	holdsAll := len(d.Markdown.Sections) > 1 && len(first.Blocks) == len(d.Markdown.Blocks)
	return block.Section == first && (first.Level <= 1 || holdsAll)
}

func (d *Document) readTitle(block *markdown.Block) {
	text := markdown.Plain(block.Text)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '.' && !markdown.IsWordRune(r) }) {
		parts := strings.Split(word, ".")
		if len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return !markdown.IsIdentifier(part) }) {
			d.Title = markdown.Snippet{Text: word, Line: block.Line}
			break
		}
	}
	if before, _, _ := strings.Cut(text, "("); !strings.HasSuffix(before, " ") {
		d.Signatures = signature.All(markdown.Snippet{Text: text, Line: block.Line})
	}
}

// readSignatures leaves out the calls of a script, whose arguments are its own variables.
func (d *Document) readSignatures(block *markdown.Block) {
	script := strings.Contains(markdown.Fold(block.Text), "import ")
	for _, s := range signature.In(block) {
		if !script || s.Returns != "" || slices.ContainsFunc(s.Parameters, func(p signature.Parameter) bool { return p.Type != "" }) {
			d.Signatures = append(d.Signatures, s)
		}
	}
}

// defaultIn returns the code that follows the word "default" in a description.
func defaultIn(description string) string {
	for _, word := range []string{"默认值", "默认", "Defaults to", "defaults to", "Default", "default"} {
		if _, rest, ok := strings.Cut(description, word); ok {
			rest, isCode := strings.CutPrefix(strings.TrimLeft(rest, " :为是"), "`")
			if value, _, _ := strings.Cut(strings.TrimLeft(rest, "`"), "`"); isCode {
				return markdown.StraightenQuotes(value)
			}
			break
		}
	}
	return ""
}

func (d *Document) readParameters(block *markdown.Block) {
	if block.Section.Titled("输出", "返回", "output", "return") && !block.Section.Titled("输入", "input") {
		return
	}
	d.ParametersLine = cmp.Or(d.ParametersLine, block.Section.Line)
	if block.Kind == markdown.Tabular {
		d.readParameterTable(block.Table)
	} else if block.Item == 1 {
		d.readParameterItem(block)
	}
}

func (d *Document) readParameterTable(t *markdown.Table) {
	name, direction := t.Column(nameColumn...), signature.DirectionColumn(t)
	for _, row := range t.Rows {
		if !signature.IsOutput(row.Cell(direction)) {
			names, _, _ := strings.Cut(row.Cell(name), "(")
			d.addParameters(names, signature.Parameter{Line: row.Line})
		}
	}
}

// readParameterItem reads "x (Tensor, optional) – description", or several names before one description.
func (d *Document) readParameterItem(item *markdown.Block) {
	text := markdown.Plain(item.Text)
	end := strings.IndexAny(text, "(:–—-=")
	if end < 0 {
		return
	}
	names := strings.TrimSpace(text[:end])
	if isSentence := strings.Contains(strings.NewReplacer(", ", ",", " / ", "/").Replace(names), " "); isSentence {
		return
	}
	p := signature.Parameter{Line: item.Line}
	if markdown.IsIdentifier(names) {
		p.Default = defaultIn(item.Text)
		if remark, ok := strings.CutPrefix(text[end:], "("); ok {
			remark, _, _ = strings.Cut(remark, ")")
			p.Type, _, _ = strings.Cut(strings.ReplaceAll(remark, "*", ""), ",")
		}
	}
	d.addParameters(names, p)
}

func (d *Document) addParameters(names string, p signature.Parameter) {
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return strings.ContainsRune(",/ *", r) }) {
		if markdown.IsIdentifier(name) {
			p.Name = name
			d.Parameters = append(d.Parameters, p)
		}
	}
}

// Described returns the words of the sections on the parameters, without case and underscores: whatever their form, an argument's name is among them.
func (d *Document) Described() map[string]bool {
	words := map[string]bool{}
	for _, block := range d.Markdown.Blocks {
		if !block.Section.About(parameterWords...) && !block.Section.About("输出", "output", "属性", "attribute") {
			continue
		}
		for _, line := range block.Lines() {
			for word := range markdown.Words(markdown.Plain(line)) {
				words[markdown.Squeeze(word)] = true
			}
		}
	}
	return words
}

// Language returns "zh" or "en" for the page's prose, and "" for one that is bilingual or has too little to tell.
func (d *Document) Language() string {
	var chinese, english int
	for _, block := range d.Markdown.Blocks {
		if block.Kind == markdown.Code {
			continue
		}
		for _, line := range block.Lines() {
			for _, r := range line {
				if unicode.Is(unicode.Han, r) {
					chinese++
				}
			}
			for word := range strings.FieldsSeq(strings.ToLower(line)) {
				if slices.Contains([]string{"the", "a", "an", "of", "is", "are", "to", "and", "with", "must", "each", "by", "as"}, word) {
					english++
				}
			}
		}
	}
	switch {
	case english >= 3 && chinese < 8:
		return "en"
	case chinese >= 8 && english < 3:
		return "zh"
	}
	return ""
}
