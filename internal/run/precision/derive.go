package precision

import (
	"context"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const (
	// mostModels is how many rows are varied.
	mostModels = 6
	// mostDerivedElements is enough for several tiles on each core of the largest chip.
	mostDerivedElements = 1 << 21
	// mostBeside is how many elements a derived case keeps in the axes that it does not vary.
	mostBeside = 512
	// A block and a repeat of the vector unit have so many bytes.
	blockBytes, repeatBytes = 32, 256
)

// axis is one size of a row's first tensor, and what the host does as it varies.
type axis struct {
	ctx   context.Context
	r     *runner
	model prospect
	shape []int64
	at    int
	tried map[int64]prospect
}

// derive returns cases with the rows' arguments in other sizes, the most telling first.
func (c *crew) derive(ctx context.Context, rows []prospect) []prospect {
	var axes []*axis
	for _, model := range models(rows) {
		for _, at := range xslices.Distinct([]int{len(model.Shape) - 1, 0}) {
			axes = append(axes, &axis{ctx: ctx, model: model, at: at, shape: model.Shape, tried: map[int64]prospect{}})
		}
	}
	found := make([][]prospect, len(axes))
	c.each(ctx, len(axes), func(r *runner, i int) bool {
		axes[i].r = r
		found[i] = axes[i].cases()
		return true
	})
	return xslices.Map(xslices.GroupBy(xslices.InTurn(found), func(one prospect) string { return one.ID }), func(alike []prospect) prospect { return alike[0] })
}

// models returns the smallest ordinary row of each group, and then further ones.
func models(rows []prospect) []prospect {
	rows = xslices.Filter(rows, func(one prospect) bool { return len(one.Shape) > 0 && design.Count(one.Shape) > 0 })
	slices.SortStableFunc(rows, byCost)
	isOrdinary := func(one prospect) bool { return !one.Boundary }
	rows = append(xslices.Filter(rows, isOrdinary), slices.DeleteFunc(rows, isOrdinary)...)
	rows = xslices.InTurn(xslices.GroupBy(rows, func(one prospect) string { return one.DType }))
	return rows[:min(len(rows), mostModels)]
}

func (a *axis) try(size int64) prospect {
	if _, known := a.tried[size]; !known {
		shape := slices.Clone(a.shape)
		shape[a.at] = size
		a.tried[size] = a.r.prospect(a.ctx, worker.Case{ID: worker.DerivedID(a.model.ID, shape), File: a.model.File})
	}
	return a.tried[size]
}

func (a *axis) takes(size int64) bool { return a.try(size).ended == nil }

func (a *axis) beside() int64 { return design.Count(a.shape) / a.shape[a.at] }

// narrow makes the other axes small, if the operator takes that, so that this one can grow.
func (a *axis) narrow() {
	a.shape = slices.Clone(a.shape)
	for at := range a.shape {
		if at != a.at && a.beside() > mostBeside {
			a.shape[at] = min(a.shape[at], 3)
		}
	}
	if !slices.Equal(a.shape, a.model.Shape) && !a.takes(a.shape[a.at]) {
		a.shape = a.model.Shape
		clear(a.tried)
	}
}

// cases returns those on both sides of each size at which the tiling changes, one that fills every core, and those round a block and a repeat.
func (a *axis) cases() []prospect {
	if a.narrow(); a.beside() > mostDerivedElements/8 {
		return nil
	}
	step := xslices.Find([]int64{1, 2, 8, 16, 32, 64}, func(step int64) bool { return a.takes(3*step) && a.takes(5*step) })
	if step == 0 {
		return nil
	}
	most := max(mostDerivedElements/a.beside(), 8*step) / step
	var edges []int64
	for low := int64(1); 4*low <= most; low *= 4 {
		edges = append(edges, a.edgesIn(low, 4*low, step, most)...)
	}
	perBlock, perRepeat := max(1, blockBytes/dtype.Size(a.model.DType)/step), max(1, repeatBytes/dtype.Size(a.model.DType)/step)
	fixed := []int64{perBlock + 1, most - 1, perRepeat - 1, 1, perRepeat + 1, perBlock - 1, perBlock, perRepeat}
	for steps := int64(3); steps < most; steps += steps/2 + 2 {
		fixed = append(fixed, steps)
	}
	var cases []prospect
	for _, steps := range xslices.Distinct(xslices.InTurn([][]int64{edges, fixed})) {
		isModel := steps*step == a.model.Shape[a.at] && slices.Equal(a.shape, a.model.Shape)
		if steps >= 1 && steps <= most && !isModel && a.takes(steps*step) {
			cases = append(cases, a.try(steps*step))
		}
	}
	return cases
}

// edgesIn returns two neighbours, counted in steps, between which the tiling key changes, a second core joins or the last one does.
func (a *axis) edgesIn(low, high, step, most int64) []int64 {
	allCores := a.try(most * step).tiling.Cores
	regime := func(steps int64) [3]any {
		tiling := a.try(steps * step).tiling
		return [3]any{tiling.Key, tiling.Cores > 1, tiling.Cores >= allCores}
	}
	if regime(low) == regime(high) {
		return nil
	}
	for high-low > 1 {
		if middle := (low + high) / 2; regime(middle) == regime(low) {
			low = middle
		} else {
			high = middle
		}
	}
	return []int64{high, low}
}
