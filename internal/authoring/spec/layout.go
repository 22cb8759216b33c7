package spec

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Layout is how a tensor's shape follows from that of the first input.
type Layout int

// The layouts.
const (
	// Whole is the shape of the first input.
	Whole Layout = iota
	// PerColumn is its last dimension alone, as for a weight.
	PerColumn
	// PerRow is its shape without the last dimension, and PerRowKept has 1 in that place.
	PerRow
	PerRowKept
	// Derived has some neighbours among its dimensions but the last, and of that a multiple, a part or nothing.
	Derived
	// Broadcast is any shape that can be broadcast to it.
	Broadcast
	// Other is any other shape.
	Other
)

// readLayouts relates the shape and the dtype of each tensor to those of the first input.
func (o *Operator) readLayouts() error {
	first := o.First()
	for _, v := range o.Tensors() {
		if max(len(v.Shape()), o.Doc.Constraints.MinRank) > maxRank {
			return o.RefuseAt(v.row.Line, "the design does not give %s a shape of at most %d dimensions; write this operator's files yourself", v.Name, maxRank)
		}
	}
	o.readDtypes()
	for _, values := range [][]Value{o.Arguments, o.Outputs} {
		for i := range values {
			v := &values[i]
			if !v.IsTensor() || v.Name == first.Name {
				continue
			}
			if v.Layout = layoutOf(v.row, first.Shape()); o.Workflow() != project.Catlass {
				v.refine(first, slices.Contains(Names(o.Outputs), v.Name))
			}
			if len(v.row.Dtypes) > 0 && !containsAll(v.row.Dtypes, o.Dtypes) {
				v.Dtype = v.row.Dtypes[0]
			}
			o.RowWise = o.RowWise || v.IsPerColumn() || v.IsPerRow() || v.Layout == Derived
		}
	}
	o.RowWise = o.RowWise || o.Doc.WorksOnRows() || slices.ContainsFunc(o.Doc.Pseudocode, reduces)
	return nil
}

// readDtypes finds the dtypes of the cases. They are those of the first input, unless that is a mask or an index for another.
func (o *Operator) readDtypes() {
	lead := o.First()
	data := xslices.Find(o.Inputs(), func(v Value) bool { return slices.ContainsFunc(v.row.Dtypes, IsFloating) })
	if data.Name != "" && data.Name != lead.Name && o.Workflow() != project.Catlass &&
		(slices.Equal(lead.row.Dtypes, []string{"bool"}) || len(lead.row.Dtypes) > 0 && lead.isIndex()) {
		o.Arguments[slices.Index(Names(o.Arguments), lead.Name)].Dtype = lead.row.Dtypes[0]
		o.Dtypes = data.row.Dtypes
		return
	}
	// A design may list the dtypes of all its tensors together.
	own := slices.DeleteFunc(slices.Clone(o.Dtypes), func(name string) bool { return !slices.Contains(lead.row.Dtypes, name) })
	if len(own) > 0 && len(o.Doc.Untested(own)) == 0 {
		o.Dtypes = own
	}
}

// Lead returns the input whose dtype is a case's.
func (o *Operator) Lead() Value {
	return xslices.Find(o.Inputs(), func(v Value) bool { return v.Dtype == "" })
}

func containsAll(names, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(names, name) })
}

func reduces(code design.Pseudocode) bool {
	return code.AscendC && strings.Contains(code.Text, "Reduce") || strings.Contains(code.Text, "tl.sum(") || strings.Contains(code.Text, "tl.max(")
}

func layoutOf(row design.Parameter, first []string) Layout {
	shape := row.Shape
	same := func(a, b []string) bool { return slices.EqualFunc(a, b, isSame) }
	switch last := len(first) - 1; {
	case shape == nil && !row.Output && markdown.Mentions(row.Constraint, "1d", "1-d", "一维"):
		return PerColumn
	case shape == nil || same(shape, first):
		return Whole
	case first == nil && len(shape) == 1 && !row.Output && !design.IsAnyDimensions(shape[0]):
		return PerColumn
	case first == nil:
		return Other
	case same(shape, first[last:]) && !row.Output:
		return PerColumn
	case same(shape, first[:last]):
		return PerRow
	case same(shape, append(first[:last:last], "1")):
		return PerRowKept
	}
	return Other
}

// Irregularities says what keeps the operator from being plainly elementwise or row-wise, each as a task for its author.
func (o *Operator) Irregularities() (tasks []message.Message) {
	for _, v := range slices.Concat(o.Arguments, o.Outputs) {
		switch {
		case v.Mutable:
			tasks = append(tasks, message.New("write the result into %s, which is only read here", v.Name))
		case !v.IsTensor() && !v.IsNumber():
			tasks = append(tasks, message.New("use %s (%s), which does not reach the kernel yet", v.Name, v.Type))
		case v.Layout == Other:
			tasks = append(tasks, message.New("give %s its shape [%s]; here it has that of %s", v.Name, strings.Join(v.Shape(), ", "), o.First().Name))
		case v.Dtype != "" && !o.IsTriton() && (o.HasIntegers() && dtype.Size(v.Dtype) < 4 || v.Dtype == "float64" || dtype.Of(v.Dtype).Kind == dtype.Complex):
			tasks = append(tasks, message.New("convert %s, whose dtype %s the kernel cannot compute with", v.Name, v.Dtype))
		}
	}
	return tasks
}
