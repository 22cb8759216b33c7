package facts

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// testOf returns what an if, a switch or a loop tests.
func testOf(branch *syntax.Node) *syntax.Node {
	test := branch.Field("condition")
	if test.Is("condition_clause") {
		return test.Field("value")
	}
	return test
}

func condition(branch *syntax.Node) string { return testOf(branch).Bare().Code() }

func conditions(node *syntax.Node) []string {
	var when []string
	for ; node.Parent != nil && !node.Is("function_definition"); node = node.Parent {
		switch parent := node.Parent; {
		case node.FieldName == "consequence" && (parent.Is("elif_clause") || parent.Is("if_statement") && parent.Parent.Is("else_clause")):
			when = append(when, "else if "+condition(parent))
			for node = parent; node.Is("elif_clause") || node.Parent.Is("else_clause"); { // to the head of the chain
				if node = node.Parent; node.Is("else_clause") {
					node = node.Parent
				}
			}
			return slices.Concat(conditions(node), reversed(when))
		case node.FieldName == "consequence" && parent.Is("if_statement"):
			when = append(when, condition(parent))
		case node.FieldName == "alternative" && parent.Is("if_statement"):
			// Python lists its elif clauses side by side.
			for _, earlier := range slices.Backward(parent.Children) {
				if earlier.Is("elif_clause") && earlier.Start < node.Start {
					when = append(when, "not ("+condition(earlier)+")")
				}
			}
			when = append(when, "not ("+condition(parent)+")")
		case node.FieldName == "body" && parent.Is("while_statement", "for_statement", "for_range_loop"):
			header := parent.Text()[:node.Start-parent.Start]
			header, _, _ = strings.Cut(header, "//")
			when = append(when, strings.TrimSuffix(strings.Join(strings.Fields(header), " "), ":"))
		case parent.Is("case_statement"):
			label := "default"
			if value := parent.Field("value"); value != nil {
				label = "case " + value.Code()
			}
			when = append(when, "switch ("+condition(parent.Enclosing("switch_statement"))+") "+label)
		case parent.Is("preproc_if", "preproc_ifdef", "preproc_elif", "preproc_else") && node.FieldName != "alternative":
			directive, _, _ := strings.Cut(parent.Text(), "\n")
			when = append(when, strings.TrimSpace(directive))
		}
	}
	return reversed(when)
}

func reversed(items []string) []string {
	slices.Reverse(items)
	return items
}
