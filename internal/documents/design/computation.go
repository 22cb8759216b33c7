package design

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Pseudocode is a fence that describes the computation.
type Pseudocode struct {
	markdown.Snippet
	Language string
	// AscendC marks a fence that calls AscendC's API, as opposed to giving the mathematics.
	AscendC bool
	// Dtypes are those that its label restricts it to.
	Dtypes []string
}

var logicWords = []string{
	"计算", "伪代码", "伪码", "算法", "调用序列", "语义", "数据流", "数学", "公式", "流程", "kernel 实现", "kernel实现",
	"comput", "pseudo", "algorithm", "logic", "math", "algebra", "semantic", "data flow", "dataflow", "formula", "call sequence",
}

func aboutLogic(section *markdown.Section) bool {
	return section.About(logicWords...) && (!section.About("tiling", "切分", "workspace", "tilelength", "大小") || section.Titled("伪代码", "pseudo"))
}

func (d *Document) readComputation() {
	for i, block := range d.Markdown.Blocks {
		isReference := block.Section.About("pytorch", "参考实现", "标杆", "reference", "golden", "baseline")
		switch {
		case block.IsPython() && isReference:
			if d.Reference.Line == 0 || !strings.Contains(d.Reference.Text, "\n") {
				d.Reference = block.Snippet()
			}
		case block.Kind == markdown.Code && aboutLogic(block.Section) && block.Filled():
			d.Pseudocode = append(d.Pseudocode, Pseudocode{block.Snippet(), block.Language, callsAscendC(block.Text), d.labelDtypes(i)})
		case d.Reference.Line == 0 && (isReference || markdown.Mentions(block.Text, "pytorch")):
			for _, span := range block.Spans() {
				if strings.HasPrefix(span.Text, "torch.") && !strings.HasPrefix(span.Text, "torch.ops.") && dtype.Name(span.Text) == "" {
					d.Reference = span
					break
				}
			}
		}
		if d.CatlassExample.Line == 0 && d.Path != Triton {
			d.readCatlassExample(block)
		}
	}
}

func callsAscendC(code string) bool {
	last := ""
	for token := range syntax.CppTokens(markdown.Fold(code)) {
		if (token.Text == "(" || token.Text == "<") && markdown.IsIdentifier(last) && last[0] <= 'Z' && last != strings.ToUpper(last) {
			return true
		}
		last = token.Text
	}
	return false
}

// readCatlassExample looks for a path under examples/, or for a numbered name in text about the example.
func (d *Document) readCatlassExample(block *markdown.Block) {
	inSection := block.Section.About("example", "样例", "示例")
	for number, line := range block.Lines() {
		_, path, isPath := strings.Cut(line, "examples/")
		if !isPath && !inSection && !markdown.Mentions(line, "example", "样例", "示例") {
			continue
		}
		if name := path[:strings.IndexFunc(path+" ", func(r rune) bool { return !markdown.IsWordRune(r) })]; name != "" {
			d.CatlassExample = markdown.Snippet{Text: name, Line: number}
			return
		}
		for word := range markdown.Words(line) {
			if digits, name, _ := strings.Cut(word, "_"); len(digits) >= 2 && strings.Trim(digits, "0123456789") == "" && markdown.IsIdentifier(name) {
				d.CatlassExample = markdown.Snippet{Text: word, Line: number}
				return
			}
		}
	}
}
