package vector

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
)

// The most copies in a row of a UB table, and the most buffers. A pipe can hold 64.
const (
	maxCopies  = 32
	maxBuffers = 64
)

func (p *Plan) tooManyBuffers(line int) error {
	return p.op.RefuseAt(line, "the design does not give a UB table of at most %d buffers; let values that are not needed at the same time share one", maxBuffers)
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
		return p.op.RefuseAt(0, "the design does not give a UB table for %s; add one, or name the dtype in the heading of the table that is for it", name)
	}
	budget := &Budget{}
	slope := 0.0
	for _, row := range tables[i].Rows {
		label, remark, _ := strings.Cut(row.Name, "(")
		if only := dtypetext.In(remark); row.Elsewhere || len(only) > 0 && !slices.Contains(only, name) && !markdown.Mentions(remark, "fp32", "float32") {
			continue
		}
		if label = strings.TrimSpace(label); !markdown.IsIdentifier(label) || spec.IsKeyword(label) {
			return p.op.RefuseAt(row.Line, "the design does not give a C++ name for the buffer %q; give each buffer a row and a name such as tmpBuf", row.Name)
		}
		if count, _ := row.Count.Value.Constant(); count > maxCopies {
			return p.op.RefuseAt(row.Line, "the design does not give a count of at most %d for %s; make it one larger buffer", maxCopies, label)
		}
		own, ok := p.sizeOf(row, elementSize)
		if !ok {
			return p.op.RefuseAt(row.Line, "the design does not give a size for %s that code can be made from; write it as tileLength * 4, as 32, or as the sum of two such terms", label)
		}
		j := slices.IndexFunc(p.rows, func(b *Buffer) bool { return b.Name == label })
		if j < 0 && len(p.rows) == maxBuffers {
			return p.tooManyBuffers(row.Line)
		} else if j < 0 {
			j, p.rows = len(p.rows), append(p.rows, &Buffer{Name: label, purpose: row.Purpose, sizes: map[int64]size{}})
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
		if own.slope = slope; !slices.Contains(p.symbols, symbol) {
			p.symbols = append(p.symbols, symbol)
		}
	}
	return own, own.slope >= 0 && own.slope <= float64(p.op.Chip.UB) && own.fixed >= 0 && own.fixed <= p.op.Chip.UB &&
		own.slope+float64(own.fixed) > 0 && own.copies >= 1 && own.copies <= maxCopies
}

// splitCopies turns a tmpBuf with a count of two into tmpBuf and tmpBuf2, since only a queue has copies.
func (p *Plan) splitCopies() {
	for _, b := range slices.Clone(p.rows) {
		for number := int64(2); b.Tensor == nil && number <= max(b.sizes[Narrow].copies, b.sizes[Wide].copies); number++ {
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
