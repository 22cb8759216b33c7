package precision

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
)

// candidate is one of an operator's cases in another shape, and with further params.
type candidate struct {
	model graded
	// params are the model's own, as in a Python dictionary. Each setting is such as "beta=0.5".
	params   string
	shape    []int64
	settings []string
	// from is the range of sizes that the candidate divides, if any.
	from *edge
	out  graded
}

// edge is two candidates that differ in one size, and go different ways.
type edge struct {
	low, high candidate
	axis      int
}

func (c candidate) asCase() worker.Case {
	varied := variantOf(c.model, c.shape, "", c.settings...)
	varied.Category = "Explored"
	return varied
}

func (c candidate) withSize(axis int, size int64) candidate {
	c.shape, c.from = slices.Clone(c.shape), nil
	c.shape[axis] = size
	return c
}

// entry writes the candidate as an item of a document's list.
func (c candidate) entry(reaches bool) string {
	params := []string{}
	if c.params != "" {
		params = append(params, c.params)
	}
	for _, setting := range c.settings {
		name, value, _ := strings.Cut(setting, "=")
		if markdown.IsIdentifier(value) && value != "True" && value != "False" {
			value = fmt.Sprintf("%q", value)
		}
		params = append(params, fmt.Sprintf("%q: %s", name, value))
	}
	parts := []string{`"Explored"`, map[bool]string{true: `"reaches further lines"`, false: `"has failed"`}[reaches], spec.Tuple(c.shape)}
	if len(params) > 0 {
		parts = append(parts, "{"+strings.Join(params, ", ")+"}")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// next returns candidates that have not been tried: the middles of some edges, and random variations.
func (e *explorer) next() (candidates []candidate) {
	add := func(c candidate) {
		if id := c.asCase().ID; !e.tried[id] && e.allows(c) {
			candidates, e.tried[id] = append(candidates, c), true
		}
	}
	for len(e.edges) > 0 && len(candidates) < perRound/3 {
		from := e.edges[len(e.edges)-1]
		e.edges = e.edges[:len(e.edges)-1]
		middle := from.low.withSize(from.axis, e.sizes.atMost(from.low.shape, from.axis, (from.low.shape[from.axis]+from.high.shape[from.axis])/2))
		if middle.from = &from; middle.shape[from.axis] > from.low.shape[from.axis] {
			add(middle)
		}
	}
	for attempt := 0; attempt < 20*perRound && len(candidates) < perRound; attempt++ {
		if c, ok := e.vary(); ok {
			add(c)
		}
	}
	return candidates
}

// allows reports whether a candidate keeps to the design, and leaves its row's indices in range.
func (e *explorer) allows(c candidate) bool {
	for axis, size := range c.shape {
		if size < c.model.Shape[axis] && hasFixedIndices(c.model) {
			return false
		}
	}
	return e.sizes.allows(c.shape)
}

// narrow keeps the half of an edge in which the way changes, so that the search ends on both sides of where the tiling does.
func (e *explorer) narrow(c candidate) {
	const mostEdges = 64
	if c.from == nil || c.out.Status != c.from.low.out.Status || len(e.edges) > mostEdges {
		return
	}
	for _, end := range []candidate{c.from.low, c.from.high} {
		if end.out.ID != "" && wayOf(end.out) != wayOf(c.out) {
			low, high := end, c
			if low.shape[c.from.axis] > high.shape[c.from.axis] {
				low, high = high, low
			}
			low.from, high.from = nil, nil
			e.edges = append(e.edges, edge{low, high, c.from.axis})
			return
		}
	}
}

// vary changes one of the corpus, more often a recent one. Most variations are small, so that many can be tried.
func (e *explorer) vary() (candidate, bool) {
	parent := e.corpus[max(e.random.IntN(len(e.corpus)), e.random.IntN(len(e.corpus)))]
	axis := e.random.IntN(len(parent.shape))
	c := parent.withSize(axis, e.sizes.atMost(parent.shape, axis, e.size(parent.shape[axis])))
	switch choice := e.random.IntN(10); {
	case choice < 4:
		c.from = &edge{low: parent, axis: axis}
	case choice < 7: // the other axes make room
		for other := range c.shape {
			if other != axis {
				c.shape[other] = e.sizes.atMost(c.shape, other, min(e.size(c.shape[other]), 1+e.random.Int64N(2*c.shape[other]+1)))
			}
		}
	default:
		if e.random.IntN(2) == 0 {
			c.shape = parent.shape
		}
		c.settings = e.settings(c.params == "" || c.model.file != "")
	}
	most := float64(probedElements) / math.Pow(4, float64(e.random.IntN(4)))
	if e.operator.IsTriton() {
		most /= 16 // its interpreter is that much slower
	}
	growth := float64(design.Count(c.shape)) / float64(max(1, design.Count(parent.shape)))
	return c, slices.Min(c.shape) > 0 && float64(parent.out.ran.largest)*growth <= most
}

// size returns one at which tilings tend to change, or one near a given size.
func (e *explorer) size(near int64) int64 {
	const longest = 20 // as a power of two
	cores := int64(e.operator.Settings().Chip().VectorCores)
	beside, power := e.random.Int64N(3)-1, int64(1)<<e.random.IntN(longest)
	return max(1, []int64{
		1 + e.random.Int64N(9), power + beside, cores*(power/64+1) + beside, near + beside, near * (2 + e.random.Int64N(6)),
		power + e.random.Int64N(power), (power + e.random.Int64N(power) + 31) / 32 * 32,
	}[e.random.IntN(7)])
}

// settings returns one further param: a layout, a dtype, a kind of values or, for a row or a case that sets none itself, an argument.
func (e *explorer) settings(withArguments bool) []string {
	choices := maps.Clone(e.Settings)
	maps.DeleteFunc(choices, func(name string, _ []string) bool {
		return !testcases.IsOwnParam(name) && !withArguments || name == testcases.LayoutParam && !e.takesViews()
	})
	if len(choices) == 0 {
		return nil
	}
	name := slices.Sorted(maps.Keys(choices))[e.random.IntN(len(choices))]
	return []string{name + "=" + choices[name][e.random.IntN(len(choices[name]))]}
}

// shrink returns the smallest candidate that it finds to fail in the same way.
func (e *explorer) shrink(ctx context.Context, c candidate, deadline time.Time) candidate {
	if c.model.Boundary && c.model.file == "" || len(c.shape) == 0 || c.params == worker.Unspellable {
		return c
	}
	fails := func(smaller candidate) bool {
		if time.Now().After(deadline) || slices.Min(smaller.shape) < 1 || !e.allows(smaller) {
			return false
		}
		smaller.out = e.witness.confirmed(ctx, e.variation(ctx, smaller.model, smaller.asCase()))
		isSame := isFailure(smaller.out) && failureOf(smaller.out) == failureOf(c.out)
		if isSame {
			c = smaller
		}
		return isSame
	}
	if plain := c; len(c.settings) > 0 {
		plain.settings = nil
		fails(plain)
	}
	for before := int64(math.MaxInt64); design.Count(c.shape) < before; {
		before = design.Count(c.shape)
		for axis := range c.shape {
			// Doubling from below finds a small failure quickly, and halving the rest finds where it starts.
			low := int64(0)
			for size := int64(1); size < c.shape[axis] && !fails(c.withSize(axis, size)); size *= 2 {
				low = size
			}
			for c.shape[axis]-low > 1 {
				middle := (low + c.shape[axis]) / 2
				if size := e.sizes.atMost(c.shape, axis, middle); size <= low || !fails(c.withSize(axis, size)) {
					low = middle
				}
			}
		}
	}
	return c
}
