package docs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// callable is a way to call an operator, as the code defines it: a schema, or the function of a Triton module.
type callable struct {
	*signature.Signature
	namespace, path string
	// results is -1 where the code does not say.
	results int
}

func (c callable) place() string { return fmt.Sprintf("%s:%d", c.path, c.Line) }

func (c callable) has(name string) bool { return slices.Contains(c.Names(), name) }

// String writes the call as a README should.
func (c callable) String() string {
	var parts []string
	for i, p := range c.Parameters {
		if p.KeywordOnly && (i == 0 || !c.Parameters[i-1].KeywordOnly) {
			parts = append(parts, "*")
		}
		parts = append(parts, strings.TrimSuffix(p.Name+"="+p.Default, "="))
	}
	return c.Callee + "(" + strings.Join(parts, ", ") + ")"
}

// callables returns the operator's own, the main one first. It returns none if any cannot be read.
func callables(op *project.Operator) []callable {
	if op.Module != "" {
		return functionOf(op)
	}
	var all []callable
	for _, def := range op.Schemas() {
		parsed, err := schema.Parse(def.Text)
		if err != nil {
			return nil
		}
		s := &signature.Signature{Callee: "torch.ops." + cmp.Or(def.Namespace, "<namespace>") + "." + def.Name, Name: def.Name, Line: def.Line, Partial: parsed.Variadic}
		for _, a := range parsed.Arguments {
			s.Parameters = append(s.Parameters, signature.Parameter{Name: a.Name, Type: a.Type, Default: a.Default, KeywordOnly: a.KeywordOnly})
		}
		all = append(all, callable{s, def.Namespace, def.Path, len(parsed.Returns)})
	}
	return all
}

func functionOf(op *project.Operator) []callable {
	file := op.Project.Syntax(op.Module)
	if file == nil {
		return nil
	}
	for _, function := range file.Root.Operands() {
		if function.Is("function_definition") && function.Field("name").Text() == op.Name {
			header := file.Text[function.Start:function.Field("parameters").End]
			if found := signature.All(markdown.Snippet{Text: header, Line: function.Line}); len(found) > 0 {
				return []callable{{found[0], "", op.Module, -1}}
			}
		}
	}
	return nil
}

func named(all []callable, name string) []callable {
	return slices.DeleteFunc(slices.Clone(all), func(c callable) bool { return c.Name != name })
}

// unregistered says why a dotted name under torch.ops is not the operator, or returns "".
func unregistered(callee string, all []callable) message.Message {
	parts := strings.Split(callee, ".")
	if len(parts) < 4 || parts[0] != "torch" || parts[1] != "ops" || all[0].results < 0 {
		return message.None
	}
	if slices.ContainsFunc(named(all, parts[3]), func(c callable) bool { return c.namespace == "" || c.namespace == parts[2] }) {
		return message.None
	}
	return message.New("%q is not registered; %s registers %s", callee, all[0].place(), all[0].Callee)
}
