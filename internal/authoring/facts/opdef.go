package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
)

// Chips returns the names that an OpDef gives to AddConfig.
func Chips(def *opdef.Def) []Fact {
	var chips []Fact
	for _, c := range def.Chips {
		fact := Fact{Place: project.Place{Path: def.Path, Line: c.Line}, Code: cmp.Or(c.Unit, c.Node.Field("arguments").First().Code())}
		if c.Node != nil {
			fact.When = conditions(c.Node)
		}
		chips = append(chips, fact)
	}
	return chips
}

// Types returns a tensor's dtypes, by PyTorch's names where it has them, or an attribute's type.
func Types(port *opdef.Port) []string {
	if port.Type != "" {
		return []string{port.Type}
	}
	return distinct(port.Dtypes, func(name string) string { return cmp.Or(dtype.OfGE(name).Name, name) })
}

// Formats returns a tensor's formats, such as ND.
func Formats(port *opdef.Port) []string {
	return distinct(port.Formats, func(name string) string { return strings.TrimPrefix(name, "FORMAT_") })
}

// distinct returns each item of a list once, or the code of a list that is computed.
func distinct(list opdef.List, spell func(string) string) []string {
	if list.Items == nil && list.Code != nil {
		return []string{list.Code.Code()}
	}
	var names []string
	for _, item := range list.Items {
		if !slices.Contains(names, spell(item)) {
			names = append(names, spell(item))
		}
	}
	return names
}
