package design

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

func (d *Document) readDtypes() {
	for _, block := range d.Markdown.Blocks {
		if block.Kind == markdown.Heading || block.IsChecklist() || !aboutInterface(block.Section) {
			continue
		}
		inSection := block.Section.Titled(dtypeWords...) && !block.Section.IsTitle()
		for number, line := range block.Lines() {
			d.mentioned.Add(number, dtypetext.In(line)...)
		}
		d.listed.Merge(dtypetext.Listed(block, inSection))
	}
	for _, p := range d.Parameters {
		d.mentioned.Add(p.Line, p.Dtypes...)
	}
	d.mentioned.Merge(d.listed)
	d.Dtypes = d.listed
	for _, p := range d.inputs {
		if len(d.Dtypes) == 0 {
			d.Dtypes.Add(p.Line, p.Dtypes...)
		}
	}
}

// Untested returns the dtypes that the design promises and that are not among the tested ones.
// Many operators have a dtype for each argument, so only the argument that the tests vary counts.
func (d *Document) Untested(tested []string) dtypetext.List {
	inputs := slices.DeleteFunc(d.Inputs(), func(p Parameter) bool { return len(p.Dtypes) == 0 })
	var varied Parameter
	if len(inputs) > 0 {
		varied = inputs[max(0, slices.IndexFunc(inputs, func(p Parameter) bool {
			return slices.ContainsFunc(p.Dtypes, func(name string) bool { return slices.Contains(tested, name) })
		}))]
	}
	var owed dtypetext.List
	for _, mention := range d.listed {
		ofOthers := slices.ContainsFunc(d.Parameters, func(p Parameter) bool { return slices.Contains(p.Dtypes, mention.Name) })
		if !ofOthers || slices.Contains(varied.Dtypes, mention.Name) {
			owed = append(owed, mention)
		}
	}
	owed.Add(varied.Line, varied.Dtypes...)
	return slices.DeleteFunc(owed, func(m dtypetext.Mention) bool { return slices.Contains(tested, m.Name) })
}

// Excludes reports whether the design lists its dtypes, and has this one for no argument.
func (d *Document) Excludes(name string) bool {
	if len(d.listed) == 0 {
		return len(d.Dtypes) > 0 && !d.mentioned.Has(name)
	}
	return !d.listed.Has(name) && !d.tickedWithRemark(name) && !slices.ContainsFunc(d.Parameters, func(p Parameter) bool { return slices.Contains(p.Dtypes, name) })
}

func (d *Document) tickedWithRemark(name string) bool {
	return slices.ContainsFunc(d.Markdown.Blocks, func(block *markdown.Block) bool {
		return block.Item > 0 && !block.IsChecklist() && block.Section.About(dtypeWords...) && !markdown.Denies(block.Text) && slices.Contains(dtypetext.In(block.Text), name)
	})
}
