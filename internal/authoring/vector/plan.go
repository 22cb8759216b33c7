// Package vector plans an elementwise or row-wise AscendC kernel from a design's UB table and pseudocode.
// The cases and the code come from one plan, so the cases lie at the edges of the code's own tiles.
package vector

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// The sizes, in bytes, to which tiles and the cores' blocks are aligned.
const (
	BlockBytes     = 32
	CacheLineBytes = 512
)

// The bytes of an element of the dtypes for which kernels are generated. A narrow one is computed in float32.
const (
	Narrow = 2
	Wide   = 4
)

// Plan is a kernel's buffers and the body of its Compute.
type Plan struct {
	// Inputs and Outputs are the queues.
	Inputs, Outputs []*Buffer
	// Buffers are all that the kernel allocates.
	Buffers []*Buffer
	// Body is the design's calls, with the kernel's names and the barriers that they need.
	Body string
	// Budgets are by the bytes of an element, Narrow or Wide.
	Budgets map[int64]*Budget
	// Unit is the elements to which a tile is aligned where 32 bytes will not do, else zero.
	Unit  int64
	Notes []message.Message
	Gaps  authoring.Gaps

	op   *spec.Operator
	rows []*Buffer
	// symbols are the design's words for the length of a tile.
	symbols []string
}

// Budget is what the buffers for one size of element take.
type Budget struct {
	// Coefficient is the bytes for each element of a tile by the design, and Extra those that it leaves out.
	Coefficient, Extra int64
	// Fixed is the bytes that do not grow with the tile.
	Fixed int64
	// Tile is the length of a tile where the table has numbers only, else zero.
	Tile int64
}

// Supports reports whether kernels are generated for a dtype.
func Supports(name string) bool {
	return slices.Contains([]string{"float32", "float16", "bfloat16", "int32"}, name)
}

// New plans the kernel. Where the design lacks a part it returns a refusal that names it.
func New(op *spec.Operator) (*Plan, error) {
	p := &Plan{op: op, Budgets: map[int64]*Budget{}}
	for _, name := range op.Dtypes {
		if size := dtype.Size(name); Supports(name) && p.Budgets[size] == nil {
			if err := p.readTable(name); err != nil {
				return nil, err
			}
		}
	}
	if len(p.Budgets) == 0 {
		return nil, op.RefuseAt(op.Doc.Dtypes[0].Line, "the design does not give a dtype for which kernels are generated; those are float32, float16, bfloat16 and int32, so write this kernel yourself")
	}
	if err := p.assignQueues(); err != nil {
		return nil, err
	}
	body := p.translate()
	p.Body = body.text
	p.assignTypes()
	if p.Budgets[Narrow] != nil {
		p.assignCasts(body)
	}
	p.Buffers = slices.DeleteFunc(slices.Clone(p.rows), func(b *Buffer) bool { return b.Tensor == nil && !b.Used && !b.holdsCast && !b.converts })
	for _, size := range slices.Sorted(maps.Keys(p.Budgets)) {
		p.settle(size)
	}
	for _, name := range op.Dtypes {
		if Supports(name) && p.Tile(name) <= 0 {
			return nil, op.RefuseAt(op.Doc.UB[0].Line, "the design does not give buffers that fit in UB; make them smaller")
		}
	}
	return p, nil
}

// assignQueues gives each tensor the buffer that bears its name, else the next queue of its direction.
func (p *Plan) assignQueues() error {
	tensors, inputs := p.op.Tensors(), len(p.op.Inputs())
	queues := make([]*Buffer, len(tensors))
	directionOf := func(tensor int) string {
		if tensor < inputs {
			return "in"
		}
		return "out"
	}
	for _, fits := range []func(b *Buffer, name, direction string) bool{
		func(b *Buffer, name, direction string) bool {
			return b.direction() == direction && key(b.Name) == key(name)
		},
		func(b *Buffer, name, _ string) bool { return b.direction() == "" && key(b.Name) == key(name) },
		func(b *Buffer, _, direction string) bool { return b.direction() == direction },
	} {
		for i := range tensors {
			if j := slices.IndexFunc(p.rows, func(b *Buffer) bool { return b.Tensor == nil && fits(b, tensors[i].Name, directionOf(i)) }); j >= 0 && queues[i] == nil {
				queues[i], p.rows[j].Tensor, p.rows[j].Output = p.rows[j], &tensors[i], i >= inputs
			}
		}
	}
	if i := slices.Index(queues, nil); i >= 0 {
		name := directionOf(i) + "Queue" + Camel(tensors[i].Name)
		return p.op.RefuseAt(p.op.Doc.UB[0].Line, "the design does not give a queue for %q in its UB table; add a row %s", tensors[i].Name, name)
	}
	p.Inputs, p.Outputs = queues[:inputs], queues[inputs:]
	if p.splitCopies(); len(p.rows) > maxBuffers {
		return p.tooManyBuffers(p.op.Doc.UB[0].Line)
	}
	return nil
}

// settle gives the buffers that the body uses room for float32, and works out what all take beyond the design's table.
func (p *Plan) settle(elementSize int64) {
	budget := p.Budgets[elementSize]
	var slope float64
	var fixed int64
	for _, b := range p.rows {
		own, listed := b.sizes[elementSize]
		if needed := b.Used || b.Tensor != nil; needed && !listed {
			own = cmp.Or(b.sizes[Narrow], b.sizes[Wide]) // the other table lists it
			if b.Tensor != nil {
				own.slope = min(own.slope, 1) * b.bytesEach(elementSize)
			}
		}
		if b.Used && b.Tensor == nil && !b.IsMask() && b.Element == "" && b.spansRow && own.slope == Narrow {
			own.slope = Wide
		}
		if b.Tensor != nil && !b.Tensor.IsSingle() && budget.Tile == 0 {
			own.slope = max(own.slope, b.bytesEach(elementSize))
		}
		if own != b.sizes[elementSize] {
			p.Notes = append(p.Notes, message.New("%s needs %s bytes for %d-byte dtypes, which the UB table does not give it; correct the table", b.Name, own.cpp(), elementSize))
			b.sizes[elementSize] = own
		}
		if own.slope != math.Trunc(own.slope) || int64(own.slope)%elementSize != 0 {
			p.Unit = 256 // so that a buffer of one bit for each element is still whole blocks
		}
		slope += own.slope * float64(own.copies)
		fixed += (own.fixed + BlockBytes - 1) / BlockBytes * BlockBytes * own.copies
	}
	budget.Fixed, budget.Extra = fixed, max(0, int64(math.Ceil(slope))-budget.Coefficient)
}

// Tile returns the most elements of a dtype that a core holds at once: a full tile, or the longest row.
func (p *Plan) Tile(name string) int64 {
	budget := p.Budgets[dtype.Size(name)]
	unit := cmp.Or(p.Unit, BlockBytes/dtype.Size(name))
	most := (p.op.Chip.ReportedUB() - budget.Fixed) / max(1, budget.Coefficient+budget.Extra) / unit * unit
	return min(most, cmp.Or(budget.Tile, most))
}

// Camel turns rms_norm into RmsNorm.
func Camel(name string) string {
	camel := ""
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		camel += strings.ToUpper(word[:1]) + word[1:]
	}
	return camel
}
