package tilingtest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/integer"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// The work on one file is bounded, since helpers can call each other without end.
const (
	mostSteps = 2_000_000
	mostDepth = 8
)

// A value is a bool, an int64, a float64, a string, a symbol, a list, a *builder, or nil where it is not known.
// Whatever is constructed from values, such as a shape, is the list of them.
type (
	// symbol is a name that the file does not define, without its namespace.
	symbol string
	scope  map[string]any
)

const null symbol = "nullptr"

type reader struct {
	globals   scope
	functions map[string]*syntax.Node
	// fields has the position of each member of the file's structs, and params the values that each suite is run with.
	fields       map[string]int
	params       map[string][]any
	param        any
	steps, depth int
	built        []*builder
	// isVoid marks a test that expects a refusal, or is for another chip.
	isVoid bool
}

// lastName returns "vector" for std::vector<int>.
func lastName(node *syntax.Node) string {
	for node.Field("name") != nil {
		node = node.Field("name")
	}
	return node.Text()
}

func (r *reader) values(node *syntax.Node, local scope) []any {
	return append([]any{}, xslices.Map(node.Operands(), func(item *syntax.Node) any { return r.value(item, local) })...)
}

func (r *reader) value(node *syntax.Node, local scope) any {
	if r.steps++; node == nil || r.steps > mostSteps {
		return nil
	}
	switch {
	case node.Is("initializer_list", "argument_list"):
		return r.values(node, local)
	case node.Is("identifier", "qualified_identifier"):
		return r.named(lastName(node), local)
	case node.Is("null"):
		return null
	case node.Is("true", "false"):
		return node.Is("true")
	case node.Is("string_literal"):
		return r.noted(strings.Trim(node.Text(), `"`))
	case node.Is("number_literal") && !integer.Literal(node.Text()).Exact:
		if number, err := strconv.ParseFloat(strings.TrimRight(node.Text(), "fF"), 64); err == nil {
			return number
		}
	case node.Is("pointer_expression", "parenthesized_expression"):
		return r.value(node.First(), local)
	case node.Is("field_expression"):
		if position, known := r.fields[node.Field("field").Text()]; known && position >= 0 {
			return r.noted(xslices.At(listOf(r.value(node.Field("argument"), local)), position))
		}
	case node.Is("cast_expression"):
		return r.value(node.Field("value"), local)
	case node.Is("compound_literal_expression"):
		return r.construct(lastName(node.Field("type")), r.values(node.Field("value"), local))
	case node.Is("call_expression"):
		return r.call(node.Field("function"), r.values(node.Field("arguments"), local), local)
	case node.Is("assignment_expression") && node.Field("left").Is("identifier") && node.Field("operator").Text() == "=":
		local[node.Field("left").Text()] = r.value(node.Field("right"), local)
	case node.Is("assignment_expression", "update_expression"):
		forget(node.First(), local)
	default:
		if folded := integer.Fold(node, func(operand *syntax.Node) integer.Value { return asInteger(r.value(operand, local)) }); folded.Exact {
			return folded.N
		}
	}
	return nil
}

func asInteger(value any) integer.Value {
	switch v := value.(type) {
	case int64:
		return integer.Exactly(v)
	case bool:
		return integer.Truth(v)
	case symbol:
		if strings.HasPrefix(string(v), "DT_") {
			return integer.Enumerator(string(v))
		}
	}
	return integer.Value{}
}

func (r *reader) named(name string, local scope) any {
	for _, names := range []scope{local, r.globals} {
		if value, known := names[name]; known {
			return r.noted(value)
		}
	}
	r.isVoid = r.isVoid || name == "GRAPH_FAILED"
	return symbol(name)
}

// noted looks out for the name of another chip, which a test gives as a text or in a map.
func (r *reader) noted(value any) any {
	items := listOf(value)
	for _, item := range slices.Concat([]any{value}, xslices.FlatMap(items[:min(len(items), 4)], listOf)) {
		if text, ok := item.(string); ok && isForOtherChip(text) {
			r.isVoid = true
		}
	}
	return value
}

func listOf(value any) []any {
	items, _ := value.([]any)
	return items
}

func (r *reader) call(function *syntax.Node, args []any, local scope) any {
	if function.Is("field_expression") {
		return r.method(function.Field("argument"), lastName(function.Field("field")), args, local)
	}
	name := lastName(function)
	if defined := r.functions[name]; defined != nil {
		// A helper that makes a shape of one list does so in a loop, which is not followed.
		if lastName(defined.Field("type")) == "StorageShape" && len(args) == 1 && areCounts(listOf(args[0])) {
			return args
		}
		return r.enter(defined, args)
	}
	switch name {
	case "CreateFrom", "static_cast", "reinterpret_cast", "const_cast", "string", "move":
		return xslices.At(args, 0)
	case "GetParam":
		return r.param
	case "vector":
		if len(args) == 1 && listOf(args[0]) != nil {
			return args[0]
		}
	case "TilingContextFaker", "TilingContextPara", "TensorDescription", "TensorDesc", "OpAttr", "StorageShape", "Shape":
		return r.construct(name, args)
	}
	return nil
}

func (r *reader) enter(function *syntax.Node, args []any) any {
	if r.depth >= mostDepth {
		return nil
	}
	local := scope{}
	for i, parameter := range function.Field("declarator").Field("parameters").Operands() {
		value := xslices.At(args, i)
		if i >= len(args) {
			value = r.value(parameter.Field("default_value"), local)
		}
		local[declaredName(parameter.Field("declarator"))] = value
	}
	r.depth++
	returned, _ := r.execute(function.Field("body"), local)
	r.depth--
	return returned
}

func (r *reader) method(receiver *syntax.Node, name string, args []any, local scope) any {
	value := r.value(receiver, local)
	if made, ok := value.(*builder); ok {
		return made.take(name, args)
	}
	switch items, isList := value.([]any); {
	case name == "data" || name == "c_str":
		return value
	case name == "size" && isList:
		return int64(len(items))
	case name == "push_back" && isList && receiver.Is("identifier"):
		r.steps += len(items)
		local[receiver.Text()] = slices.Concat(items, args)
	case name == "empty" && isList:
		return len(items) == 0
	case mayChange(name):
		forget(receiver, local)
	}
	return nil
}

func mayChange(method string) bool {
	return !strings.HasPrefix(method, "Get") && !slices.Contains([]string{"size", "data", "empty", "c_str", "begin", "end", "at", "get"}, method)
}
