package vector

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// assignTypes gives each buffer that the pseudocode casts its type. A tensor of fewer than four bytes that has a dtype
// of its own, and that the pseudocode does not cast, gets a buffer for its float32 form.
func (p *Plan) assignTypes() {
	for _, b := range slices.Clone(p.rows) {
		switch {
		case b.Tensor == nil && b.isCast:
			b.Element = b.statedType()
		case b.Tensor != nil && b.Tensor.Dtype != "" && dtype.Size(b.Tensor.Dtype) < Wide && !b.isCast:
			p.assignConversion(b)
		}
	}
}

// statedType goes by the dtype in the buffer's name or purpose that fits its size, else by that size alone.
func (b *Buffer) statedType() string {
	slope := cmp.Or(b.sizes[Narrow], b.sizes[Wide]).slope
	for _, name := range append([]string{dtype.Name(b.Stem())}, dtypetext.In(b.purpose)...) {
		if len(dtype.Of(name).Cpp) > 0 && (slope == 0 || slope == float64(dtype.Size(name))) {
			return dtype.Of(name).Cpp[0]
		}
	}
	return cmp.Or(map[float64]string{1: "int8_t", Narrow: "half"}[slope], "float")
}

func (p *Plan) assignConversion(queue *Buffer) {
	// One byte is cast by way of half, which follows the floats.
	each := map[int64]int64{1: Wide + Narrow, Narrow: Wide}[dtype.Size(queue.Tensor.Dtype)]
	need := size{slope: float64(each) * max(1, math.Ceil(queue.Tensor.Share())), copies: 1}
	if queue.Tensor.IsSingle() {
		need = size{fixed: 2 * BlockBytes, copies: 1}
	}
	queue.Cast = xslices.Find(p.rows, func(b *Buffer) bool { return b.isFree() && b.isNamedFor(queue) })
	if queue.Cast == nil {
		queue.Cast = p.addCastBuffer(queue)
		p.Notes = append(p.Notes, message.New("the UB table has no room for %s in float32, so the kernel adds it; list it as: | %s | %s | %[1]s in float32 | 1 | %[3]s |",
			queue.Tensor.Name, queue.Cast.Name, need.cpp()))
	}
	queue.Cast.converts = true
	for elementSize := range p.Budgets {
		if own := queue.Cast.sizes[elementSize]; own.slope < need.slope || own.slope == 0 && own.fixed < need.fixed {
			queue.Cast.sizes[elementSize] = need
		}
	}
}

func (b *Buffer) isFree() bool { return b.Tensor == nil && !b.Used && !b.holdsCast && !b.converts }

func (b *Buffer) isNamedFor(queue *Buffer) bool {
	plain := strings.NewReplacer("cast", "", "fp32", "", "f32", "", "float", "", "wide", "")
	return slices.Contains([]string{key(queue.Name), key(queue.Tensor.Name)}, plain.Replace(key(b.Name)))
}

func (p *Plan) addCastBuffer(queue *Buffer) *Buffer {
	added := &Buffer{Name: queue.Stem() + "CastBuf", sizes: map[int64]size{}}
	for slices.ContainsFunc(p.rows, func(b *Buffer) bool { return b.Name == added.Name }) {
		added.Name += "2"
	}
	p.rows = append(p.rows, added)
	return added
}

// assignCasts finds each tensor a buffer for its float32 form: one that the pseudocode does not use, or for an output
// that of an input which is no longer needed. Failing that it adds one.
func (p *Plan) assignCasts(body body) {
	queues := xslices.Filter(slices.Concat(p.Inputs, p.Outputs), func(b *Buffer) bool { return b.Tensor.Dtype == "" })
	for _, byName := range []bool{true, false} {
		for _, queue := range queues {
			for _, b := range p.rows {
				own := b.sizes[Narrow]
				roomy := own.slope > 0 && own.slope >= Wide*queue.Tensor.Share() || queue.Tensor.IsSingle() && own.fixed >= BlockBytes || p.Budgets[Narrow].Tile > 0 && own.fixed >= Wide*p.Budgets[Narrow].Tile
				if queue.Cast == nil && b.isFree() && roomy && (b.isNamedFor(queue) || !byName) {
					queue.Cast, b.holdsCast = b, true
				}
			}
		}
	}
	lent := map[*Buffer]bool{}
	for _, queue := range queues {
		for _, input := range p.Inputs {
			fits := input.Tensor.Dtype == "" && !input.Tensor.IsSingle() && input.Tensor.Share() >= queue.Tensor.Share()
			if queue.Cast == nil && queue.Output && !lent[input] && fits && body.canOverwrite(input, queue) {
				queue.Cast, lent[input] = input.Cast, true
			}
		}
		if queue.Cast == nil {
			need := size{slope: Wide * queue.Tensor.Share(), copies: 1}
			if queue.Tensor.IsSingle() {
				need = size{fixed: BlockBytes, copies: 1}
			}
			queue.Cast = p.addCastBuffer(queue)
			queue.Cast.holdsCast, queue.Cast.sizes[Narrow] = true, need
			p.Notes = append(p.Notes, message.New("the UB table for two-byte dtypes has no room for %s in float32, so the kernel adds it; list it as: | %s | %s | %[1]s in float32 | 1 | %[3]s |",
				queue.Tensor.Name, queue.Cast.Name, need.cpp()))
		}
	}
}
