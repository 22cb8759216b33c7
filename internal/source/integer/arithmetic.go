package integer

import (
	"math/big"
	"math/bits"
)

// Combine applies a binary operator to what is known of its operands.
func Combine(operator string, a, b Value) Value {
	switch {
	case operator == "&&" && (a.IsFalse() || b.IsFalse()):
		return Exactly(0)
	case operator == "||" && (a.IsTrue() || b.IsTrue()):
		return Exactly(1)
	case a.Exact && b.Exact:
		return calculate(operator, a.N, b.N)
	case a.enumerator != "" && b.enumerator != "" && (operator == "==" || operator == "!="):
		return Truth((a.enumerator == b.enumerator) == (operator == "=="))
	case operator == "+" || operator == "-":
		return partly(operator, a, b, min(a.known, b.known))
	case operator == "*":
		// What is unknown of one factor is moved up by the zeros at the end of the other.
		return partly(operator, a, b, min(a.known+b.zeros(), b.known+a.zeros(), lowBits))
	}
	return Value{}
}

func partly(operator string, a, b Value, known int) Value {
	return Value{N: calculate(operator, a.N%(1<<lowBits), b.N%(1<<lowBits)).N & (1<<known - 1), known: known}
}

// zeros counts the low bits that are known to be zero.
func (v Value) zeros() int { return min(bits.TrailingZeros64(uint64(v.N)), v.known) }

func calculate(operator string, a, b int64) Value {
	x, y := big.NewInt(a), big.NewInt(b)
	switch {
	case operator == "+":
		x.Add(x, y)
	case operator == "-":
		x.Sub(x, y)
	case operator == "*":
		x.Mul(x, y)
	case operator == "/" && b != 0:
		x.Quo(x, y)
	case operator == "%" && b != 0:
		x.Rem(x, y)
	case operator == "<<" && b >= 0 && b < 64:
		x.Lsh(x, uint(b))
	case operator == ">>" && b >= 0 && b < 64:
		x.Rsh(x, uint(b))
	default:
		return compare(operator, a, b)
	}
	if !x.IsInt64() {
		return Value{}
	}
	return Exactly(x.Int64())
}

func compare(operator string, a, b int64) Value {
	switch operator {
	case "==":
		return Truth(a == b)
	case "!=":
		return Truth(a != b)
	case "<":
		return Truth(a < b)
	case "<=":
		return Truth(a <= b)
	case ">":
		return Truth(a > b)
	case ">=":
		return Truth(a >= b)
	case "&&":
		return Truth(a != 0 && b != 0)
	case "||":
		return Truth(a != 0 || b != 0)
	}
	return Value{}
}
