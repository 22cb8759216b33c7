package reporters

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/mdtext"
)

// block is a part of a report that can be cut short: rows between an opening and a closing,
// none of which is written unless a row is kept.
type block struct {
	opening, closing string
	rows             []string
	kept             int
	// parent is a block without which this one makes no sense, such as its heading.
	parent *block
}

// heading returns a block that is kept only for the sake of those under it.
func heading(title string) *block { return &block{rows: []string{mdtext.Heading(3, title)}} }

func (b *block) left() int { return len(b.rows) - b.kept }

// cost returns the bytes that n more rows take, with whatever must come with them.
func (b *block) cost(n int) int {
	size := 0
	for _, row := range b.rows[b.kept : b.kept+n] {
		size += len(row)
	}
	if b.kept == 0 {
		size += len(b.opening) + len(b.closing)
	}
	if b.parent != nil && b.parent.kept == 0 {
		size += b.parent.cost(1)
	}
	return size
}

func (b *block) keep(n int) {
	b.kept += n
	if b.parent != nil && b.parent.kept == 0 {
		b.parent.keep(1)
	}
}

func (b *block) String() string {
	if b.kept == 0 {
		return ""
	}
	return b.opening + strings.Join(b.rows[:b.kept], "") + b.closing
}

// budget is the number of bytes that a report may still take.
type budget int

// share gives the blocks a row each in turn, so that one long table cannot crowd out the others.
// It spends at most 1/part of what is left.
func (left *budget) share(part int, blocks ...*block) {
	allowance := int(*left) / part
	for waiting := slices.Clone(blocks); len(waiting) > 0; {
		waiting = slices.DeleteFunc(waiting, func(b *block) bool {
			if b.left() == 0 {
				return true
			}
			cost := b.cost(1)
			if cost > allowance {
				return true
			}
			allowance -= cost
			*left -= budget(cost)
			b.keep(1)
			return false
		})
	}
}

// whole keeps each block that fits entire.
func (left *budget) whole(blocks ...*block) {
	for _, b := range blocks {
		if cost := budget(b.cost(b.left())); b.left() > 0 && cost <= *left {
			*left -= cost
			b.keep(b.left())
		}
	}
}

func rowsLeft(blocks ...*block) int {
	total := 0
	for _, b := range blocks {
		total += b.left()
	}
	return total
}
