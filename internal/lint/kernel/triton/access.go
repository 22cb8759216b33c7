package triton

import (
	"slices"
	"strings"
)

// Access is a load, a store or an atomic operation.
type Access struct {
	*Site
	// Verb is the function's name.
	Verb string
	// Mask and Other are nil if they are not given.
	Pointer, Mask, Other *Value
	// Block is the make_block_ptr that Pointer comes from, if it does.
	Block *Value
	// Checked means that boundary_check is given.
	Checked bool
	// Indices are the tiles of consecutive indices in the address. One that is clamped, wrapped or loaded is not among them.
	Indices []Index
}

// Index is start + arange(0, size), as a part of an address.
type Index struct {
	// Lanes is the arange, and Size its length.
	Lanes, Size *Value
	// Axis counts from the last axis of the tile.
	Axis int
	// Start holds the terms that move the index a whole tile at a time.
	Start Sum
	// Movers are what those terms grow with: a program ID, a loop's Counter or its Drift, or any other scalar.
	Movers []*Value

	// rest is the address without the lanes, in units of this index's stride.
	rest Sum
}

// bound is a comparison of lanes + rest with a limit.
type bound struct {
	site *Site
	// rest holds the other terms of both sides, as they stand on the side of the lanes.
	rest Sum
}

func (k *Kernel) findAccesses() {
	k.bounds = map[*Value][]bound{}
	for _, site := range k.Sites {
		v := site.Value
		if site.Node.Is("comparison_operator") && v.Is(Operation, "<", "<=", ">", ">=") && len(v.Args) == 2 {
			k.addBound(site)
		}
		verb, ok := strings.CutPrefix(v.Name, "tl.")
		if !site.Node.Is("call") || !v.Is(Call) || !ok || v.Arg(0, "pointer") == nil {
			continue
		}
		a := &Access{Site: site, Verb: verb, Pointer: v.Arg(0, "pointer")}
		switch {
		case verb == "load":
			a.Mask, a.Other = v.Arg(1, "mask"), v.Arg(2, "other")
		case verb == "store":
			a.Mask = v.Arg(2, "mask")
		case strings.HasPrefix(verb, "atomic_") && verb != "atomic_cas":
			a.Mask = v.Arg(2, "mask")
		default:
			continue
		}
		check := v.Arg(3, "boundary_check")
		a.Checked = check != nil && (!check.Is(Tuple) || len(check.Args) > 0)
		a.Block, a.Indices = blockOf(a.Pointer), indicesOf(a.Pointer.sum)
		k.Accesses = append(k.Accesses, a)
	}
}

func blockOf(pointer *Value) *Value {
	for range maxSearch {
		switch {
		case pointer.Builtin("make_block_ptr"):
			return pointer
		case pointer.Builtin("advance"):
			pointer = pointer.Arg(0, "base")
		case pointer.Is(Either) && pointer.Form == Tile:
			pointer = pointer.Args[0]
		default:
			return nil
		}
	}
	return nil
}

// lanesOf splits a term into its one arange and the scalars that multiply that.
func lanesOf(term Term) (placed, lanes *Value, stride Term) {
	for _, factor := range term.Factors {
		if factor.Form != Tile {
			continue
		} else if placed != nil {
			return nil, nil, Term{}
		}
		placed = factor
	}
	for lanes = placed; lanes.Is(Expansion); {
		lanes = lanes.Args[0]
	}
	if !lanes.Is(Call, "tl.arange") || placed.Shape == nil {
		return nil, nil, Term{}
	}
	stride, _ = term.over(atom(placed)[0])
	return placed, lanes, stride
}

func indicesOf(address Sum) []Index {
	var indices []Index
	for _, term := range address {
		placed, lanes, stride := lanesOf(term)
		if lanes == nil || isOne(lanes.Shape[0]) {
			continue
		}
		index := Index{Lanes: lanes, Size: lanes.Shape[0], Axis: len(placed.Shape) - 1 - slices.Index(placed.Shape, lanes.Shape[0])}
		for _, other := range address {
			if other.form() == Tile {
				continue
			}
			// A pointer that is advanced in a loop has the stride in its step.
			if drift := other.sole(); drift.Is(Drift) && drift.step.Equal(index.Size.sum.times(Sum{stride})) {
				index.Movers = append(index.Movers, drift)
				if len(stride.Factors) == 0 {
					index.rest = append(index.rest, other)
				}
			} else if offset, ok := other.over(stride); ok {
				index.add(offset)
			}
		}
		indices = append(indices, index)
	}
	return indices
}

func (t Term) sole() *Value {
	if t.Times != 1 || len(t.Factors) != 1 {
		return nil
	}
	return t.Factors[0]
}

func (x *Index) add(offset Term) {
	x.rest = append(x.rest, offset)
	mover := offset.sole()
	switch {
	case mover.Is(Counter) && mover.Loop.Step.sum.Equal(x.Size.sum):
	case mover.Is(Drift) && mover.step.Equal(x.Size.sum):
	case len(x.Size.sum) == 1:
		tiles, _ := offset.over(x.Size.sum[0])
		if mover = tiles.sole(); mover == nil || mover.From&^FromArgument == 0 && !mover.Is(Counter) {
			return
		}
	default:
		return
	}
	x.Start = append(x.Start, offset)
	x.Movers = append(x.Movers, mover)
}

// maxBounds is how many comparisons of one arange are kept.
const maxBounds = 64

func (k *Kernel) addBound(site *Site) {
	low, high := site.Value.Args[0], site.Value.Args[1]
	if site.Value.Name[0] == '>' {
		low, high = high, low
	}
	var lanes *Value
	var rest Sum
	for _, term := range low.sum.Minus(high.sum) {
		if term.form() != Tile {
			rest = append(rest, term)
			continue
		}
		_, found, stride := lanesOf(term)
		if found == nil || lanes != nil || stride.Times != 1 || len(stride.Factors) > 0 {
			return
		}
		lanes = found
	}
	if lanes != nil && len(k.bounds[lanes]) < maxBounds {
		k.bounds[lanes] = append(k.bounds[lanes], bound{site, rest})
	}
}

// Bound returns a comparison with which the kernel keeps the same index below a limit, and that limit. It returns nil if there is none.
func (k *Kernel) Bound(x Index) (*Site, Sum) {
	for _, b := range k.bounds[x.Lanes] {
		if !b.rest.Holds(x.Start) {
			continue
		}
		// Whatever the comparison adds to the lanes, the address must add too.
		var limit Sum
		same := true
		for _, term := range b.rest {
			if term.Times < 0 {
				limit = append(limit, Term{-term.Times, term.Factors})
			} else if !x.rest.has(term) {
				same = false
			}
		}
		if same && len(limit) > 0 && !limit.MultipleOf(x.Size.sum) && !slices.ContainsFunc(limit, isPosition) {
			return b.site, limit
		}
	}
	return nil, nil
}

// isPosition reports whether a term of a limit is the current row. Such a limit cuts out a triangle, and is no tensor's end.
func isPosition(term Term) bool {
	v := term.sole()
	switch {
	case v.Is(Counter):
		return v.Loop.Step.Is(Integer) && (v.Loop.Step.Int == 1 || v.Loop.Step.Int == -1)
	case v.Is(Drift):
		return v.step.Equal(Sum{{Times: 1}})
	}
	return v.Builtin("program_id")
}

// Varies reports whether a value differs along an axis, which counts from the last. It returns true if that is not known.
func (v *Value) Varies(axis int) bool {
	if v.Form != Scalar && v.Shape == nil {
		return true
	}
	return axis < len(v.Shape) && !isOne(v.Shape[len(v.Shape)-1-axis])
}

// Tensor returns the kernel's parameter that the access goes through, or nil.
func (a *Access) Tensor() *Value { return TensorOf(a.Pointer) }

// TensorOf returns the parameter that an address is based on, or nil.
func TensorOf(pointer *Value) *Value {
	for range maxSearch {
		switch {
		case pointer.Is(Parameter):
			return pointer
		case pointer.Is(Operation, "+", "-") || pointer.Is(Either) || pointer.Is(Expansion) || pointer.Builtin("make_block_ptr", "advance"):
			pointer = pointer.Arg(0, "base")
		default:
			return nil
		}
	}
	return nil
}
