package spec

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ascend-opdev/opdev/internal/documents/design"
)

// Space is the shapes that an operator's cases may have.
type Space struct {
	op *Operator
	// axes name the numbers of a case. Without them it is the shape of the first input.
	axes   []string
	limits []design.Size
	// settled are the sizes of other named dimensions.
	settled map[string]int64
}

// Space returns the shapes that the design allows, and whose last dimension is at most longestRow unless that is zero.
func (o *Operator) Space(longestRow int64) Space {
	s := Space{op: o, axes: o.Axes(), limits: o.sizeLimits()}
	if longestRow > 0 {
		s.limits = append(s.limits, design.Size{Dimension: design.LastDimension, Relation: "<=", Values: []int64{longestRow}})
	}
	return s
}

// Ranks returns the least and the most numbers in a shape.
func (s Space) Ranks() (low, high int) {
	if s.axes != nil {
		return len(s.axes), len(s.axes)
	}
	low, high = max(1, s.op.minRank()), s.op.Doc.Constraints.MaxRank
	high = cmp.Or(high, 5)
	return low, max(low, min(high, maxRank))
}

func (s Space) sizes(shape []int64) map[string]int64 {
	if s.axes != nil {
		sizes := map[string]int64{}
		maps.Copy(sizes, s.settled)
		for i, name := range s.axes {
			sizes[name] = shape[i]
		}
		if first := dimensions(s.op.First(), sizes); s.settled == nil && len(first) > 0 {
			sizes[design.LastDimension] = first[len(first)-1]
			sizes[design.Elements] = design.Count(first)
		}
		return sizes
	}
	sizes := s.op.Doc.Sizes(shape)
	for _, v := range s.op.Inputs() {
		if v.IsPerColumn() && len(v.Shape()) == 1 {
			sizes[v.Shape()[0]] = shape[len(shape)-1]
		}
	}
	return sizes
}

// Elements returns the size of a case's largest tensor.
func (s Space) Elements(shape []int64) int64 {
	if s.axes == nil {
		return design.Count(shape)
	}
	var most int64
	for _, v := range s.op.Tensors() {
		most = max(most, design.Count(dimensions(v, s.sizes(shape))))
	}
	return most
}

// dimensions returns a tensor's shape, with 1 for a size that is not known.
func dimensions(v Value, sizes map[string]int64) []int64 {
	var shape []int64
	for _, name := range v.Shape() {
		fixed, _ := whole(name)
		shape = append(shape, cmp.Or(fixed, sizes[name], 1))
	}
	return shape
}

// Allows reports whether a shape meets every limit.
func (s Space) Allows(shape []int64) bool {
	low, high := s.Ranks()
	if len(shape) < low || len(shape) > high || slices.Min(shape) < 1 {
		return false
	}
	sizes := s.sizes(shape)
	if names := s.op.First().Shape(); s.axes == nil && len(names) == len(shape) {
		for i, name := range names { // [N, N] is a square
			if size, named := sizes[name]; named && size != shape[i] {
				return false
			}
		}
	}
	return s.Holds(shape)
}

// Holds reports whether the sizes of a shape meet the design's conditions. It may be empty.
func (s Space) Holds(shape []int64) bool {
	sizes := s.sizes(shape)
	return !slices.ContainsFunc(s.limits, func(limit design.Size) bool { return !limit.Holds(sizes) })
}

// Fit returns the allowed shape that is nearest to a wish, or nil.
func (s Space) Fit(wish []int64) []int64 {
	low, high := s.Ranks()
	shape := slices.Concat(slices.Repeat([]int64{1}, max(0, low-len(wish))), wish)
	for len(shape) > high {
		shape = append([]int64{shape[0] * shape[1]}, shape[2:]...)
	}
	for range 2 { // a size may be limited by a later one
		for axis := range shape {
			if size := s.Nearest(shape, axis, shape[axis], +1); size > 0 {
				shape[axis] = size
			} else if size := s.Nearest(shape, axis, shape[axis], -1); size > 0 {
				shape[axis] = size
			}
		}
	}
	if names := s.op.First().Shape(); s.axes == nil && len(names) == len(shape) {
		for i, name := range names {
			shape[i] = shape[slices.Index(names, name)]
		}
	}
	if !s.Allows(shape) {
		return nil
	}
	return shape
}

// Nearest returns the first size from this one on, going up (+1) or down (-1), that the limits on an axis allow; or zero.
func (s Space) Nearest(shape []int64, axis int, size, direction int64) int64 {
	probe := slices.Clone(shape)
	probe[axis] = -1
	sizes := s.sizes(probe)
	low, high, step := int64(1), int64(1)<<40, int64(1)
	var choices []int64
	for _, limit := range s.limits {
		values := limit.Values
		if limit.Other != "" {
			values = []int64{sizes[limit.Other]}
		}
		// The number of elements is the last axis's to get right where the others are 1.
		isFlat := limit.Dimension == design.Elements && s.axes == nil && axis == len(shape)-1 && (limit.Relation == "%" || design.Count(shape[:axis]) == 1)
		switch {
		case sizes[limit.Dimension] == -1 && limit.Relation == design.PowerOfTwo:
			for power := range 31 {
				choices = append(choices, 1<<power)
			}
		case sizes[limit.Dimension] != -1 && !isFlat || len(values) == 0 || values[0] <= 0:
		case limit.Relation == "<=":
			high = min(high, values[0])
		case limit.Relation == ">=":
			low = max(low, values[0])
		case limit.Relation == "%" && step%values[0] != 0:
			step = min(step*values[0], high+1)
		case limit.Relation == "in":
			choices = append(choices, values...)
		}
	}
	if choices == nil {
		choices = []int64{min(size, high) / step * step, (max(size, low) + step - 1) / step * step}
	}
	best := int64(0)
	for _, choice := range choices {
		if choice >= low && choice <= high && choice%step == 0 && (choice-size)*direction >= 0 && (best == 0 || (best-choice)*direction > 0) {
			best = choice
		}
	}
	return best
}
