// Package spec works out what a design asks for: an operator's arguments, their shapes and values, and its reference.
package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Operator is an operator as its design describes it.
type Operator struct {
	*project.Operator
	Doc                *design.Document
	Chip               chip.Chip
	Arguments, Outputs []Value
	Dtypes             []string
	// RowWise marks an operator that works on whole rows of the last dimension.
	RowWise bool
}

// What the generators take at most. Real designs have a small part of each, and some of the work grows with their squares.
const (
	maxDesignBytes = 256 << 10
	maxValues      = 64
	maxRank        = 16
)

// Of reads an operator's design. Where a part is missing it returns a refusal that names it.
func Of(op *project.Operator) (*Operator, error) {
	doc := op.Design()
	if doc == nil {
		return nil, authoring.Refusef("there is no design to generate from; write %s", op.DesignPath())
	}
	if text, _ := op.Project.Text(op.DesignPath()); len(text) > maxDesignBytes {
		return nil, authoring.Refusef("%s is over the generators' limit of %d KiB; move what they do not need to another file", op.DesignPath(), maxDesignBytes>>10)
	}
	o := &Operator{Operator: op, Doc: doc, Chip: op.Settings().Chip(), Dtypes: doc.Dtypes.Names()}
	// The design's list may lack a dtype that its table gives, and the hook asks for that too.
	o.Dtypes = append(o.Dtypes, doc.Untested(o.Dtypes).Names()...)
	declared := doc.Signature(op.Name)
	switch {
	case declared == nil:
		return nil, o.RefuseAt(0, "the design does not give the signature; add a section \"Signature\" with the declaration in a fence")
	case declared.Partial:
		return nil, o.RefuseAt(declared.Line, "the design does not give all the arguments; write them out in the signature")
	case len(o.Dtypes) == 0:
		return nil, o.RefuseAt(0, "the design does not give the dtypes; add a line such as \"Supported dtypes: float16, float32\"")
	}
	results, known := declared.Results()
	if max(len(declared.Parameters), results) > maxValues {
		return nil, o.RefuseAt(declared.Line, "the design does not give a signature of at most %d arguments and results; write this operator's files yourself", maxValues)
	}
	for _, parameter := range declared.Parameters {
		if err := o.addArgument(ArgumentOf(parameter, doc), declared.Line); err != nil {
			return nil, err
		}
	}
	if len(o.Inputs()) == 0 {
		return nil, o.RefuseAt(declared.Line, "the design does not give an input tensor; the generators size all else by the first one, so write this operator's files yourself")
	}
	o.readOutputs(results, known)
	if err := o.readLayouts(); err != nil {
		return nil, err
	}
	return o, nil
}

// Taking is Of for an operator whose code says which tensors it takes. Its design may lack any part, or be absent.
func Taking(op *project.Operator, tensors, dtypes []string) (*Operator, error) {
	o := &Operator{Operator: op, Doc: op.Design(), Chip: op.Settings().Chip(), Dtypes: dtypes}
	if o.Doc == nil {
		o.Doc = &design.Document{Markdown: &markdown.Document{}}
	}
	for _, name := range tensors {
		o.Arguments = append(o.Arguments, Value{Name: name, Type: "Tensor", row: RowOf(o.Doc.Parameters, name)})
	}
	return o, o.readLayouts()
}

func (o *Operator) addArgument(v Value, line int) error {
	switch {
	case v.Type == "":
		return o.RefuseAt(line, "the design does not give a type that PyTorch can pass for %q; use a tensor, double, int64_t, bool, a string, or a list of tensors or integers", v.Name)
	case !isName(v.Name) || slices.Contains(Names(o.Arguments), v.Name):
		return o.RefuseAt(line, "the design does not give the argument %q a name of its own that C++ and Python allow; rename it", v.Name)
	case v.Default != "" && !isConstant(v.Default):
		return o.RefuseAt(line, "the design does not give the value of %s, the default of %s; write it as a number, a string or a list of numbers", v.Default, v.Name)
	}
	o.Arguments = append(o.Arguments, v)
	return nil
}

// RefuseAt returns a refusal that points at a line of the design, or at its start if the line is zero.
func (o *Operator) RefuseAt(line int, format string, args ...any) error {
	return authoring.Refusef("%s:%d: %s", o.DesignPath(), max(line, 1), message.New(format, args...))
}

// Inputs returns the arguments that are one tensor each, and must be given.
func (o *Operator) Inputs() []Value {
	return slices.DeleteFunc(slices.Clone(o.Arguments), func(v Value) bool { return !v.IsTensor() })
}

// Numbers returns the arguments that a kernel can take by value.
func (o *Operator) Numbers() []Value {
	return slices.DeleteFunc(slices.Clone(o.Arguments), func(v Value) bool { return !v.IsNumber() })
}

// First returns the input whose shape is a case's.
func (o *Operator) First() Value { return o.Inputs()[0] }

// Tensors returns the inputs and the outputs.
func (o *Operator) Tensors() []Value { return append(o.Inputs(), o.Outputs...) }

func (o *Operator) readOutputs(count int, known bool) {
	rows := slices.DeleteFunc(slices.Clone(o.Doc.Parameters), func(p design.Parameter) bool {
		return !p.Output || slices.Contains(Names(o.Arguments), p.Name)
	})
	if !known {
		count = max(len(rows), 1)
	}
	for i := range count {
		output := Value{Type: "Tensor"}
		if i < len(rows) {
			output.row = rows[i]
		}
		taken := Names(slices.Concat(o.Arguments, o.Outputs))
		isFree := func(name string) bool { return isName(name) && !slices.Contains(taken, name) }
		names := []string{output.row.Name, "y", "out"}
		for number := i; !slices.ContainsFunc(names, isFree); number++ {
			names = append(names, fmt.Sprint("out", number))
		}
		output.Name = names[slices.IndexFunc(names, isFree)]
		o.Outputs = append(o.Outputs, output)
	}
}

// TritonTile returns the elements of a Triton tile: the largest power of two for which each tensor twice, and six
// intermediate values, fit in UB as float32.
func (o *Operator) TritonTile() int64 {
	tile := int64(64)
	for 2*tile*4*int64(2*len(o.Tensors())+6) <= o.Chip.UB {
		tile *= 2
	}
	return tile
}

// IsFloating reports whether a dtype is one of floating point.
func IsFloating(dtype string) bool { return strings.Contains(dtype, "float") }

// HasIntegers reports whether one of the dtypes would lose digits in float32.
func (o *Operator) HasIntegers() bool {
	return slices.ContainsFunc(o.Dtypes, func(name string) bool { return !IsFloating(name) })
}
