package ascendc

import (
	"cmp"
	"strings"

	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Call is a call of a function or a method, or a cast that is written like one.
type Call struct {
	Node *syntax.Node
	// Name is without its namespace, and Scope is the outermost namespace.
	Name, Scope string
	// Receiver is the object of a method.
	Receiver           *syntax.Node
	TemplateArgs, Args []*syntax.Node
}

// CallOf returns the call that an expression is, or nil.
func CallOf(node *syntax.Node) *Call {
	var call Call
	var callee *syntax.Node
	switch {
	case node.Is("call_expression"):
		callee, call.Args = node.Field("function"), node.Field("arguments").Operands()
	case node.Is("binary_expression") && node.Field("operator").Is(">") && node.Field("right").Is("parenthesized_expression"):
		// Without knowing the types, queue.EnQue<T>(x) reads as two comparisons.
		left := node.Field("left")
		if !left.Field("operator").Is("<") {
			return nil
		}
		callee, call.TemplateArgs = left.Field("left"), []*syntax.Node{left.Field("right")}
		rest := node.Field("right").First()
		for ; rest.Is("comma_expression"); rest = rest.Field("right") {
			call.Args = append(call.Args, rest.Field("left"))
		}
		call.Args = append(call.Args, rest)
	default:
		return nil
	}
	for callee != nil {
		switch callee.Kind {
		case "field_expression":
			call.Receiver, callee = callee.Field("argument"), callee.Field("field")
		case "qualified_identifier":
			call.Scope = cmp.Or(call.Scope, callee.Field("scope").Text())
			callee = callee.Field("name")
		case "template_function", "template_method":
			call.TemplateArgs, callee = callee.Field("arguments").Operands(), callee.Field("name")
		case "dependent_name":
			callee = callee.First()
		case "identifier", "field_identifier", "primitive_type":
			found := call
			found.Node, found.Name = node, callee.Text()
			return &found
		default:
			return nil
		}
	}
	return nil
}

// Arg returns an argument, or nil.
func (c *Call) Arg(i int) *syntax.Node { return xslices.At(c.Args, i) }

// TemplateArg returns a template argument, or nil.
func (c *Call) TemplateArg(i int) *syntax.Node { return xslices.At(c.TemplateArgs, i) }

// IsAPI reports whether the call can be one of AscendC's own free functions.
func (u *Unit) IsAPI(c *Call) bool {
	if c.Receiver != nil || strings.Contains(c.Node.Children[0].Spelling(), "MicroAPI ::") {
		return false
	}
	return c.Scope == "AscendC" || c.Scope == "" && len(u.candidates(c.Name, c.Node)) == 0
}

// CallAround returns the call that has the node as a whole argument or as its receiver, or nil.
func CallAround(node *syntax.Node) *Call {
	outer := node.Parent
	switch {
	case outer.Is("argument_list"):
		return CallOf(outer.Parent)
	case outer.Is("parenthesized_expression", "comma_expression"):
		// These are the arguments of a call that reads as two comparisons.
		for outer.Is("comma_expression") {
			outer = outer.Parent
		}
		if outer.FieldName == "right" {
			return CallOf(outer.Parent)
		}
	case outer.Is("field_expression") && node.FieldName == "argument":
		if outer.Parent.Is("binary_expression") {
			outer = outer.Parent
		}
		if call := CallOf(outer.Parent); call != nil && call.Receiver == node {
			return call
		}
	}
	return nil
}

// Cast returns the type and the operand of a cast of any spelling, or nils.
func Cast(node *syntax.Node) (to, operand *syntax.Node) {
	if node.Is("cast_expression") {
		return node.Field("type"), node.Field("value")
	}
	switch call := CallOf(node); {
	case call == nil || len(call.Args) != 1 || call.Receiver != nil:
	case call.Name == "static_cast" || call.Name == "reinterpret_cast":
		return call.TemplateArg(0), call.Args[0]
	case dtype.OfCpp(call.Name).IsInteger() && len(call.TemplateArgs) == 0:
		return node.Field("function"), call.Args[0]
	}
	return nil, nil
}

// Operands flattens a chain of the operators, such as a * b * c, through parentheses.
func Operands(node *syntax.Node, operators ...string) []*syntax.Node {
	return appendOperands(nil, node, operators)
}

func appendOperands(list []*syntax.Node, node *syntax.Node, operators []string) []*syntax.Node {
	if node = node.Bare(); node.Is("binary_expression") && node.Field("operator").Is(operators...) {
		return appendOperands(appendOperands(list, node.Field("left"), operators), node.Field("right"), operators)
	}
	return append(list, node)
}

// Index returns what stands in the brackets of a subscript.
func Index(subscript *syntax.Node) *syntax.Node { return subscript.Field("indices").First() }

// LastName returns the last part of a name such as AscendC::HardEvent::V_S or this->queue, or nil.
func LastName(node *syntax.Node) *syntax.Node {
	for node != nil {
		switch node.Kind {
		case "identifier", "field_identifier", "type_identifier", "namespace_identifier", "primitive_type":
			return node
		case "qualified_identifier", "template_type", "template_function", "template_method":
			node = node.Field("name")
		case "field_expression":
			node = node.Field("field")
		case "type_descriptor":
			node = node.Field("type")
		case "dependent_type", "dependent_name", "parenthesized_expression":
			node = node.First()
		default:
			return nil
		}
	}
	return nil
}

// Symbol returns the variable that an expression such as this->tiles[i] is based on, or "". It serves as an issue's key.
func Symbol(node *syntax.Node) string {
	for node = node.Bare(); node.Is("subscript_expression"); {
		node = node.Field("argument").Bare()
	}
	return LastName(node).Text()
}

// QualifiedBy reports whether a name's innermost namespace or class is the given one, as HardEvent is that of AscendC::HardEvent::V_S.
func QualifiedBy(name *syntax.Node, scope string) bool {
	last := LastName(name)
	return last != nil && last.Parent.Field("scope").Text() == scope
}
