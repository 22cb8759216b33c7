package docs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// callable is a way in which Python calls an operator.
type callable struct{ *project.Interface }

func (c callable) place() string { return fmt.Sprintf("%s:%d", c.Path, c.Line) }

func (c callable) has(name string) bool { return slices.Contains(c.Names(), name) }

func (c callable) callee() string {
	if c.Function != nil {
		return c.Name
	}
	return "torch.ops." + cmp.Or(c.Namespace, "<namespace>") + "." + c.Name
}

// String writes the call as a README should.
func (c callable) String() string { return c.callee() + "(" + strings.Join(c.Parameters(), ", ") + ")" }

// callables returns the operator's own, the main one first. It returns none if any cannot be read, or has a decorator that may change it.
func callables(op *project.Operator) []callable {
	var all []callable
	for _, call := range op.Calls() {
		if call == nil || call.Function.Enclosing("decorated_definition") != nil {
			return nil
		}
		all = append(all, callable{call})
	}
	return all
}

func named(all []callable, name string) []callable {
	return slices.DeleteFunc(slices.Clone(all), func(c callable) bool { return c.Name != name })
}

// unregistered says why a dotted name under torch.ops is not the operator, or returns "".
func unregistered(callee string, all []callable) message.Message {
	parts := strings.Split(callee, ".")
	if len(parts) < 4 || parts[0] != "torch" || parts[1] != "ops" || all[0].Function != nil {
		return message.None
	}
	if slices.ContainsFunc(named(all, parts[3]), func(c callable) bool { return c.Namespace == "" || c.Namespace == parts[2] }) {
		return message.None
	}
	return message.New("%q is not registered; %s registers %s", callee, all[0].place(), all[0].callee())
}
