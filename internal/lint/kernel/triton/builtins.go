package triton

import (
	"slices"
	"strings"
)

// call returns the value of a call, with what Triton's functions imply of it.
func (b *builder) call(name string, args []*Value, keywords []Keyword) *Value {
	v := Value{Kind: Call, Name: name, Args: args, Keywords: keywords, Form: Unsure}
	if n := b.folded(lastName(name), args); n != nil && len(keywords) == 0 {
		return n
	}
	switch {
	case len(args) > 0 && v.Builtin("multiple_of", "max_contiguous", "max_constancy", "constexpr"):
		return args[0]
	case len(args) == 1 && name == "int":
		return args[0]
	case v.Builtin("program_id", "num_programs") && v.Arg(0, "axis") != nil:
		v.Args, v.Keywords = []*Value{v.Arg(0, "axis")}, nil
	case v.Builtin("expand_dims") && v.Arg(0, "input") != nil && v.Arg(1, "axis").Is(Integer):
		if axis := v.Arg(1, "axis").Int; axis >= 0 && axis < 8 {
			return b.expand(v.Arg(0, "input"), strings.Repeat(":", int(axis))+"1")
		}
	case name == "tl.load":
		load := b.fresh(v) // memory may have changed since the last one
		b.inferCall(load)
		return load
	}
	return b.intern(v, b.inferCall)
}

// Reductions are the functions that combine the elements of a tile along an axis.
var Reductions = []string{"sum", "max", "min", "argmax", "argmin", "xor_sum", "reduce"}

var mathFunctions = []string{"exp", "exp2", "log", "log2", "sqrt", "rsqrt", "sigmoid", "tanh", "erf", "sin", "cos", "floor", "ceil", "fma", "pow", "isnan", "isinf"}

func (b *builder) inferCall(v *Value) {
	first := v.Arg(0, "input")
	switch {
	case v.Builtin("program_id"):
		v.Form, v.Type, v.From = Scalar, Int32, FromProgram
	case v.Builtin("num_programs"):
		v.Form, v.Type, v.From = Scalar, Int32, FromArgument
	case v.Name == "tl.arange":
		b.inferArange(v)
	case v.Name == "tl.load":
		v.Type, v.From = Stored, v.From|FromMemory
		if pointer := v.Arg(0, "pointer"); pointer != nil {
			v.Form, v.Shape = pointer.Form, pointer.Shape
		}
	case v.Builtin("make_block_ptr"):
		v.Form, v.Shape = Tile, dimensions(v.Arg(4, "block_shape"))
	case v.Is(Call, "tl.zeros"):
		inferFilled(v, v.Arg(1, "dtype"))
	case v.Is(Call, "tl.full"):
		inferFilled(v, v.Arg(2, "dtype"))
	case first == nil:
		v.From |= FromUnknown
	case v.IsCast():
		v.Form, v.Shape, v.Type = first.Form, first.Shape, namedType(v.Arg(1, "dtype"))
		if v.Type == Int32 || v.Type == Int64 {
			v.sum = first.sum
		}
	case v.Builtin("advance", "zeros_like", "cumsum", "cumprod", "sort") || v.Calls("insert_slice"):
		v.Form, v.Shape, v.Type = first.Form, first.Shape, first.Type
	case v.Builtin("dot"):
		v.Form, v.Type = Tile, Float32
		if other := v.Arg(1, "other"); other != nil && len(first.Shape) == 2 && len(other.Shape) == 2 {
			v.Shape = []*Value{first.Shape[0], other.Shape[1]}
		}
	case v.Builtin(Reductions...):
		inferReduction(v, first)
	case v.Calls("get_element"):
		v.Form, v.Type = Scalar, first.Type
	case v.Rearranged() != nil:
		inferRearrangement(v, first)
	case v.Builtin("where") && len(v.Args) == 3:
		b.elementwise(v, v.Args)
		v.Type = promote(v.Args[1].Type, v.Args[2].Type)
	case v.Builtin("minimum", "maximum", "abs", "clamp") || v.Is(Call, "min", "max") || v.Calls("cdiv"):
		b.elementwise(v, v.Args)
	case v.Calls(mathFunctions...):
		b.elementwise(v, v.Args)
		if v.Type != Float32 || v.Calls("isnan", "isinf") {
			v.Type = Untyped
		}
	default:
		v.From |= FromUnknown
	}
}

// inferArange writes arange(a, b) as a + arange(0, b - a), so that a tile's lanes have one spelling.
func (b *builder) inferArange(v *Value) {
	v.Form, v.Type = Tile, Int32
	start, end := v.Arg(0, "start"), v.Arg(1, "end")
	switch {
	case start == nil || end == nil:
	case start.Is(Integer) && start.Int == 0 && len(v.Keywords) == 0:
		v.Shape = []*Value{end}
	default:
		if len(start.sum) > 0 {
			end = b.operation("-", end, start)
		}
		lanes := b.call(v.Name, []*Value{b.integer(0), end}, nil)
		v.Shape = lanes.Shape
		v.setSum(start.sum.plus(lanes.sum))
	}
}

func inferFilled(v, dtype *Value) {
	shape := v.Arg(0, "shape")
	v.Shape, v.Type = dimensions(shape), namedType(dtype)
	if v.Shape != nil {
		v.Form = Tile
	} else if shape.Is(Tuple) {
		v.Form = Scalar
	}
}

func inferReduction(v, input *Value) {
	if v.Calls("sum") {
		v.Type = input.Type
	}
	axis, rank := v.Arg(1, "axis"), int64(len(input.Shape))
	switch {
	case v.Arg(-1, "keep_dims") != nil || v.Arg(-1, "return_indices") != nil || len(v.Args) > 2:
	case axis == nil || rank == 1:
		v.Form = Scalar
	case axis.Is(Integer) && axis.Int >= -rank && axis.Int < rank:
		at := int((axis.Int + rank) % rank)
		v.Form, v.Shape = Tile, slices.Delete(slices.Clone(input.Shape), at, at+1)
	}
}

func inferRearrangement(v, input *Value) {
	v.Form, v.Type = Tile, input.Type
	switch {
	case v.Calls("extract_slice"):
		v.Shape = dimensions(v.Arg(2, "sizes"))
	case v.Calls("trans") && len(v.Args) == 1 && len(input.Shape) == 2:
		v.Shape = []*Value{input.Shape[1], input.Shape[0]}
	case v.Calls("reshape", "view", "broadcast_to"):
		if shape := v.Arg(1, "shape"); shape.Is(Tuple) {
			v.Shape = dimensions(shape)
		} else if len(v.Args) > 2 {
			v.Shape = v.Args[1:]
		}
	}
}

func dimensions(shape *Value) []*Value {
	if !shape.Is(Tuple) || len(shape.Args) == 0 {
		return nil
	}
	return shape.Args
}
