// Package spec works out from a design what the generators need to know of an operator's interface.
package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/project"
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
	// Other is any other shape.
	Other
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

// Of reads an operator's design. Where a part is missing it returns a refusal that names it.
func Of(op *project.Operator) (*Operator, error) {
	doc := op.Design()
	if doc == nil {
		return nil, authoring.Refusef("there is no design to generate from; write %s", op.DesignPath())
	}
	o := &Operator{Operator: op, Doc: doc, Chip: op.Settings().Chip(), Dtypes: doc.Dtypes.Names()}
	declared := doc.Signature(op.Name)
	switch {
	case declared == nil:
		return nil, o.Lacks(0, "the signature", "add a section \"Signature\" with the declaration in a fence")
	case declared.Partial:
		return nil, o.Lacks(declared.Line, "all the arguments", "write them out in the signature")
	case len(o.Dtypes) == 0:
		return nil, o.Lacks(0, "the dtypes", "add a line such as \"Supported dtypes: float16, float32\"")
	}
	for _, parameter := range declared.Parameters {
		argument := ArgumentOf(parameter, doc)
		if argument.Type == "" {
			return nil, o.Lacks(declared.Line, fmt.Sprintf("a type that PyTorch can pass for %q", parameter.Name),
				"use a tensor, double, int64_t, bool, a string, or a list of tensors or integers")
		}
		o.Arguments = append(o.Arguments, argument)
	}
	if len(o.Inputs()) == 0 {
		return nil, o.Lacks(declared.Line, "an input tensor", "the generators size all else by the first one, so write this operator's files yourself")
	}
	count, known := declared.Results()
	o.readOutputs(count, known)
	o.readLayouts()
	return o, nil
}

// Lacks returns the refusal for a part that the design does not give.
func (o *Operator) Lacks(line int, part, help string) error {
	return authoring.Refusef("%s:%d: the design does not give %s; %s", o.DesignPath(), max(line, 1), part, help)
}

// Inputs returns the arguments that are one tensor each, and must be given.
func (o *Operator) Inputs() []Value {
	return slices.DeleteFunc(slices.Clone(o.Arguments), func(v Value) bool { return !v.IsTensor() })
}

// Numbers returns the arguments that a kernel can take by value.
func (o *Operator) Numbers() []Value {
	return slices.DeleteFunc(slices.Clone(o.Arguments), func(v Value) bool { return !v.IsNumber() })
}

// First returns the input whose shape and dtype are a case's.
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
		for _, name := range []string{output.row.Name, "y", "out", fmt.Sprint("out", i)} {
			if output.Name == "" && markdown.IsIdentifier(name) && !IsKeyword(name) && !slices.Contains(Names(slices.Concat(o.Arguments, o.Outputs)), name) {
				output.Name = name
			}
		}
		o.Outputs = append(o.Outputs, output)
	}
}

func (o *Operator) readLayouts() {
	first := o.First()
	for _, values := range [][]Value{o.Arguments, o.Outputs} {
		for i := range values {
			v := &values[i]
			if !v.IsTensor() || v.Name == first.Name {
				continue
			}
			v.Layout = layoutOf(v.row, first.Shape())
			if own := v.row.Dtypes; len(own) > 0 && slices.ContainsFunc(o.Dtypes, func(name string) bool { return !slices.Contains(own, name) }) {
				v.Dtype = own[0]
			}
			o.RowWise = o.RowWise || v.Layout != Whole && v.Layout != Other
		}
	}
	// A design may list the dtypes of all its tensors together.
	if own := slices.DeleteFunc(slices.Clone(o.Dtypes), func(name string) bool { return !slices.Contains(first.row.Dtypes, name) }); len(own) > 0 && len(o.Doc.Untested(own)) == 0 && len(own) < len(o.Dtypes) {
		o.Dtypes = own
		for _, values := range [][]Value{o.Arguments, o.Outputs} {
			for i, v := range values {
				if !slices.ContainsFunc(own, func(name string) bool { return !slices.Contains(v.row.Dtypes, name) }) {
					values[i].Dtype = ""
				}
			}
		}
	}
	o.RowWise = o.RowWise || declaresRows(o.Doc) || slices.ContainsFunc(o.Doc.Pseudocode, func(code design.Pseudocode) bool {
		return code.AscendC && strings.Contains(code.Text, "Reduce") || strings.Contains(code.Text, "tl.sum(") || strings.Contains(code.Text, "tl.max(")
	})
}

func layoutOf(row design.Parameter, first []string) Layout {
	shape := row.Shape
	same := func(a, b []string) bool {
		return slices.EqualFunc(a, b, func(a, b string) bool { return a == b || design.IsAnyDimensions(a) && design.IsAnyDimensions(b) })
	}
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

// declaresRows looks for a line such as "Operator type: row-wise".
func declaresRows(doc *design.Document) bool {
	for _, block := range doc.Markdown.Blocks {
		for _, line := range block.Lines() {
			label, kind, _ := strings.Cut(markdown.Plain(line), ":")
			if block.Kind == markdown.Prose && len(label) < 24 && markdown.Mentions(label, "operator type", "算子类型") {
				return markdown.Mentions(kind, "row", "rowwise", "reduction", "按行", "逐行", "归约")
			}
		}
	}
	return false
}

// Irregularities says what keeps the operator from being plainly elementwise or row-wise, each as a task for its author.
func (o *Operator) Irregularities() []string {
	var tasks []string
	for _, v := range slices.Concat(o.Arguments, o.Outputs) {
		switch {
		case v.Mutable:
			tasks = append(tasks, fmt.Sprintf("write the result into %s, which is only read here", v.Name))
		case !v.IsTensor() && !v.IsNumber():
			tasks = append(tasks, fmt.Sprintf("use %s (%s), which does not reach the kernel yet", v.Name, v.Type))
		case v.Layout == Other:
			tasks = append(tasks, fmt.Sprintf("give %s its shape [%s]; here it has that of %s", v.Name, strings.Join(v.Shape(), ", "), o.First().Name))
		case v.Dtype != "":
			tasks = append(tasks, fmt.Sprintf("give %s its dtype %s; here it has that of %s", v.Name, v.Dtype, o.First().Name))
		}
	}
	return tasks
}

// Limit is a condition that the design puts on a size of the first input.
type Limit struct {
	Conditions []string
	Text       string
}

// Limits returns the conditions on the first input's rank and sizes. One of a limit's conditions must hold.
// They read the same in C++ and in Python.
func (o *Operator) Limits() []Limit {
	first, c := o.First(), o.Doc.Constraints
	var limits []Limit
	rank := func(relation, words string, value int) {
		limits = append(limits, Limit{[]string{fmt.Sprintf("%s.dim() %s %d", first.Name, relation, value)}, fmt.Sprintf("the rank of %s is %s%d", first.Name, words, value)})
	}
	switch low := o.MinRank(); {
	case low > 0 && low == c.MaxRank:
		rank("==", "", low)
	case low > 0:
		rank(">=", "at least ", low)
	}
	if c.MaxRank > o.MinRank() {
		rank("<=", "at most ", c.MaxRank)
	}
	sizes := map[string]string{design.Elements: first.Name + ".numel()", design.LastDimension: first.Name + ".size(-1)"}
	for _, v := range slices.Backward(o.Inputs()) {
		open := slices.IndexFunc(v.Shape(), design.IsAnyDimensions)
		for i, name := range v.Shape() {
			if open >= 0 && i > open {
				i -= len(v.Shape())
			}
			sizes[name] = fmt.Sprintf("%s.size(%d)", v.Name, i)
		}
	}
	for _, size := range o.SizeLimits() {
		own, others := sizes[size.Dimension], []string{sizes[size.Other]}
		if size.Other == "" {
			others = strings.Fields(strings.Trim(fmt.Sprint(size.Values), "[]"))
		}
		limit := Limit{Text: size.Text}
		for _, other := range others {
			if own != "" && other != "" {
				form := cmp.Or(map[string]string{"in": "%s == %s", "%": "%s %% %s == 0"}[size.Relation], "%s "+size.Relation+" %s")
				limit.Conditions = append(limit.Conditions, fmt.Sprintf(form, own, other))
			}
		}
		if len(limit.Conditions) > 0 {
			limits = append(limits, limit)
		}
	}
	return limits
}

// SizeLimits returns the design's limits on sizes, with the numbers in the first input's shape, as in [*, 128].
func (o *Operator) SizeLimits() []design.Size {
	limits := slices.Clone(o.Doc.Constraints.Sizes)
	for _, name := range o.First().Shape() {
		if value, ok := whole(name); ok {
			limits = append(limits, design.Size{Dimension: name, Relation: "in", Values: []int64{value}, Text: "the shape is [" + strings.Join(o.First().Shape(), ", ") + "]"})
		}
	}
	return limits
}

// MinRank returns the least rank of the first input.
func (o *Operator) MinRank() int {
	if o.RowWise {
		return max(1, o.Doc.Constraints.MinRank)
	}
	return o.Doc.Constraints.MinRank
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
