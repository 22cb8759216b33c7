package vector

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/dtype"
	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// maxCopies bounds the count of a row, far above any queue's depth.
const maxCopies = 32

// Buffer is a queue or a TBuf.
type Buffer struct {
	Name string
	// Tensor is what a queue carries, and Cast holds that in float32 for a two-byte dtype.
	Tensor *spec.Value
	Cast   *Buffer
	Output bool
	// Used marks a buffer that the pseudocode names.
	Used bool

	holdsCast bool
	// sizes are by the bytes of an element.
	sizes map[int64]size
}

// size is copies of slope*tileLength + fixed bytes.
type size struct {
	slope         float64
	fixed, copies int64
}

func (s size) cpp() string {
	var terms []string
	switch {
	case s.slope != math.Trunc(s.slope):
		terms = append(terms, fmt.Sprintf("tileLength / 8 * %d", int64(math.Ceil(s.slope*8))))
	case s.slope > 0:
		terms = append(terms, fmt.Sprintf("tileLength * %d", int64(s.slope)))
	}
	if s.fixed > 0 || terms == nil {
		terms = append(terms, fmt.Sprint(s.fixed))
	}
	return strings.Join(terms, " + ")
}

// Allocation returns the arguments of InitBuffer for elements of a size, or "" if the buffer is not needed for them.
func (b *Buffer) Allocation(elementSize int64) string {
	own, listed := b.sizes[elementSize]
	switch {
	case !listed || b.holdsCast && elementSize != 2:
		return ""
	case b.Tensor == nil:
		return b.Name + ", " + own.cpp()
	case own.slope == float64(elementSize) && own.fixed == 0:
		return fmt.Sprintf("%s, %d, tileLength * sizeof(T)", b.Name, own.copies)
	}
	return fmt.Sprintf("%s, %d, %s", b.Name, own.copies, own.cpp())
}

// Depth returns how many tensors a queue can hold for every dtype.
func (b *Buffer) Depth() int64 {
	return slices.MinFunc(slices.Collect(maps.Values(b.sizes)), func(a, b size) int { return cmp.Compare(a.copies, b.copies) }).copies
}

// IsMask reports whether the buffer holds the bits of a comparison.
func (b *Buffer) IsMask() bool { return strings.Contains(strings.ToLower(b.Name), "mask") }

// Stem returns the x of inQueueX and the tmp of tmpBuf.
func (b *Buffer) Stem() string {
	stem := stemOf(b.Name)
	if stem == "" || stem[0] <= '9' {
		if b.Tensor == nil {
			return "scratch" + stem
		}
		return b.Tensor.Name
	}
	return strings.ToLower(stem[:1]) + stem[1:]
}

// Local returns the name of the buffer's tensor in Compute.
func (b *Buffer) Local() string { return b.Stem() + "Local" }

func stemOf(name string) string {
	for _, word := range []string{"inQueue", "outQueue", "InQueue", "OutQueue", "in_queue", "out_queue", "inQue", "outQue", "Queue", "queue", "Que", "Buffer", "buffer", "Buf", "buf", "Local", "local", "Tensor"} {
		name = strings.Replace(name, word, "", 1)
	}
	return strings.Trim(name, "_")
}

// key is the same for all the names that a design may give to one buffer, such as tmpBuf1, tmp1 and tmpLocal1.
func key(name string) string { return markdown.Squeeze(stemOf(name)) }

func (b *Buffer) direction() string {
	name := markdown.Squeeze(b.Name)
	for _, direction := range []string{"in", "out"} {
		if strings.Contains(name, direction+"que") || strings.HasPrefix(name, direction+"put") && strings.Contains(name, "que") {
			return direction
		}
	}
	return ""
}

// readTable adds the rows of the UB table for a dtype.
func (p *Plan) readTable(name string) error {
	tables, elementSize := p.op.Doc.UB, dtype.Size(name)
	i := slices.IndexFunc(tables, func(t design.UBTable) bool { return slices.Contains(t.Dtypes, name) })
	if i < 0 {
		i = slices.IndexFunc(tables, func(t design.UBTable) bool {
			return len(t.Dtypes) == 0 || slices.ContainsFunc(t.Dtypes, func(other string) bool { return dtype.Size(other) == elementSize })
		})
	}
	if i < 0 {
		return p.op.Lacks(0, "a UB table for "+name, "add one, or name the dtype in the heading of the table that is for it")
	}
	budget := &Budget{}
	slope := 0.0
	for _, row := range tables[i].Rows {
		label, remark, _ := strings.Cut(row.Name, "(")
		if only := dtype.In(remark); row.Elsewhere || len(only) > 0 && !slices.Contains(only, name) && !markdown.Mentions(remark, "fp32", "float32") {
			continue
		}
		own, ok := p.sizeOf(row, elementSize)
		if label = strings.TrimSpace(label); !markdown.IsIdentifier(label) || spec.IsKeyword(label) {
			return p.op.Lacks(row.Line, fmt.Sprintf("a C++ name for the buffer %q", row.Name), "give each buffer a row and a name such as tmpBuf")
		} else if !ok {
			return p.op.Lacks(row.Line, "a size for "+label+" that code can be made from", "write it as tileLength * 4, as 32, or as the sum of two such terms")
		}
		j := slices.IndexFunc(p.rows, func(b *Buffer) bool { return b.Name == label })
		if j < 0 {
			j, p.rows = len(p.rows), append(p.rows, &Buffer{Name: label, sizes: map[int64]size{}})
		}
		p.rows[j].sizes[elementSize] = own
		slope += own.slope * float64(own.copies)
		if p.rows[j].direction() == "in" && own.slope == 0 && budget.Tile == 0 && budget.Coefficient == 0 {
			budget.Tile = own.fixed / BlockBytes * BlockBytes / elementSize
		}
		budget.Coefficient = int64(math.Ceil(slope))
	}
	p.Budgets[elementSize] = budget
	return nil
}

func (p *Plan) sizeOf(row design.UBRow, elementSize int64) (size, bool) {
	known := func(value formula.Polynomial) formula.Polynomial {
		return value.With(formula.ElementSize, float64(elementSize)).With("BUFFER_NUM", 2)
	}
	bytes, copies := known(row.Size.Value), 1.0
	if count, ok := known(row.Count.Value).Constant(); ok {
		copies = count
	}
	if bytes == nil {
		bytes = known(row.Total.Value).Times(formula.Number(1 / copies))
	}
	own := size{fixed: int64(bytes[""]), copies: int64(copies)}
	if _, constant := bytes.Constant(); !constant {
		slope, symbol, ok := bytes.Slope()
		if !ok || len(p.symbols) > 0 && p.symbols[0] != symbol && !p.op.RowWise {
			return own, false
		}
		own.slope, p.symbols = slope, append(p.symbols, symbol)
	}
	return own, own.slope >= 0 && own.slope <= float64(p.op.Chip.UB) && own.fixed >= 0 && own.fixed <= p.op.Chip.UB &&
		own.slope+float64(own.fixed) > 0 && own.copies >= 1 && own.copies <= maxCopies
}

// splitCopies turns a tmpBuf with a count of two into tmpBuf and tmpBuf2, since only a queue has copies.
func (p *Plan) splitCopies() {
	for _, b := range slices.Clone(p.rows) {
		for number := int64(2); b.Tensor == nil && number <= max(b.sizes[2].copies, b.sizes[4].copies); number++ {
			another := &Buffer{Name: fmt.Sprint(b.Name, number), sizes: map[int64]size{}}
			for elementSize, own := range b.sizes {
				if own.copies >= number {
					another.sizes[elementSize] = size{own.slope, own.fixed, 1}
				}
			}
			p.rows = append(p.rows, another)
		}
		for elementSize, own := range b.sizes {
			if b.Tensor == nil {
				b.sizes[elementSize] = size{own.slope, own.fixed, 1}
			}
		}
	}
}
