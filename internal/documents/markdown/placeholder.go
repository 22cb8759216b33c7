package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// Gap is the mark that generated outlines leave where something is still to be written.
const Gap = "TODO(opdev)"

// Placeholder is a mark that stands for text still to be written.
type Placeholder struct {
	Mark string
	Line int
	// Section is the title of the section that holds it.
	Section string
}

// findPlaceholders searches the source's lines too, since a Gap may stand in a comment.
func (d *Document) findPlaceholders(source []string) []Placeholder {
	var found []Placeholder
	seen := map[string]bool{}
	add := func(mark string, line int, section *Section) {
		title := ""
		if section != nil && !section.IsTitle() {
			title = section.Title
		}
		if !seen[title] {
			seen[title] = true
			found = append(found, Placeholder{mark, line, title})
		}
	}
	var section *Section
	later := d.Sections
	for i, line := range source {
		for len(later) > 0 && later[0].Line <= i+1 {
			section, later = later[0], later[1:]
		}
		if strings.Contains(line, "TODO") && strings.Contains(Fold(line), Gap) {
			add(Gap, i+1, section)
		}
	}
	for _, block := range d.Blocks {
		// Finished documents keep the template's checklists, and have plans of their own.
		if block.IsChecklist() {
			continue
		}
		for number, line := range block.Lines() {
			if mark := placeholderIn(line, block.Kind); mark != "" {
				add(mark, number, block.Section)
			}
		}
		// A note that is all that its section holds stands for the text.
		if block.Kind == Prose && block.Section != nil && len(block.Section.Blocks) == 2 && len(block.Text) < 200 && isNote(block.Text) {
			add(Plain(block.Text), block.Line, block.Section)
		}
	}
	return found
}

func placeholderIn(line string, kind Kind) string {
	if mark := templateSlot(line); mark != "" {
		return mark
	}
	// A note such as "TODO: try double buffering" amid a finished text is a plan. A mark that is all there is, is a gap.
	for cell := range strings.SplitSeq(line, " | ") {
		if kind != Code {
			if _, value, ok := strings.Cut(cell, ":"); ok && isMark(value) {
				return strings.TrimSpace(Plain(value))
			}
		}
		if kind == Tabular && cell == "[ ]" {
			return cell
		}
		if isMark(cell) {
			return strings.Trim(Plain(cell), "/#* ")
		}
	}
	return ""
}

func isMark(text string) bool {
	if len(text) > 120 {
		return false
	}
	text = strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
	switch text {
	case "todo", "tbd", "fixme", "xxxx", "to be written", "to be filled", "to be filled in", "to be done", "待定", "待完成":
		return true
	}
	if rest, ok := strings.CutPrefix(text, "todo"); ok {
		return Mentions(rest, "填写", "填充", "补充", "fill", "write", "describe")
	}
	// 待填充 and 待填入 are also said of the data of an operator that pads or fills, and 待补充的 begins a noun.
	if slices.Contains([]string{"待填", "待填充", "待填入", "待填内容", "待填充内容", "待填入内容"}, strings.Split(text, ",")[0]) {
		return true
	}
	for _, start := range []string{"待填写", "待补充", "待完善", "待编写", "设计文档占位"} {
		if rest, ok := strings.CutPrefix(text, start); ok && len(rest) < 16 && !strings.HasPrefix(rest, "的") {
			return true
		}
	}
	return false
}

// isNote reports whether a text starts with a word that stands for missing text. A placeholder token or a 占位符 can be an operator's subject.
func isNote(text string) bool {
	text = strings.ToLower(strings.TrimLeft(text, "([*_`> "))
	if naming.HasPrefix(text, "todo", "tbd", "fixme") {
		return true
	}
	if end := strings.IndexAny(text, ",.:;。()[]*`-—"); end >= 0 {
		text = text[:end]
	}
	return strings.HasPrefix(text, "placeholder for ") || slices.Contains([]string{
		"placeholder", "placeholder text", "placeholder only", "placeholder section", "占位", "占位符", "占位文档", "占位文件", "占位内容", "占位文本",
	}, strings.TrimSpace(text))
}

// templateSlot returns a slot of the workflows' templates, such as "[算子名称]". Most words in brackets are shapes, so the slots are listed.
func templateSlot(line string) string {
	for rest := line; ; {
		open := strings.IndexAny(rest, "[{")
		if open < 0 {
			return ""
		}
		size := strings.IndexAny(rest[open+1:], "[]{}")
		if size < 0 {
			return ""
		}
		inner, after := rest[open+1:open+1+size], rest[open+1+size:]
		if closed := after[0] == ']' || after[0] == '}'; closed && !strings.HasPrefix(after, "](") && isSlot(inner, rest[open] == '[') {
			return rest[open : open+size+2]
		}
		rest = after
	}
}

func isSlot(inner string, square bool) bool {
	switch inner {
	case "算子名称", "值", "计算值", "总UB使用", "是/否", "说明", "约束", "含义", "具体约束", "核心计算公式", "函数原型", "参数描述", "python代码示例":
		return true
	case "operator_name", "OperatorName", "Operator Name", "why this path", "Describe the compute steps and data flow.", "xxxx":
		return square
	}
	for _, start := range []string{"详细描述", "清晰描述", "简要描述", "说明为什么", "说明如何", "如有对标", "如无对标", "待填", "待补充"} {
		if strings.HasPrefix(inner, start) {
			return true
		}
	}
	return false
}
