package tuning

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// sides are M, N and K.
type sides [3]int64

func (s sides) String() string { return fmt.Sprintf("%dx%dx%d", s[0], s[1], s[2]) }

// tile is a shape whose sides are written as numbers: GemmShape<128, 256, 64>, or tla's Shape<Int<128>, _256, _64>.
type tile struct {
	sides
	line    int
	numbers [3]textfile.Edit
}

var writtenSide = regexp.MustCompile(`^(?:\w+::)?(?:_|Int<|C<)?(\d+)>?$`)

func tileOf(node *syntax.Node) (t tile, isTile bool) {
	args := node.Field("arguments").Operands()
	if name := node.Field("name").Text(); name != "GemmShape" && name != "Shape" || len(args) != len(t.sides) {
		return t, false
	}
	for i, arg := range args {
		at := writtenSide.FindStringSubmatchIndex(arg.Text())
		if at == nil {
			return t, false
		}
		t.sides[i], t.numbers[i] = number(arg.Text()[at[2]:at[3]]), textfile.Replace(arg.Start+at[2], arg.Start+at[3], "")
	}
	t.line = node.Line
	return t, true
}

func (t tile) editsFor(other sides) (edits []textfile.Edit) {
	for i, edit := range t.numbers {
		edit.Text = fmt.Sprint(other[i])
		edits = append(edits, edit)
	}
	return edits
}

// tilesIn finds each L1 tile with the L0 tile that follows it. Catlass wants the two to have one M and one N.
func tilesIn(path string, file *syntax.File, marks []mark) (choices []Choice) {
	var tiles []tile
	for node := range file.Root.All("template_type") {
		if t, isTile := tileOf(node); isTile {
			tiles = append(tiles, t)
		}
	}
	for ; len(tiles) >= 2; tiles = tiles[1:] {
		l1, l0 := tiles[0], tiles[1]
		if l1.sides[0] != l0.sides[0] || l1.sides[1] != l0.sides[1] || l1.sides[2] < l0.sides[2] {
			continue
		}
		wanted := xslices.Map(listed(marks, l1.line, 3), func(value []int64) sides { return sides(value) })
		c := Choice{Path: path, Line: l1.line, isMarked: len(wanted) > 0}
		if !c.isMarked {
			wanted = neighbours(l1.sides)
		}
		for _, outer := range slices.DeleteFunc(xslices.Distinct(wanted), func(s sides) bool { return s == l1.sides || slices.Contains(s[:], 0) }) {
			inner := sides{outer[0], outer[1], min(outer[2], l0.sides[2])}
			c.Options = append(c.Options, Option{fmt.Sprintf("L1 %s, L0 %s", outer, inner), path, slices.Concat(l1.editsFor(outer), l0.editsFor(inner))})
		}
		choices, tiles = append(choices, c), tiles[1:]
	}
	return choices
}

// neighbours are the shapes that are worth a try. The rules then drop those that do not fit.
func neighbours(now sides) []sides {
	m, n, k := now[0], now[1], now[2]
	return []sides{{128, 256, k}, {256, 128, k}, {128, 128, k}, {128, 128, 2 * k}, {64, 256, k}, {256, 64, k}, {m, n, 2 * k}, {m, n, k / 2}, {2 * m, n, k}, {m, 2 * n, k}}
}
