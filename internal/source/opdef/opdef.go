// Package opdef reads the OpDef classes with which operators are registered with CANN.
package opdef

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

const (
	base     = "OpDef"
	register = "OP_ADD"
	addChip  = "AddConfig"
)

// TilingData is the macro that opens a structure of tiling data which CANN generates for the kernel.
const TilingData = "BEGIN_TILING_DATA_DEF"

// implementers start the macros that give CANN an operator's tiling and its shapes.
var implementers = []string{"IMPL_OP", "REGISTER_OPS_TILING", "REGISTER_TILING_TEMPLATE"}

// Marks are the words of which a source with an OpDef has one.
var Marks = []string{base, addChip}

// Registration returns the first macro with which a source joins CANN's operator framework. It does not parse it.
func Registration(text string) (syntax.Token, bool) {
	if strings.Contains(text, register) || naming.Contains(text, implementers...) {
		for name := range cpp.Calls(cpp.Tokens(text)) {
			if name.Text == register || naming.HasPrefix(name.Text, implementers...) {
				return name, true
			}
		}
	}
	return syntax.Token{}, false
}

// IsUsed reports whether a source is written for CANN's operator framework. It does not parse it.
func IsUsed(text string) bool {
	_, registers := Registration(text)
	return registers || cpp.Mentions(text, base)
}

// Implements reports whether a source registers a tiling or an inference, and names an operator type. It does not parse it.
func Implements(text, operatorType string) bool {
	if _, registers := Registration(text); !registers && !naming.Contains(text, implementers...) {
		return false
	}
	for _, argument := range cpp.Calls(cpp.Tokens(text)) {
		if strings.Trim(argument.Text, `"`) == operatorType {
			return true
		}
	}
	return false
}

// OnlyInfers reports whether a source registers an inference, and neither an OpDef nor a tiling. It does not parse it.
func OnlyInfers(text string) bool {
	return cpp.Mentions(text, "IMPL_OP") && !cpp.Mentions(text, register, "TilingContext", "IMPL_OP_OPTILING", "REGISTER_OPS_TILING", "REGISTER_TILING")
}

// Types returns the operator types that a source registers. It does not parse it.
func Types(text string) []string {
	if !strings.Contains(text, register) {
		return nil
	}
	var types []string
	for name, argument := range cpp.Calls(cpp.Code(text)) {
		if name.Text == register {
			types = append(types, argument.Text)
		}
	}
	return types
}

// Defs are the definitions of one operator.
type Defs []*Def

// Def is one OpDef class.
type Def struct {
	// Name is empty for ports and chips that stand in no class.
	Name, Path string
	Line       int
	// Ports are in source order, with those of chips' own configurations among them.
	Ports []*Port
	Chips []Chip
}

// Role is the method that declares a port.
type Role string

// The roles.
const (
	Input  Role = "Input"
	Output Role = "Output"
	Attr   Role = "Attr"
)

// Presence says how many values a port takes. It is empty where the code leaves it to the default, which is Required.
type Presence string

// The presences. A Dynamic port takes a list of tensors.
const (
	Required Presence = "REQUIRED"
	Optional Presence = "OPTIONAL"
	Dynamic  Presence = "DYNAMIC"
)

// Port is an input, an output or an attribute.
type Port struct {
	// Node is the call that declares it.
	Node     *syntax.Node
	Role     Role
	Name     string
	Presence Presence
	// Config is the variable that holds one chip's own ports, and is empty for those of the operator itself.
	// Filling counts the chips that were given that variable before.
	Config  string
	Filling int

	Dtypes, Formats, UnknownShapeFormats List
	// Follows names the input whose dtype it takes.
	Follows string
	// ValueDepend marks an input whose values the host reads, and AutoContiguous one that CANN makes contiguous.
	ValueDepend, AutoContiguous bool

	// Type is an attribute's, such as Int or ListFloat. Default is C++, with a constant's value in place of its name.
	Type, Default string
}

// List gives the dtypes or the formats of a port: one for each combination.
type List struct {
	// Method is the name in the call that gives it, or nil, and Code that call's argument.
	Method, Code *syntax.Node
	// Items are such as DT_FLOAT16 or FORMAT_ND. There are none where the list is computed.
	Items []string
	// Free marks a list each of whose items goes with every combination of the other ports.
	Free bool
	// Literal marks a list in braces with no variable or macro in it.
	Literal bool
}

// Chip is one AddConfig.
type Chip struct {
	// Unit is such as ascend910b, and is empty where it is computed.
	Unit string
	Line int
	// Node is the call, and is nil where it stands in a macro or does not parse.
	Node *syntax.Node
	// Ports are those of its own configuration. A later one replaces an earlier one of its name.
	Ports []*Port
}

// Own returns the ports of the operator itself that have one of the roles, in declared order.
func (d *Def) Own(roles ...Role) []*Port {
	return slices.DeleteFunc(slices.Clone(d.Ports), func(p *Port) bool { return p.Config != "" || !slices.Contains(roles, p.Role) })
}

// Tensors returns the inputs and then the outputs as a chip has them. The zero Chip has those of the operator itself.
func (d *Def) Tensors(on Chip) []*Port {
	ports := append(d.Own(Input), d.Own(Output)...)
	for _, own := range on.Ports {
		if i := slices.IndexFunc(ports, func(p *Port) bool { return p.Role == own.Role && p.Name == own.Name }); i >= 0 {
			ports[i] = own
		}
	}
	return ports
}

// Units returns the chips that the definitions declare. One that is computed is "".
func (defs Defs) Units() []string {
	var units []string
	for _, def := range defs {
		for _, c := range def.Chips {
			units = append(units, c.Unit)
		}
	}
	return units
}

// Excludes reports whether the definitions are known to declare only other chips than those of a family.
func (defs Defs) Excludes(family chip.Family) bool {
	units := defs.Units()
	return family != "" && len(units) > 0 && !slices.ContainsFunc(units, func(unit string) bool { return unit == "" || chip.FamilyOfUnit(unit) == family })
}
