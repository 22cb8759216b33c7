package triton

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/dtype"
)

// Type is what is known of the type of a value's elements.
type Type uint8

// The types. Those from Bool on are in Triton's order of promotion.
const (
	Untyped Type = iota
	// Weak is a Python number or a constexpr, which takes the type of the other operand.
	Weak
	// Argument is a launched kernel's plain parameter: a pointer, a float32, or an integer that is 32 bits wide when it fits.
	Argument
	// Stored is the type of the tensor that the value was loaded from.
	Stored
	Bool
	Int8
	Int16
	Int32
	Int64
	BFloat16
	Float16
	Float32
)

// rows name each type's row in the table of dtypes.
var rows = []string{
	Bool: "bool", Int8: "int8", Int16: "int16", Int32: "int32", Int64: "int64", BFloat16: "bfloat16", Float16: "float16", Float32: "float32",
}

func (t Type) String() string { return dtype.Of(rows[t]).Triton }

// IsFloat reports whether the type is known to be floating point.
func (t Type) IsFloat() bool { return t >= BFloat16 }

// Size returns the least number of bytes that an element can take.
func (t Type) Size() int64 { return dtype.Size(rows[t]) }

// namedType returns the type that an expression such as tl.float32 or torch.half names.
func namedType(v *Value) Type {
	if !v.Is(Global) {
		return Untyped
	}
	return typeCalled(lastName(v.Name))
}

// typeCalled leaves the sign aside. PyTorch's short names, such as half and long, are those of C++.
func typeCalled(name string) Type {
	row := cmp.Or(dtype.OfTriton(name).Name, dtype.OfCpp(name).Name)
	return Type(max(0, slices.Index(rows, strings.TrimPrefix(row, "u"))))
}

func promote(a, b Type) Type {
	low, high := min(a, b), max(a, b)
	switch {
	case high == Float32 || low == high || low == Weak || low >= Bool:
		return high
	case low == Argument && (high == Int32 || high == Int64):
		return high
	}
	return Untyped
}

var typeKeepers = []string{"contiguous", "reshape", "flatten", "squeeze", "unsqueeze", "transpose", "clone", "npu", "empty_like", "zeros_like"}

// tensorType returns the dtype that the host gave a tensor, or Untyped.
func tensorType(v *Value) Type {
	for v.Is(Call) {
		if given := v.Arg(-1, "dtype"); given != nil {
			return namedType(given)
		}
		switch {
		case v.Is(Call, ".float", ".half", ".bfloat16", ".long", ".int", ".bool"):
			return typeCalled(v.Name[1:])
		case v.Is(Call, ".to"):
			return namedType(v.Args[len(v.Args)-1])
		case !v.Calls(typeKeepers...):
			return Untyped
		}
		v = v.Arg(0, "input")
	}
	return Untyped
}
