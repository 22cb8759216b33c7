package spec

import "github.com/ascend-opdev/opdev/internal/documents/design"

// SampleShapes returns a small shape for each input that the design's limits allow, or nil if none is found.
func (o *Operator) SampleShapes() [][]int64 { return o.ShapesNear(4, 64) }

// ShapesNear is SampleShapes for so many rows, and a usual size for all other dimensions.
func (o *Operator) ShapesNear(rows, usual int64) [][]int64 {
	space := Space{op: o, limits: o.sizeLimits()}
	first := space.Fit([]int64{rows, usual})
	if first == nil {
		return nil
	}
	sizes, last := space.sizes(first), len(first)-1
	var shapes [][]int64
	for _, v := range o.Inputs() {
		if v.Layout == Derived || v.Layout == Broadcast && v.Shape() != nil {
			v.Layout = Other
		}
		shape := map[Layout][]int64{Whole: first, Broadcast: first, PerColumn: first[last:], PerRow: first[:last], PerRowKept: append(first[:last:last], 1)}[v.Layout]
		for _, name := range v.Shape() {
			switch fixed, isFixed := whole(name); {
			case v.Layout != Other:
			case isFixed:
				shape = append(shape, fixed)
			case design.IsAnyDimensions(name): // as many as it stands for in the first input
				shape = append(shape, first[:max(0, min(last+1, len(first)+1-len(o.First().Shape())))]...)
			case sizes[name] > 0:
				shape = append(shape, sizes[name])
			case sizes[design.DimensionOf(name).Name] > 0:
				part := design.DimensionOf(name)
				shape = append(shape, sizes[part.Name]*part.Times/part.Over)
			default:
				own := Space{op: o, axes: []string{name}, limits: space.limits, settled: sizes}.Fit([]int64{usual})
				if own == nil {
					return nil
				}
				sizes[name] = own[0]
				shape = append(shape, own[0])
			}
		}
		shapes = append(shapes, shape)
	}
	return shapes
}
