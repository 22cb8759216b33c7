package design

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// labelDtypes returns the dtypes that the block at an index is for, going by the line above it or its heading.
func (d *Document) labelDtypes(index int) []string {
	blocks := d.Markdown.Blocks
	if index > 0 && isCaption(blocks[index-1]) {
		if names := dtypesOfLabel(blocks[index-1].Text); len(names) > 0 {
			return names
		}
	}
	return dtypesOfHeading(blocks[index].Section)
}

func isCaption(block *markdown.Block) bool {
	const longest = 60
	return block.Kind == markdown.Prose && (strings.HasPrefix(block.Text, "**") || len(block.Text) < longest && strings.HasSuffix(block.Text, ":"))
}

func dtypesOfHeading(section *markdown.Section) []string {
	if section == nil || section.IsTitle() {
		return nil
	}
	return dtypesOfLabel(section.Title)
}

// dtypesOfLabel reads "float16 input (computed in float32)" as float16.
func dtypesOfLabel(label string) []string {
	label = strings.ToLower(label)
	for _, turn := range []string{"升精度", "需要", "转为", "→", "->", "cast", "comput", "promot", " to "} {
		label, _, _ = strings.Cut(label, turn)
	}
	for part := range strings.FieldsFuncSeq(label, func(r rune) bool { return r == '(' || r == ')' }) {
		if names := dtypetext.In(part); len(names) > 0 && !markdown.Denies(part) {
			return names
		}
	}
	return nil
}
