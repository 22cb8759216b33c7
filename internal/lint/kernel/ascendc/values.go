package ascendc

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// BlockBytes is the unit of the Unified Buffer's addresses and of DataCopy's lengths.
const BlockBytes = 1 << blockBits

const blockBits = 5

// value is what is known of an integer: all of it, or its lowest bits. The zero value knows nothing.
type value struct {
	n     int64
	exact bool
	// known counts the low bits of n that hold, up to blockBits.
	known int
}

func exactly(n int64) value { return value{n: n, exact: true, known: blockBits} }

func truth(b bool) value {
	if b {
		return exactly(1)
	}
	return exactly(0)
}

// Value returns the value of a constant integer expression.
func (u *Unit) Value(node *syntax.Node) (int64, bool) {
	v := u.evaluate(node)
	return v.n, v.exact
}

// Remainder returns the remainder by BlockBytes of an expression times a factor. It is also known of, say, rows * 64 + 4.
func (u *Unit) Remainder(node *syntax.Node, factor int) (int64, bool) {
	v := combine("*", u.evaluate(node), exactly(int64(factor)))
	return v.n & (BlockBytes - 1), v.known == blockBits
}

func (u *Unit) evaluate(node *syntax.Node) value {
	known, ok := u.values[node]
	if ok || node == nil || u.depth > maxFollowed {
		return known
	}
	u.values[node] = value{}
	u.depth++
	known = fold(node, u.evaluate, u.leaf)
	u.depth--
	u.values[node] = known
	return known
}

// fold works out literals and operators, in code and in the conditions of #if alike.
func fold(node *syntax.Node, operand, leaf func(*syntax.Node) value) value {
	switch node.Kind {
	case "number_literal":
		if n, ok := parseInteger(node.Text()); ok {
			return exactly(n)
		}
		return value{}
	case "true", "false":
		return truth(node.Kind == "true")
	case "parenthesized_expression":
		return operand(node.First())
	case "unary_expression":
		switch v := operand(node.Field("argument")); node.Field("operator").Text() {
		case "!":
			return combine("==", v, exactly(0))
		case "-":
			return combine("-", exactly(0), v)
		}
		return value{}
	case "binary_expression":
		if CallOf(node) == nil {
			return combine(node.Field("operator").Text(), operand(node.Field("left")), operand(node.Field("right")))
		}
	case "conditional_expression":
		if condition := operand(node.Field("condition")); condition.exact && condition.n != 0 {
			return operand(node.Field("consequence"))
		} else if condition.exact {
			return operand(node.Field("alternative"))
		}
		return value{}
	}
	return leaf(node)
}

func (u *Unit) leaf(node *syntax.Node) value {
	if to, operand := Cast(node); to != nil {
		return narrowed(u.evaluate(operand), u.Resolve(to))
	}
	switch node.Kind {
	case "sizeof_expression":
		if bits := u.SizeOf(node).Bits(); bits >= 8 {
			return exactly(int64(bits / 8))
		}
	case "initializer_list", "argument_list":
		if operands := node.Operands(); len(operands) == 1 {
			return u.evaluate(operands[0])
		}
	case "identifier", "type_descriptor", "qualified_identifier", "field_expression":
		switch decl := u.DeclOf(node); {
		case decl == nil:
			return u.wellKnown(node)
		case decl.Kind == Macro:
			return u.evaluate(u.expansion(decl))
		case u.Definition(decl) != nil && decl.Type.Is("placeholder_type_specifier"), decl.Type == nil:
			return u.evaluate(decl.Value)
		default:
			return narrowed(u.evaluate(u.Definition(decl)), u.TypeOfDecl(decl))
		}
	}
	return value{}
}

// wellKnown returns the constants of AscendC and Catlass that offsets and tiles are made of.
func (u *Unit) wellKnown(node *syntax.Node) value {
	last := LastName(node)
	if last == nil || node.Is("field_expression") || len(u.candidates(last.Text(), node)) > 0 {
		return value{}
	}
	name := last.Text()
	if number, ok := strings.CutPrefix(name, "EVENT_ID"); ok {
		if n, ok := parseInteger(number); ok {
			return exactly(n)
		}
	}
	if name == "ONE_BLK_SIZE" || name == "BYTE_PER_BLK" {
		return exactly(BlockBytes)
	}
	if axis := strings.Index("MNK", name); axis >= 0 && len(name) == 1 {
		if shape := u.Resolve(last.Parent.Field("scope")); shape.Is("GemmShape") {
			return u.evaluate(shape.Arg(axis))
		}
	}
	return value{}
}

// narrowed returns a value as a variable of the type holds it; unknown where it may not fit.
func narrowed(v value, to Type) value {
	switch bits := to.Bits(); {
	case to.Is("event_t", "TEventID"):
	case !to.IsInteger(), to.Is("bool") && (!v.exact || v.n != 0 && v.n != 1), v.exact && bits < 64 && v.n >= 1<<bits:
		return value{}
	}
	return v
}

// SizeOf returns the type that a sizeof expression measures.
func (u *Unit) SizeOf(node *syntax.Node) Type {
	if measured := node.Field("type"); measured != nil {
		return u.Resolve(measured)
	}
	return u.Resolve(node.Field("value").Bare())
}

// Definition returns the initialiser of a constant, or of a local variable that nothing changes afterwards; else nil.
func (u *Unit) Definition(decl *Decl) *syntax.Node {
	switch {
	case decl == nil || decl.Kind != Variable || decl.Value == nil || decl.Pointer || decl.Array || decl.Reference:
		return nil
	case decl.Const && (!decl.Scope.Is("field_declaration_list") || decl.Static):
		return decl.Value
	case !decl.IsLocal():
		return nil
	}
	steady, ok := u.steady[decl]
	if !ok {
		var uses []*syntax.Node
		uses, steady = u.Uses(decl)
		for _, use := range uses {
			steady = steady && !u.MayChange(use)
		}
		u.steady[decl] = steady
	}
	if !steady {
		return nil
	}
	return decl.Value
}

// MayChange reports whether this use of an integer variable can write to it.
func (u *Unit) MayChange(use *syntax.Node) bool {
	switch outer := use.Parent; outer.Kind {
	case "assignment_expression":
		return use.FieldName == "left"
	case "update_expression", "pointer_expression", "parameter_declaration", "ERROR": // T x(n) reads as a function's declaration
		return true
	case "init_declarator":
		return outer.Field("declarator").Is("reference_declarator")
	case "argument_list":
		call := CallAround(use)
		return call == nil || !u.takesByValue(call)
	case "parenthesized_expression", "comma_expression":
		if call := CallAround(use); call != nil {
			return !u.takesByValue(call)
		}
		return u.MayChange(outer)
	}
	return false
}

func (u *Unit) takesByValue(call *Call) bool {
	if call.Receiver != nil {
		return HasPrefix(call.Name, "GetBufferByByte", "GetWithOffset", "InitBuffer", "GetValue", "SetValue", "SetGlobalBuffer")
	}
	_, vector := VectorAPIs[call.Name]
	return (vector || HasPrefix(call.Name, "DataCopy", "SetFlag", "WaitFlag", "static_cast")) && u.IsAPI(call)
}

// expansion returns the body of a macro as an expression, unless the operators around it could bind more tightly.
func (u *Unit) expansion(macro *Decl) *syntax.Node {
	body, ok := u.expansions[macro]
	if ok {
		return body
	}
	if file, err := syntax.ParseCpp("int x = " + macro.Value.Text() + "\n;"); err == nil && !file.Root.Broken {
		if body = file.Root.First().Field("declarator").Field("value"); body.Is("binary_expression") && !body.Field("operator").Is("*") {
			body = nil
		}
	}
	u.expansions[macro] = body
	return body
}
