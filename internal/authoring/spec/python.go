package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/pycode"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Tuple writes a shape as Python does.
func Tuple(shape []int64) string {
	if len(shape) == 1 {
		return fmt.Sprintf("(%d,)", shape[0])
	}
	return "(" + strings.Trim(message.Shape(shape), "[]") + ")"
}

// Float writes a number as a Python float.
func Float(value float64) string {
	text := strconv.FormatFloat(value, 'g', 10, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

// ParsePython returns the tree of a design's code if that has no syntax error, else nil.
func ParsePython(text string) *syntax.Node {
	code, err := pycode.Parse(strings.TrimSpace(text) + "\n")
	if err != nil || !code.Valid {
		return nil
	}
	return code.Root
}

// isConstant reports whether text is one Python expression that needs nothing but torch.
func isConstant(text string) bool {
	file, err := syntax.ParsePython("def f(value=" + text + "): pass")
	return err == nil && !file.Root.Broken && len(file.Root.First().Field("parameters").Operands()) == 1 && len(FreeNames(file.Root, []string{"torch"})) == 0
}

// Assigns reports whether Python code assigns each of the values.
func Assigns(code *syntax.Node, values []Value) bool {
	var assigned []string
	for assignment := range code.All("assignment") {
		assigned = slices.AppendSeq(assigned, markdown.Words(assignment.Field("left").Text()))
	}
	return containsAll(assigned, Names(values))
}

const builtins = `abs all any bool complex dict divmod enumerate filter float getattr hasattr int isinstance iter len list map max min next pow print
	range reversed round set slice sorted str sum tuple type zip AssertionError NotImplementedError RuntimeError TypeError ValueError`

// FreeNames returns the names that Python code reads, and that neither it nor the known names define.
func FreeNames(code *syntax.Node, known []string) []string {
	bound := map[string]bool{}
	for _, name := range slices.Concat(known, strings.Fields(builtins)) {
		bound[name] = true
	}
	var read []string
	for node := range code.All("identifier") {
		parent := node.Parent
		switch {
		case node.FieldName == "attribute" || node.FieldName == "name" && parent.Is("keyword_argument") || node.Enclosing("type") != nil:
		case node.FieldName == "left" && parent.Is("assignment", "for_statement", "for_in_clause"), node.FieldName == "name",
			parent.Is("parameters", "lambda_parameters", "typed_parameter", "pattern_list", "tuple_pattern", "list_splat_pattern", "dictionary_splat_pattern", "as_pattern_target"),
			node.Enclosing("import_statement", "import_from_statement") != nil:
			bound[node.Text()] = true
		default:
			read = append(read, node.Text())
		}
	}
	return slices.DeleteFunc(read, func(name string) bool {
		isKnown := bound[name]
		bound[name] = true // so that it is returned once
		return isKnown
	})
}
