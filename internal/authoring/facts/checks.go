package facts

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Check is a condition that the host tests before it launches.
type Check struct {
	Fact
	// Rejects means that the call fails if the condition holds. Otherwise it fails unless it does.
	Rejects bool
	// Message is the error's text, with "…" for each value in it.
	Message string
}

var checkKinds = []string{"call_expression", "if_statement", "elif_clause", "assert_statement"}

// Checks returns the host's checks, but for those of null pointers and of another function's status.
func Checks(op *project.Operator) []Check {
	var checks []Check
	for _, s := range hostCode(op) {
		for node := range s.root.All(checkKinds...) {
			test, rejects, message := checkIn(node)
			if test == nil || test.Broken || isPlumbing(test) {
				continue
			}
			checks = append(checks, Check{Fact{s.at(node), test.Code(), conditions(node)}, rejects, message})
		}
	}
	return checks
}

func checkIn(node *syntax.Node) (test *syntax.Node, rejects bool, message string) {
	switch call := ascendc.CallOf(node); {
	case node.Is("assert_statement") && len(node.Operands()) > 0:
		return node.Operands()[0], false, firstLiteral(node.Operands()[1:]...)
	case node.Is("if_statement", "elif_clause"):
		body := node.Field("consequence")
		last := body
		if statements := body.Operands(); body.Is("block", "compound_statement") && len(statements) > 0 {
			last = statements[len(statements)-1]
		}
		if last.Is("raise_statement", "throw_statement") || last.Is("return_statement") && strings.Contains(last.Text(), "GRAPH_FAILED") {
			return testOf(node), true, firstLiteral(body)
		}
	case call == nil || len(call.Args) == 0:
	case slices.Contains([]string{"TORCH_CHECK", "TORCH_CHECK_VALUE", "TORCH_CHECK_TYPE", "TORCH_CHECK_INDEX", "TORCH_INTERNAL_ASSERT"}, call.Name):
		for _, part := range call.Args[1:] {
			if part.Is("string_literal", "concatenated_string") {
				message += firstLiteral(part)
			} else {
				message += "…"
			}
		}
		return call.Args[0], false, message
	case ascendc.FunctionName(node) == "IsCapable": // another tiling takes over
	case slices.Contains([]string{"OP_CHECK_IF", "OPS_ERR_IF", "OP_TILING_CHECK"}, call.Name) && fails(node.Text()[call.Args[0].End-node.Start:]),
		// Outside tiling code, CANN has macros of these names that test the other way round.
		(call.Name == "OP_CHECK" || call.Name == "OPS_CHECK") && strings.Contains(node.Text(), "GRAPH_FAILED"):
		return call.Args[0], true, firstLiteral(call.Args[1:]...)
	}
	return nil, false, ""
}

// fails tells a macro's action that ends in an error from one that only logs, or returns early.
func fails(action string) bool {
	return strings.Contains(action, "FAILED") || strings.Contains(action, "return false")
}

// firstLiteral returns the content of the first string that reads as a sentence.
func firstLiteral(nodes ...*syntax.Node) string {
	for _, node := range nodes {
		for literal := range node.All("concatenated_string", "string_literal", "string") {
			var text strings.Builder
			for part := range literal.All("string_content", "interpolation") {
				text.WriteString(part.Text())
			}
			if literal == node || strings.Contains(text.String(), " ") {
				return text.String()
			}
		}
	}
	return ""
}

func isPlumbing(test *syntax.Node) bool {
	return !slices.ContainsFunc(ascendc.Operands(test, "||", "&&"), func(part *syntax.Node) bool {
		sides := part.Field("left").Code() + " " + part.Field("right").Code()
		return !strings.Contains(sides, "nullptr") && !strings.Contains(sides, "GRAPH_SUCCESS") && !strings.Contains(sides, "GRAPH_FAILED")
	})
}
