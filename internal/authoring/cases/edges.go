package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/vector"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/dtype"
)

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
		if !s.op.IsTriton() { // its interpreter takes seconds for so many
			s.add("Edge", "more rows for each core than a repeat has elements", 65*s.cores()+1, 33)
		}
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

// addNamedEdges varies each dimension that the design names, by itself: a kernel may loop over any of them, or share it among the cores.
func (s *shapes) addNamedEdges() {
	const usualBlock = 32
	items := s.op.First().Shape()
	wish := slices.Repeat([]int64{2}, max(1, len(items)))
	wish[len(wish)-1] = 33
	base := s.space.Fit(wish)
	for axis, item := range items {
		if design.DimensionOf(item).Name == "" || len(base) != len(items) {
			continue
		}
		with := func(description string, size, direction int64) {
			shape := slices.Clone(base)
			if shape[axis] = s.space.Nearest(base, axis, size, direction); shape[axis] < generalLimit && s.space.Allows(shape) {
				s.add("Edge", description, shape...)
			}
		}
		with("the smallest "+item, 1, +1)
		with("the largest "+item, generalLimit, -1)
		block := int64(usualBlock)
		for _, stated := range s.op.Doc.ValuesOf("BLOCK_" + strings.ToUpper(item)) {
			block = cmp.Or(int64(stated.At(s.op.Dtypes[0])), block)
		}
		s.edge(fmt.Sprintf("a block of %d along %s", block, item), block, base, axis-len(base))
		if axis < len(items)-1 {
			s.edge("one "+item+" for each core", s.cores(), base, axis-len(base))
			with("several "+item+" for each core", 2*s.cores()+1, +1)
		}
	}
}
