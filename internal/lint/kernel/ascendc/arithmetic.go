package ascendc

import (
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// combine applies a binary operator to what is known of its operands.
func combine(operator string, a, b value) value {
	switch {
	case operator == "&&" && (a.exact && a.n == 0 || b.exact && b.n == 0):
		return exactly(0)
	case operator == "||" && (a.exact && a.n != 0 || b.exact && b.n != 0):
		return exactly(1)
	case a.exact && b.exact:
		return calculate(operator, a.n, b.n)
	case operator == "+" || operator == "-":
		return lowBits(operator, a, b, min(a.known, b.known))
	case operator == "*":
		// What is unknown of one factor is moved up by the zeros at the end of the other.
		return lowBits(operator, a, b, min(a.known+b.zeros(), b.known+a.zeros(), blockBits))
	}
	return value{}
}

func lowBits(operator string, a, b value, known int) value {
	return value{n: calculate(operator, a.n%BlockBytes, b.n%BlockBytes).n & (1<<known - 1), known: known}
}

// zeros counts the low bits that are known to be zero.
func (v value) zeros() int { return min(bits.TrailingZeros64(uint64(v.n)), v.known) }

func calculate(operator string, a, b int64) value {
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
		return value{}
	}
	return exactly(x.Int64())
}

func compare(operator string, a, b int64) value {
	switch operator {
	case "==":
		return truth(a == b)
	case "!=":
		return truth(a != b)
	case "<":
		return truth(a < b)
	case "<=":
		return truth(a <= b)
	case ">":
		return truth(a > b)
	case ">=":
		return truth(a >= b)
	case "&&":
		return truth(a != 0 && b != 0)
	case "||":
		return truth(a != 0 || b != 0)
	}
	return value{}
}

func parseInteger(literal string) (int64, bool) {
	n, err := strconv.ParseInt(strings.ReplaceAll(strings.TrimRight(literal, "uUlL"), "'", ""), 0, 64)
	return n, err == nil
}
