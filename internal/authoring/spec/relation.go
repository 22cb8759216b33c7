package spec

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Relation is how the rows of a tensor lie beside those of the first input. For [T, H, D], the tensor [T, D/2] has rows
// of half the length, and each serves H rows.
type Relation struct {
	// Its rows have Times / Over of the first input's length. Times is zero for one element.
	Times, Over int64
	// Before and After count the first input's leading dimensions that it lacks, on each side of those that it has.
	Before, After int
	// IsShared means that it has none of them, so that one row serves all.
	IsShared bool
}

// Share returns how many elements the tensor has for each of the first input's in a row.
func (v Value) Share() float64 {
	if v.Layout != Derived {
		return 1
	}
	return float64(v.Times) / float64(v.Over)
}

// Width returns the length of the tensor's rows, given that of the first input's and the sign for division.
func (v Value) Width(length, over string) string {
	switch {
	case v.IsSingle():
		return "1"
	case v.Layout == Derived:
		return Scaled(length, v.Times, v.Over, over)
	}
	return length
}

// Scaled returns the expression for size * times / by, given the sign for division.
func Scaled(size string, times, by int64, over string) string {
	ratio := big.NewRat(times, by)
	if times = ratio.Num().Int64(); times != 1 {
		size = fmt.Sprint(size, " * ", times)
	}
	if !ratio.IsInt() {
		size = fmt.Sprint(size, " ", over, " ", ratio.Denom())
	}
	return size
}

func isSame(a, b string) bool {
	return a == b || design.IsAnyDimensions(a) && design.IsAnyDimensions(b)
}

// refine gives a tensor whose layout is not a plain one the layout Derived or Broadcast, where one of those fits.
func (v *Value) refine(first Value, isOutput bool) {
	shape := first.Shape()
	relation, isRelated := relationOf(v.Shape(), shape)
	fitsOrIsOne := func(own, other string) bool { return own == "1" || isSame(own, other) }
	switch {
	case v.Layout == Other && isRelated && (!isOutput || relation.Before+relation.After == 0):
		v.Layout, v.Relation = Derived, relation
	case isOutput:
	case v.Layout == Whole && (v.row.Broadcasts() || first.row.Broadcasts()),
		v.Layout == Other && len(v.Shape()) <= len(shape) && slices.EqualFunc(v.Shape(), shape[len(shape)-len(v.Shape()):], fitsOrIsOne):
		v.Layout = Broadcast
	}
}

func relationOf(shape, first []string) (r Relation, isRelated bool) {
	if len(shape) == 0 || len(first) == 0 || design.IsAnyDimensions(first[len(first)-1]) {
		return r, false
	}
	leading, own, whole := first[:len(first)-1], design.DimensionOf(shape[len(shape)-1]), design.DimensionOf(first[len(first)-1])
	if r.Over = 1; own.Name == whole.Name && own.Times*whole.Times > 0 && shape[len(shape)-1] != "1" {
		r.Times, r.Over, shape = own.Times*whole.Over, own.Over*whole.Times, shape[:len(shape)-1]
	}
	shape = xslices.Filter(shape, func(item string) bool { return item != "1" })
	for r.Before = range len(leading) + 1 {
		if end := r.Before + len(shape); end <= len(leading) && slices.EqualFunc(shape, leading[r.Before:end], isSame) {
			r.After, r.IsShared = len(leading)-end, len(shape) == 0 && len(leading) > 0
			return r, true
		}
	}
	return r, false
}

// BroadcastsBothWays reports whether the first input may be the smaller one too.
func (o *Operator) BroadcastsBothWays() bool {
	others := o.Inputs()[1:]
	isOneWay := func(v Value) bool {
		said := v.row.Description + " " + v.row.Constraint
		return !v.IsBroadcast() || v.Shape() != nil && !slices.Equal(v.Shape(), o.First().Shape()) || markdown.Mentions(said, "广播到", "广播至", "广播成", "cast to", "broadcast to", "broadcasts to", "broadcastable to", "broadcast 到")
	}
	return len(others) > 0 && !slices.ContainsFunc(others, isOneWay)
}

// Term is one item of a shape, in terms of the first input's.
type Term struct {
	// Size is a number, or a formula in which %s stands for the size of the axis. It is empty for any number of
	// axes, which start at Axis and leave so many After them.
	Size        string
	Axis, After int
}

// Terms returns a tensor's shape, or nil if it does not follow from that of the first input. over is the sign for division.
func (o *Operator) Terms(v Value, over string) (terms []Term) {
	first := o.First().Shape()
	open := slices.IndexFunc(first, design.IsAnyDimensions)
	for i, item := range v.Shape() {
		own := design.DimensionOf(item)
		at := slices.IndexFunc(first, func(other string) bool {
			return isSame(item, other) || own.Name != "" && design.DimensionOf(other).Name == own.Name
		})
		switch {
		case own.Name == "" && own.Times > 0:
			terms = append(terms, Term{Size: item})
		case at < 0:
			return nil
		case at == open:
			terms = append(terms, Term{Axis: at, After: len(first) - 1 - at})
		default:
			term, whole := Term{Size: "%s", Axis: axisOf(first, at)}, design.DimensionOf(first[at])
			if v.Shape()[i] != first[at] {
				term.Size = Scaled("%s", own.Times*whole.Over, own.Over*whole.Times, over)
			}
			terms = append(terms, term)
		}
	}
	return terms
}

// axisOf returns the axis of an item of a shape. After "*" it can only be counted from the end.
func axisOf(shape []string, at int) int {
	if open := slices.IndexFunc(shape, design.IsAnyDimensions); open >= 0 && at > open {
		return at - len(shape)
	}
	return at
}

// In returns the size, given how an axis of the first input is written, such as "x.size(%d)".
func (t Term) In(axis string) string {
	return strings.ReplaceAll(t.Size, "%s", fmt.Sprintf(axis, t.Axis))
}

// PythonShape returns a tensor's shape as an expression in that of the first input, or "".
func (o *Operator) PythonShape(v Value, first string) string {
	terms := o.Terms(v, "//")
	if v.Layout != Derived && v.Layout != Broadcast || terms == nil {
		return map[Layout]string{
			Whole: first, Broadcast: first, PerColumn: first + "[-1:]", PerRow: first + "[:-1]", PerRowKept: "(*" + first + "[:-1], 1)",
		}[v.Layout]
	}
	items := xslices.Map(terms, func(t Term) string {
		if t.Size != "" {
			return t.In(first + "[%d]")
		}
		return "*" + first + strings.NewReplacer("[0:", "[:", ":0]", ":]").Replace(fmt.Sprintf("[%d:%d]", t.Axis, -t.After))
	})
	if len(items) == 1 {
		return "(" + items[0] + ",)"
	}
	return "(" + strings.Join(items, ", ") + ")"
}

// RowSizes are the numbers by which a kernel finds a tensor's row for one of the first input's: row / Repeat % Period.
// Each is an expression of the host's, or empty where it is not needed.
type RowSizes struct{ Repeat, Period string }

// RowSizesOf is given the host's words for the number of the first input's rows, and for division.
func (o *Operator) RowSizesOf(v Value, rows, over string) (sizes RowSizes) {
	if v.Layout != Derived || v.IsShared {
		return sizes
	}
	first := o.First().Shape()
	last := len(first) - 1
	product := func(from, to int) string {
		var factors []string
		for at := from; at < to; at++ {
			factors = append(factors, fmt.Sprintf("%s.size(%d)", o.First().Name, axisOf(first, at)))
		}
		return strings.Join(factors, " * ")
	}
	// What has "*" among its dimensions is all the rows over the rest.
	span := func(from, to int) string {
		if !slices.ContainsFunc(first[from:to], design.IsAnyDimensions) {
			return product(from, to)
		}
		return rows + " " + over + " (" + strings.Trim(product(0, from)+" * "+product(to, last), " *") + ")"
	}
	if v.After > 0 {
		sizes.Repeat = span(last-v.After, last)
	}
	if v.Before > 0 {
		sizes.Period = span(v.Before, last-v.After)
	}
	return sizes
}
