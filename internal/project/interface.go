package project

import (
	"cmp"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Interface is what an operator takes and returns, and where the code says so.
type Interface struct {
	Place
	// Schema has no Namespace where a macro computes it, and no Returns for a Python function.
	schema.Schema
	// Result is the type of what is returned, or empty where the code does not say.
	Result string
	// Function is the definition in a Triton module, or nil.
	Function *syntax.Node
}

// Interface returns the operator's main one: its first of Calls, else that of its OpDef. It is nil if none can be read.
func (o *Operator) Interface() *Interface {
	if call := o.Call(); call != nil || o.OpDef() == nil {
		return call
	}
	return interfaceOf(Place{o.OpDef().Path, o.OpDef().Line}, o.OpDef().Schema())
}

// Calls returns the ways in which Python calls the operator, the main one first: its Schemas, or the function that bears
// its name in a Triton module. It has nil for an m.def that cannot be read, such as one that gives only a name.
func (o *Operator) Calls() []*Interface {
	return cached(o, "calls", func() []*Interface {
		if o.IsTriton() {
			return o.functionCalls()
		}
		calls := make([]*Interface, len(o.Schemas()))
		for i, def := range o.Schemas() {
			if parsed, err := schema.Parse(def.Text); err == nil {
				parsed.Namespace = def.Namespace
				calls[i] = interfaceOf(Place{def.Path, def.Line}, parsed)
			}
		}
		return calls
	})
}

// Call returns the first of Calls, or nil.
func (o *Operator) Call() *Interface {
	if len(o.Calls()) == 0 {
		return nil
	}
	return o.Calls()[0]
}

// Schema returns that of the operator's first m.def, or nil if it has none that can be read.
func (o *Operator) Schema() *schema.Schema {
	if o.IsTriton() || o.Call() == nil {
		return nil
	}
	return &o.Call().Schema
}

func interfaceOf(place Place, s *schema.Schema) *Interface {
	var types []string
	for _, returned := range s.Returns {
		types = append(types, returned.Type)
	}
	result := cmp.Or(strings.Join(types, ", "), "None")
	if len(types) > 1 {
		result = "(" + result + ")"
	}
	return &Interface{Place: place, Schema: *s, Result: result}
}

func (o *Operator) functionCalls() []*Interface {
	file := o.Project.Syntax(o.ModulePath())
	if file == nil {
		return nil
	}
	for _, statement := range file.Root.Operands() {
		function := cmp.Or(statement.Field("definition"), statement)
		if function.Is("function_definition") && function.Field("name").Text() == o.Name && !python.IsJitted(function) && !function.Field("parameters").Broken {
			return []*Interface{{Place{o.Module, function.Line}, python.Schema(function), python.Type(function.Field("return_type")), function}}
		}
	}
	return nil
}
