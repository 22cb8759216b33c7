package cases

import (
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/authoring/vector"
	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// The most elements of a regular shape, and of any.
const (
	regularLimit = 200_000
	generalLimit = 1 << 24
)

// regular is the category of a wish for TEST_SHAPES, which then gets one by its rank.
const regular = ""

type entry struct {
	category, description string
	shape                 []int64
	// params are as in a Python dictionary.
	params string
}

type shapes struct {
	regular, general []entry
	notes            []message.Message

	op    *spec.Operator
	space spec.Space
	// tiles are the elements of a tile, by dtype.
	tiles map[string]int64
}

func chooseShapes(op *spec.Operator) *shapes {
	s := &shapes{op: op, tiles: map[string]int64{}}
	s.findTiles()
	longestRow := int64(0)
	for _, tile := range s.tiles {
		if op.RowWise && (longestRow == 0 || tile < longestRow) {
			longestRow = tile
		}
	}
	s.space = op.Space(longestRow)
	switch {
	case op.Axes() != nil:
		s.addVectors()
	case op.RowWise:
		s.addUsual()
		s.addModels()
		s.addRowEdges(longestRow)
		s.addNamedEdges()
	default:
		s.addUsual()
		s.addModels()
		s.addFlatEdges()
		s.addNamedEdges()
	}
	s.topUp()
	s.addForms()
	if limit, length := op.Doc.LongestRow(); longestRow > 0 && length > longestRow {
		s.notes = append(s.notes, message.New("%s:%d: %s, but a row of more than %d elements does not fit in UB, so the cases stop there and the host will refuse it",
			op.DesignPath(), limit.Line, limit.Text, longestRow))
	}
	return s
}

func (s *shapes) count() int { return (len(s.regular) + len(s.general)) * len(s.op.Dtypes) }

func (s *shapes) findTiles() {
	op := s.op
	var plan *vector.Plan
	if !op.IsTriton() && op.Doc.WithoutUB().IsZero() {
		var err error
		if plan, err = vector.New(op); err != nil {
			s.notes = append(s.notes, message.New("no case lies at the edge of a tile, since %s", err))
		}
	}
	for _, name := range op.Dtypes {
		if op.IsTriton() {
			s.tiles[name] = op.TritonTile()
		} else if plan != nil && vector.Supports(name) {
			s.tiles[name] = plan.Tile(name)
		}
	}
}

// add adds the allowed shape that is nearest to a wish. Where that is another, the description no longer holds.
func (s *shapes) add(category, description string, wish ...int64) {
	shape := s.space.Fit(wish)
	if shape == nil || s.space.Elements(shape) > generalLimit {
		return
	}
	if slices.ContainsFunc(slices.Concat(s.regular, s.general), func(e entry) bool { return slices.Equal(e.shape, shape) }) {
		return
	}
	if len(shape) < len(wish) || !slices.Equal(shape[len(shape)-len(wish):], wish) {
		description = "the nearest allowed to: " + description
	}
	switch {
	case category != regular:
		s.general = append(s.general, entry{category: category, description: description, shape: shape})
	case s.space.Elements(shape) <= regularLimit:
		if category = fmt.Sprintf("%dD", len(shape)); s.op.Axes() != nil {
			category = "Regular"
		}
		s.regular = append(s.regular, entry{category: category, description: description, shape: shape})
	}
}

func (s *shapes) addUsual() {
	low, high := s.space.Ranks()
	for _, usual := range []struct {
		category, description string
		shape                 []int64
	}{
		// The first is the one that boundary values fill.
		{regular, "a few hidden vectors", []int64{8, 1024}},
		{regular, "one hidden vector", []int64{4096}},
		{regular, "a short sequence", []int64{64, 768}},
		{regular, "a batch of sequences", []int64{4, 32, 256}},
		{regular, "attention heads", []int64{2, 8, 32, 64}},
		{regular, "a batch of volumes", []int64{2, 3, 4, 5, 16}},
		{"Small", "one element", []int64{1}},
		{"Small", "unaligned", []int64{3, 5}},
		{"Small", "unaligned in every dimension", []int64{3, 7, 33}},
	} {
		if usual.category != regular || len(usual.shape) <= high || len(s.regular) < 3 && low == high {
			s.add(usual.category, usual.description, usual.shape...)
		}
	}
	if len(s.regular) == 0 {
		s.add(regular, "the smallest", 1)
	}
}

// addVectors adds cases for an operator whose tensors are made from named sizes.
func (s *shapes) addVectors() {
	axes := s.op.Axes()
	cycle := func(start int, sizes ...int64) []int64 {
		shape := make([]int64, len(axes))
		for i := range shape {
			shape[i] = sizes[(start+i)%len(sizes)]
		}
		return shape
	}
	for _, sizes := range [][]int64{{64, 128, 256}, {16, 32, 64}, {4, 8, 16}, {2, 4}, {1}} {
		for start := range sizes {
			if len(s.regular) < 6 {
				s.add(regular, "aligned sizes", cycle(start, sizes...)...)
			}
		}
	}
	s.add("Small", "one element", cycle(0, 1)...)
	s.add("Small", "unaligned in every dimension", cycle(0, 3, 7, 33)...)
	s.addModelProducts()
	for i, name := range axes {
		s.edge("a Cube block along "+name, 16, cycle(0, 32), i-len(axes))
		s.edge("a usual L1 tile along "+name, 256, cycle(0, 32), i-len(axes))
	}
	s.edge("a usual L1 tile for each Cube core", 128*int64(s.op.Chip.CubeCores), cycle(0, 32), -len(axes))
}

// topUp adds shapes until there are enough cases, or the limits leave no more.
func (s *shapes) topUp() {
	low, high := s.space.Ranks()
	for round := int64(1); round <= 10*casesource.MinCases && (s.count() < casesource.MinCases || len(s.general) == 0); round++ {
		// Each axis runs through its sizes at a pace of its own, so that a limit on one leaves the others to vary.
		wish := make([]int64, max(low, min(high, 2)))
		for axis := range wish {
			wish[axis] = 1 + round*int64(5+6*axis)%int64(61+66*(axis%2))
		}
		if shape := s.space.Fit(wish); shape != nil {
			s.add("Other", "a further size", shape...)
		}
	}
}
