package ascendc

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/integer"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Type is a type with its aliases followed. The zero Type is unknown.
type Type struct {
	// Name is without its namespace.
	Name string
	Args []*syntax.Node
	// Generic means a template's parameter, whose name tells nothing.
	Generic        bool
	Pointer, Array bool

	class *syntax.Node
}

// Bits returns the width of a number type, or 0.
func (t Type) Bits() int {
	if t.Generic || t.Pointer || t.Array {
		return 0
	}
	return dtype.OfCpp(t.Name).Bits
}

// IsInteger reports whether it is a known integer type.
func (t Type) IsInteger() bool { return t.Bits() > 0 && dtype.OfCpp(t.Name).IsInteger() }

// Is reports whether it is a value of one of the named classes.
func (t Type) Is(names ...string) bool {
	return slices.Contains(names, t.Name) && !t.Generic && !t.Pointer && !t.Array
}

// Arg returns a template argument, or nil.
func (t Type) Arg(i int) *syntax.Node { return xslices.At(t.Args, i) }

// Element returns the type of the elements of an expression that is a tensor.
func (u *Unit) Element(node *syntax.Node) Type {
	if tensor := u.TypeOf(node); tensor.Is("GlobalTensor", "LocalTensor") {
		return u.Resolve(tensor.Arg(0))
	}
	return Type{}
}

// Resolve returns the type that a node spells.
func (u *Unit) Resolve(node *syntax.Node) Type {
	return u.remember(node, func() Type {
		switch {
		case node.Is("type_descriptor"):
			resolved := u.Resolve(node.Field("type"))
			resolved.Pointer = resolved.Pointer || node.Field("declarator").Is("abstract_pointer_declarator")
			return resolved
		case node.Is("sized_type_specifier"):
			for _, name := range []string{"double", "long", "short", "char"} {
				if strings.Contains(node.Spelling(), name) {
					return Type{Name: name}
				}
			}
			return Type{Name: "int"}
		}
		last := LastName(node)
		if last == nil {
			return Type{}
		}
		resolved := Type{Name: last.Text()}
		if last.Parent.Is("template_type", "template_function") {
			resolved.Args = last.Parent.Field("arguments").Operands()
		}
		decl := u.DeclOf(node)
		switch {
		case decl == nil && node.Is("type_identifier", "identifier") && len(u.candidates(last.Text(), node)) > 0:
			return Type{}
		case decl == nil, resolved.Bits() > 0:
		case decl.Kind == Alias && len(resolved.Args) == 0 && !decl.Array:
			resolved = u.Resolve(decl.Type)
			resolved.Pointer = resolved.Pointer || decl.Pointer
		case decl.Kind == Macro:
			return macroType(decl)
		case u.bound[decl.Name] != nil:
			return u.Resolve(u.bound[decl.Name])
		case decl.Kind == TemplateParameter:
			resolved.Generic = true
		case decl.Kind == Class:
			resolved.class = decl.Type
		case decl.Kind == Alias && LastName(decl.Type).Text() == resolved.Name:
			// An alias that bears the name of the template that it instantiates.
		default:
			return Type{}
		}
		return resolved
	})
}

// macroType returns the number type that a macro stands for. Of any other body nothing is known.
func macroType(macro *Decl) Type {
	body := slices.Collect(cpp.Tokens(macro.Value.Text()))
	if len(body) == 1 && dtype.OfCpp(body[0].Text).Bits > 0 {
		return Type{Name: body[0].Text}
	}
	return Type{Name: macro.Name.Text(), Generic: true}
}

// remember works a node's type out once, and gives "unknown" to a type that depends on itself.
func (u *Unit) remember(node *syntax.Node, compute func() Type) Type {
	known, ok := u.types[node]
	if ok || node == nil || u.depth > maxFollowed {
		return known
	}
	u.types[node] = Type{}
	u.depth++
	known = compute()
	u.depth--
	u.types[node] = known
	return known
}

// TypeOfDecl returns the type of a variable, or a function's result.
func (u *Unit) TypeOfDecl(decl *Decl) Type {
	switch {
	case decl == nil || decl.Kind == Alias || decl.Kind == Class:
		return Type{}
	case decl.Kind == Macro:
		return u.TypeOf(u.expansion(decl))
	case decl.Type.Is("placeholder_type_specifier"):
		if decl.Value.Is("initializer_list", "argument_list") {
			return Type{}
		}
		return u.TypeOf(decl.Value)
	}
	resolved := u.Resolve(decl.Type)
	resolved.Pointer, resolved.Array = resolved.Pointer || decl.Pointer, decl.Array
	return resolved
}

// TypeOf returns the type of an expression.
func (u *Unit) TypeOf(node *syntax.Node) Type {
	node = node.Bare()
	return u.remember(node, func() Type {
		if to, _ := Cast(node); to != nil {
			return u.Resolve(to)
		}
		if call := CallOf(node); call != nil {
			return u.result(call)
		}
		switch node.Kind {
		case "identifier", "field_expression", "qualified_identifier":
			return u.TypeOfDecl(u.DeclOf(node))
		case "number_literal":
			if v := integer.Literal(node.Text()); !v.Exact {
				return Type{}
			} else if v.N >= 1<<31 || strings.ContainsAny(node.Text(), "lL") {
				return Type{Name: "int64_t"}
			}
			return Type{Name: "int"}
		case "sizeof_expression":
			return Type{Name: "size_t"}
		case "subscript_expression":
			whole := u.TypeOf(node.Field("argument"))
			switch {
			case whole.Array:
				whole.Array = false
			case whole.Pointer:
				whole.Pointer = false
			case !whole.Is("GlobalTensor", "LocalTensor"):
				return Type{}
			}
			return whole
		case "binary_expression":
			if node.Field("operator").Is("+", "-", "*", "/", "%") {
				return wider(u.TypeOf(node.Field("left")), u.TypeOf(node.Field("right")))
			}
		case "conditional_expression":
			return wider(u.TypeOf(node.Field("consequence")), u.TypeOf(node.Field("alternative")))
		}
		return Type{}
	})
}

// wider returns the type in which two integers are combined, sign aside.
func wider(a, b Type) Type {
	switch {
	case !a.IsInteger() || !b.IsInteger():
		return Type{}
	case a.Bits() == 64 || b.Bits() == 64:
		return Type{Name: "int64_t"}
	}
	return Type{Name: "int"}
}

// result returns the type of a call: one of the unit's own functions, or one of the few of AscendC and Catlass that matter here.
func (u *Unit) result(call *Call) Type {
	if call.Receiver == nil {
		if decl := u.DeclOf(call.Node.Field("function")); decl != nil && decl.Kind == Function && !decl.Type.Is("placeholder_type_specifier") {
			return u.TypeOfDecl(decl)
		}
		return Type{}
	}
	switch receiver := u.TypeOf(call.Receiver); call.Name {
	case "AllocTensor", "DeQue", "Get", "GetWithOffset", "GetBufferByByte":
		if len(call.TemplateArgs) > 0 && (call.Name != "Get" || receiver.Is("TBuf")) {
			return Type{Name: "LocalTensor", Args: call.TemplateArgs[len(call.TemplateArgs)-1:]}
		}
	case "ReinterpretCast":
		if receiver.Is("LocalTensor", "GlobalTensor") {
			return Type{Name: receiver.Name, Args: call.TemplateArgs}
		}
	case "GetValue":
		return u.Element(call.Receiver)
	case "m", "n", "k", "row", "column":
		if receiver.Is("GemmCoord", "GemvCoord", "MatrixCoord") {
			return Type{Name: "uint32_t"}
		}
	}
	return Type{}
}
