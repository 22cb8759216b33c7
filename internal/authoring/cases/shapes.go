package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/authoring/vector"
	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/dtype"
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
		s.addRowEdges(longestRow)
	default:
		s.addUsual()
		s.addFlatEdges()
	}
	s.topUp()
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
		s.general = append(s.general, entry{category, description, shape})
	case s.space.Elements(shape) <= regularLimit:
		if category = fmt.Sprintf("%dD", len(shape)); s.op.Axes() != nil {
			category = "Regular"
		}
		s.regular = append(s.regular, entry{category, description, shape})
	}
}

func (s *shapes) addUsual() {
	low, high := s.space.Ranks()
	for _, usual := range []entry{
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
		{"Large", "BERT-base, a full sequence", []int64{512, 768}},
		{"Large", "ViT-base, a batch of eight", []int64{8, 197, 768}},
	} {
		if usual.category != regular || len(usual.shape) <= high || len(s.regular) < 3 && low == high {
			s.add(usual.category, usual.description, usual.shape...)
		}
	}
	if len(s.regular) == 0 {
		s.add(regular, "the smallest", 1)
	}
}

// edge adds the nearest allowed sizes on either side of one at which the tiling changes. It varies one axis of a shape,
// which counts from the end.
func (s *shapes) edge(what string, at int64, around []int64, axis int) {
	base := s.space.Fit(around)
	if base == nil {
		return
	}
	axis += len(base)
	for direction, words := range []string{"just under ", "exactly ", "just over "} {
		side := int64(direction - 1)
		shape := slices.Clone(base)
		shape[axis] = s.space.Nearest(base, axis, at+side, cmp.Or(side, 1))
		// A limit may keep the size far from the edge, and then the case shows nothing about it.
		if near := max(shape[axis]-at, at-shape[axis]) <= max(64, at/16); near && (side != 0 || shape[axis] == at) && s.space.Allows(shape) {
			s.add("Edge", words+what, shape...)
		}
	}
}

// bySize calls do for each distinct value, with the dtypes that have it.
func (s *shapes) bySize(value func(name string) int64, do func(names string, value int64)) {
	var seen []int64
	for _, name := range s.op.Dtypes {
		if own := value(name); own > 0 && !slices.Contains(seen, own) {
			seen = append(seen, own)
			do(strings.Join(slices.DeleteFunc(slices.Clone(s.op.Dtypes), func(other string) bool { return value(other) != own }), "/"), own)
		}
	}
}

func per(bytes int64) func(name string) int64 {
	return func(name string) int64 { return bytes / max(1, dtype.Size(name)) }
}

func (s *shapes) cores() int64 { return int64(max(s.op.Chip.VectorCores, s.op.Chip.CubeCores)) }

func (s *shapes) addFlatEdges() {
	flat, cores := []int64{1}, s.cores()
	s.bySize(per(vector.BlockBytes), func(names string, count int64) { s.edge("32 bytes of "+names, count, flat, -1) })
	s.edge("one element for each core", cores, flat, -1)
	if !s.op.IsTriton() {
		s.bySize(per(vector.CacheLineBytes), func(names string, count int64) {
			s.edge("a cache line of "+names+" for each core", cores*count, flat, -1)
		})
	}
	s.bySize(func(name string) int64 { return s.tiles[name] }, func(names string, tile int64) {
		s.edge("a tile of "+names, tile, flat, -1)
	})
	// A block is whole cache lines, so the second tile starts as soon as one more line does not fit in the first.
	s.bySize(func(name string) int64 { return s.tiles[name] - s.tiles[name]%per(vector.CacheLineBytes)(name) }, func(names string, block int64) {
		s.edge("the most "+names+" that gives no core a second tile", cores*block, flat, -1)
		if shape := s.space.Fit([]int64{cores*block + 1}); shape == nil || s.space.Elements(shape) <= cores*block {
			if row := s.space.Fit([]int64{1, 1024}); row != nil { // rows are limited, so it takes many of them
				s.add("Edge", "a second tile of "+names, cores*block/row[len(row)-1]+1, row[len(row)-1])
			}
		}
	})
}

func (s *shapes) addRowEdges(longestRow int64) {
	rows := []int64{3, 1}
	s.bySize(per(vector.BlockBytes), func(names string, count int64) { s.edge("a row of 32 bytes of "+names, count, rows, -1) })
	s.edge("a row of one vector repeat", 64, rows, -1)
	if _, high := s.space.Ranks(); high > 1 {
		s.edge("one row for each core", s.cores(), []int64{1, 33}, -2)
	}
	if longestRow > 0 {
		s.edge("the longest row that fits in UB", longestRow, rows, -1)
	}
	if base := s.space.Fit(rows); base != nil {
		if most := s.space.Nearest(base, len(base)-1, generalLimit, -1); most < generalLimit {
			s.add("Edge", "the longest row that is allowed", append(base[:len(base)-1], most)...)
		}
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
	s.add("Large", "BERT-base, a full sequence", cycle(0, 512, 768, 768)...)
	s.add("Large", "GPT-2 medium, a full sequence", cycle(0, 1024)...)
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
