// Package worked follows one call of an operator through its host and its kernel on paper, as far as the integers that divide the work go.
// What depends on anything else is unknown, and is left out.
package worked

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/integer"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// Example is a call without optional inputs.
type Example struct {
	// Shapes are those of the inputs, or of the first few. Dtype is that of the first.
	Shapes [][]int64
	Dtype  string
	// Host has the values that the host works out, in that order.
	Host []Value
	// Cores is how many it launches, or zero if that is not known.
	Cores  int64
	Launch project.Place
	// First and Last are what the first core does, and the last.
	First, Last Core
}

// Core is what one core does.
type Core struct {
	Values []Value
	// Loop is the first outermost loop that moves data, and Rounds how often it goes round. That is zero if it is not known.
	Loop   project.Place
	Rounds int64
	// Buffers has the copies and the bytes of each, by where it is allocated.
	Buffers map[project.Place][2]int64
}

// Value is what an assignment gives when it first runs, and when it last does.
type Value struct {
	project.Place
	Name, Formula string
	First, Last   int64
}

// Of returns the example, or nil if the host refuses it or launches nothing that can be followed.
func Of(op *project.Operator, shapes [][]int64, dtypeName string) *Example {
	example := &Example{Shapes: shapes, Dtype: dtypeName}
	hostFiles, kernelFiles := slices.Concat(op.HostFiles(), op.Dependencies(), op.KernelFiles()), slices.Concat(op.KernelFiles(), op.Dependencies())
	if op.IsTriton() {
		hostFiles, kernelFiles = []string{op.ModulePath()}, []string{op.ModulePath()}
	}
	host := newWalker(op, example, indexOf(op.Project, hostFiles))
	entry := host.hostEntry(op)
	if entry == nil {
		return nil
	}
	var arguments []integer.Value
	tensors := 0
	for i, parameter := range parametersOf(entry) {
		if arguments = append(arguments, integer.Value{}); i == 0 && op.IsTriton() || strings.Contains(parameter.Text(), "Tensor") && !naming.Contains(parameter.Text(), "ptional", "None") {
			if tensors++; tensors <= len(shapes) {
				arguments[i] = input(tensors - 1)
			}
		}
	}
	host.enter(entry, arguments, nil)
	if host.refused || example.Cores <= 0 {
		return nil
	}
	example.Host = host.known()
	code := indexOf(op.Project, kernelFiles)
	for core, done := range map[*Core]int64{&example.First: 0, &example.Last: example.Cores - 1} {
		w := newWalker(op, example, code)
		w.core, w.block, w.fields, w.key = core, integer.Exactly(done), maps.Clone(host.fields), host.key
		core.Buffers = map[project.Place][2]int64{}
		if kernel := code.kernel(host.kernel); kernel != nil {
			// CANN gives an entry with one type parameter the dtype of the first input.
			if parameters := kernel.Parent.Field("parameters").Operands(); len(parameters) == 1 && parameters[0].Is("type_parameter_declaration") {
				w.types[nameOf(parameters[0])] = dtypeName
			}
			w.enter(kernel, host.arguments, host.keywords)
		}
		if core.Values = w.known(); w.steps > maxSteps {
			*core = Core{}
		}
	}
	return example
}

// maxSteps is a hundred times what the hosts and kernels of an example take.
const maxSteps, maxDepth = 300_000, 24

// input stands for one of the inputs, its shape and its description alike.
func input(position int) integer.Value { return integer.Enumerator(fmt.Sprint("input ", position)) }

// shapeOf returns that of the input which a value stands for, or nil.
func (w *walker) shapeOf(value integer.Value) []int64 {
	for i, shape := range w.example.Shapes {
		if value.IsKnown() && !value.Exact && value == input(i) {
			return shape
		}
	}
	return nil
}

// walker runs the host, or one core.
type walker struct {
	*index
	op      *project.Operator
	example *Example
	// core and block are those of a kernel's walker.
	core  *Core
	block integer.Value

	frame   *frame
	callers []*syntax.Node
	// members are known by their bare names, and fields by what follows a dot. Each is one for all objects.
	members, fields map[string]integer.Value
	// types has what the parameters of templates stand for, and classes the class of each object.
	types, classes map[string]string
	values         []*noted

	// The launch.
	kernel    string
	key       integer.Value
	arguments []integer.Value
	keywords  map[string]integer.Value

	refused bool
	// doubts counts the conditions around the current statement that are not known, and loops the loops.
	doubts, loops, copies, steps, depth int
}

// frame is one call of a function.
type frame struct {
	locals          map[string]integer.Value
	result          integer.Value
	mayHaveReturned bool
}

type noted struct {
	Value
	node    *syntax.Node
	unknown bool
}

func newWalker(op *project.Operator, example *Example, code *index) *walker {
	return &walker{
		index: code, op: op, example: example, frame: &frame{locals: map[string]integer.Value{}},
		members: map[string]integer.Value{}, fields: map[string]integer.Value{}, types: map[string]string{}, classes: map[string]string{},
	}
}

// note records an assignment, unless it only copies a value or lies in a helper that returns one.
func (w *walker) note(name string, formula *syntax.Node, value integer.Value) {
	isPlain := formula.Bare().Is("identifier", "field_expression", "qualified_identifier", "number_literal", "integer", "true", "false")
	if formula == nil || isPlain || strings.Contains(formula.Text(), "GetOptionalInput") || w.isHelper(formula.Enclosing("function_definition")) {
		return
	}
	at := slices.IndexFunc(w.values, func(each *noted) bool { return each.node == formula })
	if at < 0 {
		at, w.values = len(w.values), append(w.values, &noted{Value: Value{w.place(formula), name, formula.Code(), value.N, 0}, node: formula})
	}
	w.values[at].Last, w.values[at].unknown = value.N, w.values[at].unknown || !value.Exact
}

func (w *walker) known() (values []Value) {
	for _, each := range w.values {
		if !each.unknown {
			values = append(values, each.Value)
		}
	}
	return values
}
