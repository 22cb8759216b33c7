package project

import (
	"iter"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// NPUCommand starts the names of the macros through which a host calls an aclnn function.
const NPUCommand = "EXEC_NPU_CMD"

// CalledTypes returns the operator types that a C++ file calls through CANN: X for EXEC_NPU_CMD(aclnnX, ...), and for Name("X") of an OpCommand.
func (p *Project) CalledTypes(name string) []string {
	commands := p.Mentions(name, "OpCommand")
	if !commands && !p.Mentions(name, NPUCommand) {
		return nil
	}
	var types []string
	for function, argument := range firstArguments(p.Content(name)) {
		if called, ok := strings.CutPrefix(argument.Text, "aclnn"); ok && strings.HasPrefix(function, NPUCommand) {
			types = append(types, called)
		} else if commands && function == "Name" && argument.Kind == syntax.Literal {
			types = append(types, unquote(argument.Text))
		}
	}
	return types
}

// HasType reports whether CANN knows the operator by a type: one that its host registers, or its own name in CamelCase.
func (o *Operator) HasType(called string) bool {
	if o.Module != "" {
		return false
	}
	return strings.EqualFold(called, strings.ReplaceAll(o.Name, "_", "")) || slices.Contains(o.registeredTypes(), called)
}

func (o *Operator) registeredTypes() []string {
	return cached(o, "types", func() []string {
		var types []string
		for _, name := range o.HostFiles() {
			if !o.Project.Mentions(name, "OP_ADD") {
				continue
			}
			for function, argument := range firstArguments(o.Project.Content(name)) {
				if function == "OP_ADD" {
					types = append(types, argument.Text)
				}
			}
		}
		return types
	})
}

// firstArguments yields the name of each call in C++ source, with the first token of its arguments.
func firstArguments(text string) iter.Seq2[string, syntax.Token] {
	return func(yield func(string, syntax.Token) bool) {
		var before [2]syntax.Token
		for token := range syntax.CppTokens(text) {
			if token.Kind == syntax.Comment {
				continue
			}
			if before[0].Kind == syntax.Word && before[1].Text == "(" && !yield(before[0].Text, token) {
				return
			}
			before = [2]syntax.Token{before[1], token}
		}
	}
}
