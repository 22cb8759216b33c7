package code

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/authoring/vector"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Global returns where a tensor's part of the current tile lies in global memory.
func (p *program) Global(v *spec.Value) string {
	row, width := "row", v.Width("count", "/")
	if p.isRepeated(*v) {
		row = p.rowOf(*v, "(firstRow + row)", "/", "Repeat", "Period")
	}
	switch {
	case !p.RowWise:
		return v.Name + "Gm[offset]"
	case v.IsPerColumn(), v.IsShared:
		return v.Name + "Gm"
	case v.IsSingle():
		return v.Name + "Gm[" + row + "]"
	}
	return v.Name + "Gm[" + row + " * " + bracketed(width) + "]"
}

func bracketed(expression string) string {
	if strings.Contains(expression, " ") {
		return "(" + expression + ")"
	}
	return expression
}

// isRepeated reports whether each of a tensor's rows serves several of the first input's, but not all.
func (p *program) isRepeated(v spec.Value) bool { return p.RowSizesOf(v, "", "") != spec.RowSizes{} }

// rowOf returns a tensor's row for one of the first input's, given the endings of the names of its spec.RowSizes.
func (p *program) rowOf(v spec.Value, row, over, repeat, period string) string {
	sizes := p.RowSizesOf(v, "", "")
	if sizes.Repeat != "" {
		row += " " + over + " " + v.Name + repeat
	}
	if sizes.Period != "" {
		row += " % " + v.Name + period
	}
	return row
}

// rowSize is a variable that the host passes to the kernel, and its value.
type rowSize struct{ Name, Value string }

// RowSizes returns the variables that rowOf uses.
func (p *program) RowSizes() (all []rowSize) {
	rows, over, repeat, period := "totalRows", "/", "Repeat", "Period"
	if p.IsTriton() {
		rows, over, repeat, period = "rows", "//", "_repeat", "_period"
	}
	for _, v := range p.Inputs() {
		sizes := p.RowSizesOf(v, rows, over)
		all = append(all, rowSize{v.Name + repeat, sizes.Repeat}, rowSize{v.Name + period, sizes.Period})
	}
	return slices.DeleteFunc(all, func(size rowSize) bool { return size.Value == "" })
}

// Window returns what follows a tensor's address in SetGlobalBuffer: where this core's part starts, and its length.
func (p *program) Window(v spec.Value) string {
	switch width := bracketed(v.Width("rowLength", "/")); {
	case !p.RowWise:
		return " + blockStart, this->blockLength"
	case v.IsPerColumn(), v.IsShared:
		return ", " + v.Width("rowLength", "/")
	case p.isRepeated(v):
		return ""
	case v.IsSingle():
		return " + firstRow, this->blockRows"
	default:
		return " + firstRow * " + width + ", this->blockRows * " + width
	}
}

// Count returns the elements of a tensor's part of a tile.
func (*program) Count(v *spec.Value) string { return v.Width("count", "/") }

// Type returns the C++ type of a tensor's elements.
func (*program) Type(v spec.Value) string {
	if v.Dtype == "bool" {
		return "uint8_t"
	}
	return cmp.Or(xslices.At(dtype.Of(v.Dtype).Cpp, 0), "T")
}

// Extent returns the expression that says how much of a tensor DataCopyPad moves.
func (p *program) Extent(v *spec.Value) string {
	if v.Dtype != "" {
		return "Extent<" + p.Type(*v) + ">(" + p.Count(v) + ")"
	}
	return "Extent(" + p.Count(v) + ")"
}

// OfT returns the queues whose tensors have the kernel's dtype.
func (*program) OfT(buffers []*vector.Buffer) []*vector.Buffer {
	return xslices.Filter(buffers, func(b *vector.Buffer) bool { return b.Tensor != nil && b.Tensor.Dtype == "" })
}

// HasOwnDtypes reports whether a tensor has another.
func (p *program) HasOwnDtypes() bool {
	return slices.ContainsFunc(p.Tensors(), func(v spec.Value) bool { return v.Dtype != "" })
}

// Locals returns the statements that give Compute its name for each buffer, but for the values of those of T.
func (p *program) Locals() (lines []string) {
	for _, b := range p.Plan.Buffers {
		kind, value := cmp.Or(b.Element, p.Real()), ""
		if b.IsMask() && b.Element == "" && b.Tensor == nil {
			kind = "uint8_t"
		}
		switch {
		case b.Tensor == nil && !b.Used:
			continue
		case b.Tensor == nil:
			value = fmt.Sprintf(" = %s.Get<%s>()", b.Name, kind)
		case b.Tensor.Dtype == "":
		case b.Cast != nil:
			kind, value = "float", fmt.Sprintf(" = %s.Get<float>()", b.Cast.Name)
		default:
			kind, value = p.Type(*b.Tensor), " = "+queued(b)
		}
		lines = append(lines, fmt.Sprintf("LocalTensor<%s> %s%s;", kind, b.Local(), value))
	}
	return lines
}

func queued(b *vector.Buffer) string {
	if b.Output {
		return b.Stem() + "Out"
	}
	return b.Stem() + "In"
}

// Conversions returns the casts between float32 and those of some queues' tensors that have a narrower dtype of their own.
func (p *program) Conversions(queues []*vector.Buffer) (lines []string) {
	for _, b := range queues {
		if b.Tensor.Dtype == "" || b.Cast == nil {
			continue
		}
		cast := func(to, from, mode string) {
			lines = append(lines, fmt.Sprintf("Cast(%s, %s, RoundMode::%s, %s);", to, from, mode, p.Count(b.Tensor)), "PipeBarrier<PIPE_V>();")
		}
		halves, start := b.Stem()+"Halves", spec.Scaled("tileLength", 2*int64(math.Ceil(max(1, b.Tensor.Share()))), 1, "/")
		if b.Tensor.IsSingle() {
			start = fmt.Sprint(vector.BlockBytes / vector.Narrow)
		}
		if dtype.Size(b.Tensor.Dtype) == 1 {
			lines = append(lines, "// One byte is cast by way of half.", fmt.Sprintf("LocalTensor<half> %s = %s.Get<half>()[%s];", halves, b.Cast.Name, start))
		}
		switch isByte := dtype.Size(b.Tensor.Dtype) == 1; {
		case isByte && b.Output:
			cast(b.Local(), b.Local(), "CAST_RINT") // first, so that nothing is rounded twice
			cast(halves, b.Local(), "CAST_NONE")
			cast(queued(b), halves, "CAST_RINT")
		case isByte:
			cast(halves, queued(b), "CAST_NONE")
			cast(b.Local(), halves, "CAST_NONE")
		case b.Output:
			cast(queued(b), b.Local(), "CAST_RINT")
		default:
			cast(b.Local(), queued(b), "CAST_NONE")
		}
	}
	return lines
}
