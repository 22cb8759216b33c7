package cases

import (
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// addForms gives one shape with rows and a tail the other forms of input that the design allows.
func (s *shapes) addForms() {
	op, all := s.op, slices.Concat(s.general, s.regular)
	if len(all) == 0 {
		return
	}
	shape := all[0].shape
	if fitting := s.space.Fit([]int64{5, 7, 72}); fitting != nil && op.Axes() == nil && s.space.Elements(fitting) <= regularLimit {
		shape = fitting
	} else if len(s.regular) > 0 {
		shape = s.regular[0].shape
	}
	add := func(category, description, name, value string) {
		s.general = append(s.general, entry{category, description, shape, fmt.Sprintf("%q: %s", name, value)})
	}
	if !op.Doc.Constraints.Contiguous {
		add("Strided", "slices of wider tensors", testcases.LayoutParam, `"sliced"`)
		if len(shape) > 1 {
			add("Strided", "transposed tensors", testcases.LayoutParam, `"transposed"`)
		}
	}
	if op.RowWise && op.First().Dtype == "" && slices.ContainsFunc(op.Dtypes, spec.IsFloating) && !op.HasIntegers() {
		add("Values", "many equal values in each row", testcases.ValuesParam, `"ties"`)
	}
	for _, v := range xslices.Filter(op.Inputs(), op.VariesShapeOf) {
		last := len(shape) - 1
		if last > 0 && (v.Name != op.First().Name || s.space.Allows(shape[last:])) {
			add("Broadcast", v.Name+" has one row", v.ShapeParam(), spec.Tuple(shape[last:]))
		}
		// The limits on the first input's rows hold before it is broadcast.
		if column := append(slices.Clone(shape[:last]), 1); last > 0 && (v.Name != op.First().Name || s.space.Allows(column)) {
			add("Broadcast", v.Name+" has one element for each row", v.ShapeParam(), spec.Tuple(column))
		}
		if v.Name != op.First().Name {
			add("Broadcast", v.Name+" has one element", v.ShapeParam(), "(1,)")
		}
	}
}
