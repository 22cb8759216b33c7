package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Quote is Markdown from the design, as its author wrote it.
type Quote struct {
	project.Place
	Text string
	// IsCode marks the content of a fence.
	IsCode bool
}

// maxPurposeBlocks keeps a description to its opening: a sentence, a formula and what its symbols mean.
const maxPurposeBlocks = 4

// Purpose returns what the design says the operator computes.
func Purpose(op *project.Operator) []Quote {
	for _, words := range [][]string{
		{"功能", "需求", "概述", "简介", "requirement", "overview", "purpose", "summary"},
		{"算法", "公式", "语义", "数学", "计算逻辑", "algorithm", "formula", "semantic", "math", "compute logic"},
	} {
		var found []Quote
		var section *markdown.Section
		for _, block := range blocksAbout(op, words...) {
			isFormula := block.Kind == markdown.Code && slices.Contains([]string{"", "text", "math"}, block.Language)
			if found != nil && (block.Section != section || block.Item > 0) || len(found) == maxPurposeBlocks {
				break
			}
			if block.Kind == markdown.Prose && !isAboutImplementation(block) || isFormula {
				found = append(found, quote(op, block))
				section = block.Section
			}
		}
		// What a last colon leads to is left behind.
		for len(found) > 0 && strings.HasSuffix(strings.TrimRight(markdown.Fold(found[len(found)-1].Text), "*"), ":") {
			found = found[:len(found)-1]
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func isAboutImplementation(block *markdown.Block) bool {
	label, _, labelled := strings.Cut(block.Text, ":")
	_, boxed, _ := block.Checkbox()
	return boxed || markdown.Mentions(block.Section.Title, "伪代码", "路径", "pseudo", "path") ||
		labelled && len(label) < 30 && markdown.Mentions(label, "算子类型", "实现路径", "operator type", "implementation path")
}

// Limits returns the paragraphs, items and rows of the design's sections on constraints, each on one line.
func Limits(op *project.Operator) []Quote {
	var found []Quote
	for _, block := range blocksAbout(op, "约束", "限制", "constraint", "limit", "restriction") {
		switch block.Kind {
		case markdown.Prose:
			q := quote(op, block)
			q.Text = strings.Join(strings.Fields(q.Text), " ")
			found = append(found, q)
		case markdown.Tabular:
			for _, row := range block.Table.Rows {
				cells := cellsOn(op, row.Line)
				if len(cells) < 2 { // the table is in HTML, or has tabs
					cells = slices.Clone(row.Cells)
				}
				cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
				found = append(found, Quote{Place: project.Place{Path: op.DesignPath(), Line: row.Line}, Text: strings.Join(cells, " – ")})
			}
		}
	}
	return found
}

// Designed returns the rows of the design's table of parameters, with the markup and punctuation of their texts put back.
func Designed(op *project.Operator) []design.Parameter {
	if op.Design() == nil {
		return nil
	}
	rows := slices.Clone(op.Design().Parameters)
	for i, row := range rows {
		for _, cell := range cellsOn(op, row.Line) {
			switch markdown.Plain(markdown.Fold(cell)) {
			case row.Description:
				rows[i].Description = cell
			case row.Constraint:
				rows[i].Constraint = cell
			}
		}
	}
	return rows
}

var implementationTopics = []string{"tiling", "切分", "ub", "workspace", "内存", "memory", "性能", "performance", "精度", "precision", "测试", "test"}

func blocksAbout(op *project.Operator, words ...string) []*markdown.Block {
	if op.Design() == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(op.Design().Markdown.Blocks), func(block *markdown.Block) bool {
		// The implementation has requirements, algorithms and limits of its own.
		return block.Kind == markdown.Heading || !block.Section.About(words...) || block.IsChecklist() || !block.Filled() ||
			block.Section.About(implementationTopics...)
	})
}

func designLines(op *project.Operator) []string {
	return project.Cached(op.Project, op.DesignPath(), "lines", func() []string {
		text, _ := op.Project.Text(op.DesignPath())
		return strings.Split(text, "\n")
	})
}

// cellsOn returns the cells of a line of a pipe table as they are written.
func cellsOn(op *project.Operator, line int) []string {
	cells := strings.Split(strings.ReplaceAll(designLines(op)[line-1], `\|`, "\x00"), "|")
	return xslices.Map(cells, func(cell string) string { return strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|") })
}

func quote(op *project.Operator, block *markdown.Block) Quote {
	return Quote{project.Place{Path: op.DesignPath(), Line: block.Line}, cmp.Or(block.Written, block.Text), block.Kind == markdown.Code}
}
