package signature

import "github.com/ascend-opdev/opdev/internal/documents/markdown"

// DirectionColumn returns the column of a table of parameters that tells inputs from outputs, or -1.
func DirectionColumn(t *markdown.Table) int {
	return t.Column("输入/输出", "方向", "i/o", "in/out", "input/output", "direction")
}

// IsOutput reports whether a cell of that column says that a parameter is only an output.
func IsOutput(direction string) bool {
	return markdown.Mentions(direction, "输出", "返回", "out", "output", "return") && !markdown.Mentions(direction, "输入", "in", "input", "inout")
}
