package dtypetext

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
)

// Listed returns the data types of a block that is a plain list of them: a ticked box, a bare enumeration, a yes/no table,
// or an enumeration after a label such as "dtypes:". Only the last needs no section on data types around it.
// A list that says which argument each type is for is not plain.
func Listed(block *markdown.Block, inSection bool) List {
	var list List
	switch block.Kind {
	case markdown.Prose:
		text, _, _ := block.Checkbox()
		text = markdown.Plain(text)
		if label, rest, ok := strings.Cut(text, ":"); ok && isLabel(label) {
			text, inSection = rest, true
		}
		if inSection {
			list.Add(block.Line, Enumerated(text)...)
		}
	case markdown.Tabular:
		for _, row := range block.Table.Rows {
			switch {
			case isLabel(row.Cell(0)) && !block.Section.About("输出", "output"):
				list.Add(row.Line, Enumerated(row.Cell(1))...)
			case !inSection:
			case isLabel(block.Table.Header[0]) && !Refuses(row.Cell(1)) && block.Table.Column("参数", "argument", "parameter", "用途") < 0:
				list.Add(row.Line, Enumerated(row.Cell(0))...)
			case len(block.Table.Rows) == 1:
				list.Add(row.Line, Enumerated(row.Cell(block.Table.Column("数据类型", "dtype")))...)
			}
		}
	}
	return list
}

func isLabel(text string) bool {
	switch markdown.Squeeze(text) {
	case "数据类型", "支持的数据类型", "支持数据类型", "输入数据类型", "dtype", "dtypes", "datatype", "datatypes", "supporteddtypes", "supporteddatatypes", "支持的dtype":
		return true
	}
	return false
}

// Refuses reports whether a cell of a yes/no table says no.
func Refuses(cell string) bool {
	return markdown.Denies(cell) || slices.Contains([]string{"否", "×", "✗", "✘", "❌", "-", "x", "no"}, strings.ToLower(cell))
}

// Enumerated returns the types of a text that has nothing else, but for a remark that does not tie them to an argument.
func Enumerated(text string) []string {
	text, remark, _ := strings.Cut(text, "(")
	if markdown.Denies(remark) || remark != "" && dtype.Name(strings.Trim(remark, ") ")) == "" && !markdown.Mentions(remark, "计算", "精度", "comput", "cast", "默认", "default") {
		return nil
	}
	for _, filler := range []string{"仅支持", "支持", "和", "或", "及", "。", "torch.", " and ", " or "} {
		text = strings.ReplaceAll(text, filler, " ")
	}
	var names []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \n,/.;|[]", r) }) {
		if dtype.Name(word) == "" {
			return nil
		}
		names = append(names, dtype.Name(word))
	}
	return names
}
