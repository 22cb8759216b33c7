package project

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/launch"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// CalledTypes returns the operator types that a C++ file calls through CANN: X for EXEC_NPU_CMD(aclnnX, ...), and for Name("X") of an OpCommand.
func (p *Project) CalledTypes(name string) []string {
	commands := p.Mentions(name, "OpCommand")
	if !commands && !p.Mentions(name, launch.NPUCommand) {
		return nil
	}
	var types []string
	for function, argument := range cpp.Calls(cpp.Code(p.Content(name))) {
		if called, ok := strings.CutPrefix(argument.Text, "aclnn"); ok && strings.HasPrefix(function.Text, launch.NPUCommand) {
			types = append(types, called)
		} else if commands && function.Text == "Name" && argument.Kind == syntax.Literal {
			types = append(types, unquote(argument.Text))
		}
	}
	return types
}

// HasType reports whether CANN knows the operator by a type: one that its host registers, or its own name in CamelCase.
func (o *Operator) HasType(called string) bool {
	if o.IsTriton() {
		return false
	}
	return o.IsNamedAfter(called) || slices.Contains(o.RegisteredTypes(), called)
}

// IsNamedAfter reports whether the operator's name is that of a type, in snake case.
func (o *Operator) IsNamedAfter(operatorType string) bool {
	return strings.EqualFold(operatorType, strings.ReplaceAll(o.Name, "_", ""))
}

// RegisteredTypes returns the operator types that the host registers with CANN.
func (o *Operator) RegisteredTypes() []string {
	return cached(o, "types", func() []string {
		var types []string
		for _, name := range o.HostFiles() {
			types = append(types, opdef.Types(o.Project.Content(name))...)
		}
		return types
	})
}
