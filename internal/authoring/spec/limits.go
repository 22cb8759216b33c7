package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Limit is a condition that the design puts on a size of the first input.
type Limit struct {
	Conditions []string
	Text       string
}

// Limits returns the conditions on the first input's rank and sizes. One of a limit's conditions must hold.
// They read the same in C++ and in Python.
func (o *Operator) Limits() []Limit {
	limits, sizes := o.rankLimits(), o.sizeExpressions()
	for _, size := range o.sizeLimits() {
		others := xslices.Map(size.Values, func(value int64) string { return fmt.Sprint(value) })
		if size.Other != "" {
			others = []string{sizes[size.Other]}
		}
		own := sizes[size.Dimension]
		if own != "" && size.Relation == design.PowerOfTwo {
			limits = append(limits, Limit{[]string{fmt.Sprintf("(%[1]s & (%[1]s - 1)) == 0", own)}, size.Text})
		}
		if own == "" || len(others) == 0 || slices.Contains(others, "") || size.Relation == "%" && others[0] == "0" {
			continue
		}
		form := "%s " + size.Relation + " %s"
		switch size.Relation {
		case "in":
			form = "%s == %s"
		case "%":
			form = "%s %% %s == 0"
		}
		limit := Limit{Text: size.Text}
		for _, other := range others {
			limit.Conditions = append(limit.Conditions, fmt.Sprintf(form, own, other))
		}
		limits = append(limits, limit)
	}
	return limits
}

// UnplacedLimits returns the design's limits on a name that is neither a dimension of an input nor an argument.
func (o *Operator) UnplacedLimits() []design.Size {
	sizes := o.sizeExpressions()
	return slices.DeleteFunc(o.sizeLimits(), func(size design.Size) bool {
		return sizes[size.Dimension] != "" || slices.Contains(Names(o.Arguments), size.Dimension)
	})
}

func (o *Operator) rankLimits() []Limit {
	rank := func(relation, words string, value int) Limit {
		name := o.First().Name
		return Limit{[]string{fmt.Sprintf("%s.dim() %s %d", name, relation, value)}, fmt.Sprintf("the rank of %s is %s%d", name, words, value)}
	}
	low, high := o.minRank(), o.Doc.Constraints.MaxRank
	if low > 0 && low == high {
		return []Limit{rank("==", "", low)}
	}
	var limits []Limit
	if low > 0 {
		limits = append(limits, rank(">=", "at least ", low))
	}
	if high > low {
		limits = append(limits, rank("<=", "at most ", high))
	}
	return limits
}

// sizeExpressions returns how the host reads each named size: from the first input that has it.
func (o *Operator) sizeExpressions() map[string]string {
	first := o.First().Name
	sizes := map[string]string{design.Elements: first + ".numel()", design.LastDimension: first + ".size(-1)"}
	for _, v := range slices.Backward(o.Inputs()) {
		for i, name := range v.Shape() {
			sizes[name] = fmt.Sprintf("%s.size(%d)", v.Name, axisOf(v.Shape(), i))
		}
	}
	return sizes
}

// sizeLimits returns the design's limits on sizes, with those that its shapes imply, as [*, 128] and [*, 2*d] do.
func (o *Operator) sizeLimits() []design.Size {
	first := o.First().Shape()
	limits := xslices.Map(o.Doc.Constraints.Sizes, func(limit design.Size) design.Size { return onItems(limit, first) })
	divides := func(item string, divisor int64) {
		if divisor > 1 && !slices.ContainsFunc(limits, func(limit design.Size) bool {
			return limit.Dimension == item && limit.Relation == design.MultipleOf && len(limit.Values) == 1 && limit.Values[0]%divisor == 0
		}) {
			limits = append(limits, design.Size{Dimension: item, Relation: design.MultipleOf, Values: []int64{divisor}, Text: fmt.Sprintf("%s is a multiple of %d", item, divisor)})
		}
	}
	for _, item := range first {
		if value, ok := whole(item); ok {
			limits = append(limits, design.Size{Dimension: item, Relation: "in", Values: []int64{value}, Text: "the shape is [" + strings.Join(first, ", ") + "]"})
		} else {
			divides(item, design.DimensionOf(item).Times)
		}
	}
	for _, item := range xslices.FlatMap(o.Tensors(), Value.Shape) {
		if part := design.DimensionOf(item); slices.Contains(first, part.Name) {
			divides(part.Name, part.Over)
		}
	}
	return limits
}

// onItems turns a limit on d into one on 2*d, where that is what a shape has.
func onItems(limit design.Size, shape []string) design.Size {
	for _, item := range shape {
		if d := design.DimensionOf(item); d.Name == limit.Dimension && d.Times > 1 && d.Over == 1 && limit.Other == "" && !slices.Contains(shape, d.Name) {
			limit.Dimension, limit.Values = item, xslices.Map(limit.Values, func(value int64) int64 { return value * d.Times })
		}
	}
	return limit
}

// minRank returns the least rank of the first input.
func (o *Operator) minRank() int {
	if o.RowWise {
		return max(1, o.Doc.Constraints.MinRank)
	}
	return o.Doc.Constraints.MinRank
}
