// Package tilingtest reads the gtest files in which CANN's libraries test a tiling, for the tensors and attributes that they give it.
// It compiles nothing. A test whose values it cannot work out is left out.
package tilingtest

import (
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Context is what one test gives the tiling.
type Context struct {
	Test            string
	Line            int
	Inputs, Outputs Side
	// Attributes are in the OpDef's order. Each is a bool, an int64, a float64, a string, or a list of those.
	Attributes []any
}

// Side is the inputs or the outputs.
type Side struct {
	// Tensors has nil for one that is absent.
	Tensors []*Tensor
	// Instances counts the tensors of each port, if the test says so.
	Instances []int64
}

// Tensor has CANN's names, such as DT_FLOAT and FORMAT_ND.
type Tensor struct {
	Shape         []int64
	DType, Format string
	// Values are given only where the tiling reads them.
	Values []any
}

// otherChips are the words by which a path or a test shows that it is not for the A2 and A3.
var otherChips = []string{"arch35", "arch20", "regbase", "ascend950", "910_95", "310p", "310b", "kirin", "mc62"}

func isForOtherChip(text string) bool { return naming.Contains(strings.ToLower(text), otherChips...) }

// IsFile reports whether a path is named like the test of a tiling for the A2 and A3.
func IsFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasPrefix(base, "test") && strings.Contains(base, "tiling") && path.Ext(base) == ".cpp" && !isForOtherChip(name)
}

// Read returns the contexts of the tests that are for the A2 and A3, and expect the tiling to succeed.
func Read(text string) ([]Context, error) {
	file, err := syntax.ParseCpp(text)
	if err != nil {
		return nil, err
	}
	r := &reader{globals: scope{}, functions: map[string]*syntax.Node{}, fields: map[string]int{}, params: map[string][]any{}}
	var tests []*syntax.Node
	file.Root.Walk(func(node *syntax.Node) bool {
		switch name := node.Field("declarator").Field("declarator").Text(); {
		case node.Is("struct_specifier"):
			r.noteFields(node)
		case node.Is("declaration"):
			r.execute(node, r.globals)
		case node.Is("call_expression") && strings.HasPrefix(node.Field("function").Text(), "INSTANTIATE_TEST_"):
			r.noteParams(node.Field("arguments").Operands())
		case !node.Is("function_definition"):
			return true
		case name == "TEST" || name == "TEST_F" || name == "TEST_P":
			tests = append(tests, node)
		default:
			r.functions[name] = node
		}
		return false
	})
	var contexts []Context
	for _, test := range tests {
		if r.steps > mostSteps {
			break
		}
		suite, name, _ := strings.Cut(strings.Trim(test.Field("declarator").Field("parameters").Code(), "()"), ",")
		params, isParameterised := r.params[strings.TrimSpace(suite)]
		if !isParameterised {
			params = []any{nil}
		}
		for _, r.param = range params {
			contexts = append(contexts, r.test(test, strings.TrimSpace(name))...)
		}
	}
	return contexts, nil
}

// noteFields keeps the position of each field of a struct. Values have no types here, so a name that two structs place differently is unknown.
func (r *reader) noteFields(definition *syntax.Node) {
	position := 0
	for _, member := range definition.Field("body").Operands() {
		for name := range member.Field("declarator").All("field_identifier") {
			if other, seen := r.fields[name.Text()]; seen && other != position {
				r.fields[name.Text()] = -1
			} else {
				r.fields[name.Text()] = position
			}
			position++
		}
	}
}

// noteParams takes the arguments of gtest's macro: a prefix, the suite, and Values or ValuesIn.
func (r *reader) noteParams(args []*syntax.Node) {
	suite, generator := xslices.At(args, 1).Text(), xslices.At(args, 2)
	values := r.values(generator.Field("arguments"), r.globals)
	if lastName(generator.Field("function")) == "ValuesIn" {
		values = listOf(xslices.At(values, 0))
	}
	r.steps += len(values)
	if r.steps < mostSteps {
		r.params[suite] = append(r.params[suite], values...)
	}
}

func (r *reader) test(function *syntax.Node, name string) []Context {
	r.built, r.isVoid = nil, isForOtherChip(name)
	r.execute(function.Field("body"), scope{})
	var contexts []Context
	for _, made := range r.built {
		if context, ok := made.context(); ok && !r.isVoid {
			context.Test, context.Line = name, function.Line
			contexts = append(contexts, context)
		}
	}
	return contexts
}
