package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/dtype"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/syntax"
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
	return section.About(logicWords...) && (!section.About("tiling", "切分", "workspace", "tilelength", "大小") || markdown.Mentions(section.Title, "伪代码", "pseudo"))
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

// labelDtypes returns the dtypes that the block at an index is for, going by the line above it or its heading.
func (d *Document) labelDtypes(index int) []string {
	block := d.Markdown.Blocks[index]
	if index > 0 {
		if above := d.Markdown.Blocks[index-1]; above.Kind == markdown.Prose && (strings.HasPrefix(above.Text, "**") || len(above.Text) < 60 && strings.HasSuffix(above.Text, ":")) {
			if names := dtypesOfLabel(above.Text); len(names) > 0 {
				return names
			}
		}
	}
	if block.Section == nil || block.Section.IsTitle() {
		return nil
	}
	return dtypesOfLabel(block.Section.Title)
}

// dtypesOfLabel reads "float16 input (computed in float32)" as float16.
func dtypesOfLabel(label string) []string {
	label = strings.ToLower(label)
	for _, turn := range []string{"升精度", "需要", "转为", "→", "->", "cast", "comput", "promot", " to "} {
		label, _, _ = strings.Cut(label, turn)
	}
	for part := range strings.FieldsFuncSeq(label, func(r rune) bool { return r == '(' || r == ')' }) {
		if names := dtype.In(part); len(names) > 0 && !markdown.Denies(part) {
			return names
		}
	}
	return nil
}

// Part is something that a design must hold.
type Part string

// The parts of a design. Which are owed depends on the workflow.
const (
	PartSignature    Part = "signature"
	PartInterface    Part = "interface"
	PartDtypes       Part = "dtypes"
	PartPseudocode   Part = "pseudocode"
	PartBlockTiling  Part = "block tiling"
	PartUBTiling     Part = "UB tiling"
	PartTiling       Part = "tiling"
	PartRequirements Part = "requirements"
	PartConstraints  Part = "constraints"
	PartExample      Part = "reference example"
	PartKernel       Part = "kernel contract"
	PartHost         Part = "host contract"
)

var tilingWords = []string{"tiling", "切分", "分核", "分块", "任务划分", "并行", "mapping", "partition", "parallel", "work split"}

// Has reports whether the design holds a part.
func (d *Document) Has(part Part) bool {
	doc := d.Markdown
	switch part {
	case PartSignature:
		return len(d.Signatures) > 0
	case PartInterface:
		return len(d.Signatures) > 0 || len(d.Parameters) > 0
	case PartDtypes:
		return len(d.mentioned) > 0 || d.says(func(s *markdown.Section) bool { return s.About("概述", "overview", "scope", "语义") }, "float", "fp16", "fp32", "bf16", "int32", "int8")
	case PartPseudocode:
		return len(d.Pseudocode) > 0 || slices.ContainsFunc(doc.Blocks, func(b *markdown.Block) bool {
			return aboutLogic(b.Section) && (b.Item > 0 && !b.IsChecklist() && !b.Section.About(pathLabels...) || b.Kind == markdown.Prose && strings.Contains(b.Text, "="))
		})
	case PartBlockTiling:
		return doc.Find("block", "核间", "分核", "多核", "inter-core") != nil ||
			d.says(func(s *markdown.Section) bool { return s.About(tilingWords...) }, "block", "core", "核", "task", "任务", "aiv", "aic")
	case PartUBTiling:
		return doc.Find("ub", "核内", "intra-core") != nil || d.says(func(s *markdown.Section) bool { return s.About(tilingWords...) }, "ub", "tile", "核内")
	case PartTiling:
		return doc.Find(tilingWords...) != nil || doc.Find("grid", "block_size") != nil
	case PartRequirements:
		return doc.Find("需求", "功能", "概述", "目标", "requirement", "overview", "purpose", "scope", "goal", "function", "summary") != nil
	case PartConstraints:
		return doc.Find(constraintWords...) != nil || slices.ContainsFunc(d.Parameters, func(p Parameter) bool { return p.Shape != nil || p.Constraint != "" })
	case PartExample:
		return d.CatlassExample.Line > 0
	case PartKernel:
		return doc.Find("kernel", "组件", "component", "blockmmad") != nil || d.labels("kernel")
	case PartHost:
		return doc.Find("host", "tiling") != nil || d.labels("host")
	}
	return false
}

// says reports whether the body of a section that is picked has one of the words.
func (d *Document) says(picked func(*markdown.Section) bool, words ...string) bool {
	for _, block := range d.Markdown.Blocks {
		if block.Kind == markdown.Heading || block.IsChecklist() || !picked(block.Section) {
			continue
		}
		for _, line := range block.Lines() {
			if markdown.Mentions(line, words...) {
				return true
			}
		}
	}
	return false
}

// labels reports whether a paragraph or a row opens with the word.
func (d *Document) labels(word string) bool {
	for _, block := range d.Markdown.Blocks {
		if block.Kind == markdown.Heading || block.Kind == markdown.Code || block.IsChecklist() {
			continue
		}
		for _, line := range block.Lines() {
			if line = strings.TrimPrefix(strings.ToLower(markdown.Plain(line)), "the "); strings.HasPrefix(strings.TrimPrefix(line, "op_"), word) {
				return true
			}
		}
	}
	return false
}
