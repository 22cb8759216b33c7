package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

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

var overviewWords = []string{"概述", "overview", "scope", "语义"}

var tilingWords = []string{"tiling", "切分", "分核", "分块", "任务划分", "并行", "mapping", "partition", "parallel", "work split"}

var (
	coreWords        = []string{"block", "core", "核", "task", "任务", "aiv", "aic"}
	requirementWords = []string{"需求", "功能", "概述", "目标", "requirement", "overview", "purpose", "scope", "goal", "function", "summary"}
)

// Has reports whether the design holds a part.
func (d *Document) Has(part Part) bool {
	doc := d.Markdown
	switch part {
	case PartSignature:
		return len(d.Signatures) > 0
	case PartInterface:
		return len(d.Signatures) > 0 || len(d.Parameters) > 0
	case PartDtypes:
		return len(d.mentioned) > 0 || d.says(overviewWords, "float", "fp16", "fp32", "bf16", "int32", "int8")
	case PartPseudocode:
		return len(d.Pseudocode) > 0 || slices.ContainsFunc(doc.Blocks, isStepOrFormula)
	case PartBlockTiling:
		return doc.Find("block", "核间", "分核", "多核", "inter-core") != nil ||
			d.says(tilingWords, coreWords...)
	case PartUBTiling:
		return doc.Find("ub", "核内", "intra-core") != nil || d.says(tilingWords, "ub", "tile", "核内")
	case PartTiling:
		return doc.Find(tilingWords...) != nil || doc.Find("grid", "block_size") != nil
	case PartRequirements:
		return doc.Find(requirementWords...) != nil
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

func isStepOrFormula(block *markdown.Block) bool {
	isStep := block.Item > 0 && !block.IsChecklist() && !block.Section.About(pathLabels...)
	return aboutLogic(block.Section) && (isStep || block.Kind == markdown.Prose && strings.Contains(block.Text, "="))
}

// says reports whether the body of a section on one of the topics has one of the words.
func (d *Document) says(topics []string, words ...string) bool {
	for _, block := range d.Markdown.Blocks {
		if block.Kind == markdown.Heading || block.IsChecklist() || !block.Section.About(topics...) {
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
