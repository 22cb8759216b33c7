package pycode

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Meaning is equal for two pieces of Python that differ only in comments and layout.
func Meaning(code *syntax.Node) string {
	var text strings.Builder
	var write func(*syntax.Node)
	write = func(node *syntax.Node) {
		switch {
		case node.Is("comment", ",", "line_continuation"), node.Is("expression_statement") && node.First().Is("string"):
		case len(node.Children) == 0 || node.Is("string"):
			text.WriteString(node.Text() + " ")
		default:
			text.WriteString("<") // indentation is no token, but the nesting shows it
			for _, child := range node.Children {
				write(child)
			}
			text.WriteString(">")
		}
	}
	write(code)
	return text.String()
}
