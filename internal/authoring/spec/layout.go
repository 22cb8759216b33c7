package spec

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/message"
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

// readLayouts relates the shape and the dtype of each tensor to those of the first input.
func (o *Operator) readLayouts() error {
	first := o.First()
	for _, v := range o.Tensors() {
		if max(len(v.Shape()), o.Doc.Constraints.MinRank) > maxRank {
			return o.RefuseAt(v.row.Line, "the design does not give %s a shape of at most %d dimensions; write this operator's files yourself", v.Name, maxRank)
		}
	}
	// A design may list the dtypes of all its tensors together.
	own := slices.DeleteFunc(slices.Clone(o.Dtypes), func(name string) bool { return !slices.Contains(first.row.Dtypes, name) })
	if len(own) > 0 && len(o.Doc.Untested(own)) == 0 {
		o.Dtypes = own
	}
	for _, values := range [][]Value{o.Arguments, o.Outputs} {
		for i := range values {
			v := &values[i]
			if !v.IsTensor() || v.Name == first.Name {
				continue
			}
			v.Layout = layoutOf(v.row, first.Shape())
			if len(v.row.Dtypes) > 0 && !containsAll(v.row.Dtypes, o.Dtypes) {
				v.Dtype = v.row.Dtypes[0]
			}
			o.RowWise = o.RowWise || v.IsPerColumn() || v.IsPerRow()
		}
	}
	o.RowWise = o.RowWise || declaresRows(o.Doc) || slices.ContainsFunc(o.Doc.Pseudocode, reduces)
	return nil
}

func containsAll(names, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(names, name) })
}

func reduces(code design.Pseudocode) bool {
	return code.AscendC && strings.Contains(code.Text, "Reduce") || strings.Contains(code.Text, "tl.sum(") || strings.Contains(code.Text, "tl.max(")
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
func (o *Operator) Irregularities() (tasks []message.Message) {
	for _, v := range slices.Concat(o.Arguments, o.Outputs) {
		switch {
		case v.Mutable:
			tasks = append(tasks, message.New("write the result into %s, which is only read here", v.Name))
		case !v.IsTensor() && !v.IsNumber():
			tasks = append(tasks, message.New("use %s (%s), which does not reach the kernel yet", v.Name, v.Type))
		case v.Layout == Other:
			tasks = append(tasks, message.New("give %s its shape [%s]; here it has that of %s", v.Name, strings.Join(v.Shape(), ", "), o.First().Name))
		case v.Dtype != "":
			tasks = append(tasks, message.New("give %s its dtype %s; here it has that of %s", v.Name, v.Dtype, o.First().Name))
		}
	}
	return tasks
}
