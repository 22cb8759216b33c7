// Package integer works out the integer expressions of C++, as far as they are known.
package integer

import (
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// lowBits is how many of the lowest bits are followed where the whole number is unknown. No cast drops them.
const lowBits = 8

// Value is what is known of an integer: all of it, its lowest bits, or its name. The zero Value knows nothing.
type Value struct {
	// N is the number if Exact is set.
	N     int64
	Exact bool
	// known counts the low bits of N that hold, up to lowBits.
	known      int
	enumerator string
}

// Exactly returns a number that is known.
func Exactly(n int64) Value { return Value{N: n, Exact: true, known: lowBits} }

// Enumerator returns a constant that is known by its name alone. It can only be compared with others of its kind.
func Enumerator(name string) Value { return Value{enumerator: name} }

// Truth returns 1 or 0.
func Truth(holds bool) Value {
	if holds {
		return Exactly(1)
	}
	return Exactly(0)
}

// Literal returns the value of a literal such as 0x20UL.
func Literal(text string) Value {
	n, err := strconv.ParseInt(strings.ReplaceAll(strings.TrimRight(text, "uUlL"), "'", ""), 0, 64)
	if err != nil {
		return Value{}
	}
	return Exactly(n)
}

// IsKnown reports whether it is a number or an enumerator.
func (v Value) IsKnown() bool { return v.Exact || v.enumerator != "" }

// IsTrue reports whether the value is sure to hold as a condition.
func (v Value) IsTrue() bool { return v.Exact && v.N != 0 }

// IsFalse reports whether it is sure not to.
func (v Value) IsFalse() bool { return v.Exact && v.N == 0 }

// Remainder returns the remainder by a power of two up to 256. It is also known of, say, rows * 64 + 4.
func (v Value) Remainder(divisor int64) (int64, bool) {
	return v.N & (divisor - 1), 1<<v.known >= divisor
}

// Fold works out a literal, or an operator whose operands the caller evaluates, in code and in an #if alike.
// Any other node is unknown: the caller deals with names, calls and casts, and leaves the rest to Fold.
func Fold(node *syntax.Node, evaluate func(*syntax.Node) Value) Value {
	field := func(name string) Value {
		if child := node.Field(name); child != nil {
			return evaluate(child)
		}
		return Value{}
	}
	switch operator := node.Field("operator").Text(); {
	case node.Is("number_literal"):
		return Literal(node.Text())
	case node.Is("true", "false"):
		return Truth(node.Is("true"))
	case node.Is("parenthesized_expression", "condition_clause", "initializer_list", "argument_list") && len(node.Operands()) == 1:
		return evaluate(node.First())
	case node.Is("unary_expression") && operator == "!":
		return Combine("==", field("argument"), Exactly(0))
	case node.Is("unary_expression") && operator == "-":
		return Combine("-", Exactly(0), field("argument"))
	case node.Is("binary_expression"):
		return Combine(operator, field("left"), field("right"))
	case node.Is("conditional_expression"):
		if condition := field("condition"); condition.IsTrue() {
			return field("consequence")
		} else if condition.IsFalse() {
			return field("alternative")
		}
	}
	return Value{}
}
