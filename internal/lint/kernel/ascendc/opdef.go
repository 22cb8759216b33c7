package ascendc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/project"
)

// UsesOpDef reports whether CANN's own framework registers, builds and launches the operator.
func UsesOpDef(op *project.Operator) bool {
	return project.Cached(op.Project, op.Path()+"/", "uses OpDef", func() bool {
		host := op.HostFiles()
		return Mentions(op.Project, host, "OP_ADD", "IMPL_OP", "REGISTER_OPS_TILING", "REGISTER_TILING_TEMPLATE", "OpDef") &&
			!Mentions(op.Project, host, launchMacros...)
	})
}

// Definition is what an operator's OpDef classes declare.
type Definition struct {
	// Types are the names that OP_ADD registers with CANN.
	Types []string
	// Units are the chips of the AddConfig calls, such as ascend910b, and First is the first of those calls.
	Units []string
	First project.Place
	// Computed marks an AddConfig whose chip is not a literal.
	Computed bool
}

// DefinitionOf reads the OpDef classes of an operator's host sources.
func DefinitionOf(op *project.Operator) (definition Definition) {
	for _, name := range op.HostFiles() {
		text, _ := op.Project.Text(name)
		if !containsAny(text, "AddConfig", "OP_ADD") {
			continue
		}
		tokens := slices.Collect(Tokens(text))
		for i := 0; i+2 < len(tokens); i++ {
			switch argument := tokens[i+2].Text; {
			case tokens[i+1].Text != "(":
			case tokens[i].Text == "OP_ADD":
				definition.Types = append(definition.Types, argument)
			case tokens[i].Text != "AddConfig":
			case strings.HasPrefix(argument, `"`):
				definition.Units = append(definition.Units, strings.Trim(argument, `"`))
				definition.First = cmp.Or(definition.First, project.Place{Path: name, Line: tokens[i].Line})
			default:
				definition.Computed = true
			}
		}
	}
	return definition
}

// Excludes reports whether the operator is known to be declared only for other chips than those of a family.
func (d Definition) Excludes(family chip.Family) bool {
	return family != "" && len(d.Units) > 0 && !d.Computed &&
		!slices.ContainsFunc(d.Units, func(unit string) bool { return chip.FamilyOfUnit(unit) == family })
}
