package readme

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// Part is something that an interface page must hold.
type Part string

// The parts of a page. Which are owed depends on the workflow.
const (
	PartSignature   Part = "signature"
	PartDescription Part = "description"
	PartParameters  Part = "parameters"
	PartDtypes      Part = "dtypes"
	PartShape       Part = "shape"
	PartConstraints Part = "constraints"
	PartExample     Part = "example"
	PartReturns     Part = "return value"
	PartProducts    Part = "supported products"
)

var (
	descriptionWords = []string{"功能", "描述", "概述", "简介", "description", "overview", "summary", "introduction", "function"}
	productWords     = []string{"产品", "硬件", "芯片", "平台", "product", "hardware", "platform", "chip", "device"}
)

// Has reports whether the page holds a part, as a section or as a column of a table.
func (d *Document) Has(part Part) bool {
	switch part {
	case PartSignature:
		return len(d.Signatures) > 0 || d.Markdown.Find("原型", "签名", "prototype", "signature") != nil
	case PartDescription:
		return d.section(descriptionWords...) ||
			slices.ContainsFunc(d.Markdown.Blocks, func(b *markdown.Block) bool { return d.atTop(b) && b.Kind == markdown.Prose && b.Filled() })
	case PartParameters:
		return d.section(parameterWords...)
	case PartDtypes:
		return d.section(dtypeWords...) || d.column(dtypeWords...)
	case PartShape:
		return d.section("shape", "形状", "维度") || d.column("shape", "形状", "维度")
	case PartConstraints:
		return d.section("约束", "限制", "constraint", "limit", "restriction") || d.column("约束", "constraint")
	case PartExample:
		return slices.ContainsFunc(d.Markdown.Blocks, func(b *markdown.Block) bool {
			return b.Section.About(exampleWords...) && b.Filled() && (b.Kind != markdown.Prose || strings.Contains(b.Text, "]("))
		})
	case PartReturns:
		return d.section("返回", "输出", "return", "output") || d.column("输入/输出", "in/out", "input/output", "i/o")
	case PartProducts:
		return d.section(productWords...)
	}
	return false
}

func (d *Document) section(words ...string) bool { return d.Markdown.Find(words...) != nil }

func (d *Document) column(words ...string) bool {
	return slices.ContainsFunc(d.Markdown.Blocks, func(b *markdown.Block) bool {
		return b.Kind == markdown.Tabular && b.Filled() && b.Table.Column(words...) >= 0
	})
}
