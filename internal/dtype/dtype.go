// Package dtype knows the data types of tensors, and what each language calls them.
package dtype

import (
	"slices"
	"strings"
)

// MAREFactor is the precision standard's ratio of the largest relative error to the mean.
const MAREFactor = 10

// Kind says what the bits of an element mean.
type Kind int

// The kinds. An Opaque type is one of the chip's own, which has no name in PyTorch.
const (
	Opaque Kind = iota
	Float
	Complex
	Signed
	Unsigned
)

// Type is a data type. The zero Type is an unknown one, and a spelling is empty where a language lacks the type.
type Type struct {
	// Name is PyTorch's.
	Name string
	Kind Kind
	Bits int
	// MERE is the limit of the mean relative error, and zero for a type that must be equal.
	MERE float64
	// SmallestNormal is where the spacing of the numbers stops shrinking with them, and zero where that is too small to matter.
	SmallestNormal float64
	// ATen, Triton and GE are what follows at::, tl. and ge::.
	ATen, Triton, GE string
	// Code is its number in CANN, both for the graph engine and for AscendCL.
	Code int
	// Cpp are its names in a kernel, the usual one first.
	Cpp     []string
	aliases []string
}

type words = []string

// IsInteger reports whether it is bool or an integer type of C++.
func (t Type) IsInteger() bool { return t.Kind == Signed || t.Kind == Unsigned }

// All returns every type.
func All() []Type { return slices.Clone(types) }

// Of returns the type with a name of PyTorch's.
func Of(name string) Type { return find(name, func(t *Type) bool { return t.Name == name }) }

// OfCpp returns the type with a name such as "half".
func OfCpp(name string) Type {
	return find(name, func(t *Type) bool { return slices.Contains(t.Cpp, name) })
}

// OfGE returns the type with a name such as "DT_BF16".
func OfGE(name string) Type { return find(name, func(t *Type) bool { return t.GE == name }) }

// OfTriton returns the type with a name such as "int1".
func OfTriton(name string) Type { return find(name, func(t *Type) bool { return t.Triton == name }) }

func find(name string, matches func(*Type) bool) Type {
	for i := range types {
		if name != "" && matches(&types[i]) {
			return types[i]
		}
	}
	return Type{}
}

// Name returns PyTorch's name for a type however people write it, such as "float16" for "FP16" or "torch.half"; or "".
func Name(word string) string {
	word = strings.ToLower(strings.TrimSpace(word))
	for _, prefix := range []string{"torch.", "tl.", "np.", "ge::", "dt_", "acl_", "at::k", "torch::k"} {
		word = strings.TrimPrefix(word, prefix)
	}
	word = strings.TrimSuffix(word, "_t")
	return find(word, func(t *Type) bool { return t.Name == word || slices.Contains(t.aliases, word) }).Name
}

// Size returns the bytes of one element, and 1 for an unknown type.
func Size(name string) int64 { return int64(max(1, Of(name).Bits/8)) }

// MERELimit returns the limit of the mean relative error.
func MERELimit(name string) float64 { return Of(name).MERE }
