package triton

import (
	"math"
	"math/bits"
)

// integerBits bounds the integers that are followed, so that the sum of two cannot overflow.
const integerBits = 62

// fold computes an operator or a function on integers. It returns false for any that it does not know, and on overflow.
func fold(name string, args []int64) (int64, bool) {
	if len(args) == 1 {
		switch a := args[0]; name {
		case "-":
			return -a, true
		case "+", "int", "constexpr":
			return a, true
		case "next_power_of_2":
			return 1 << bits.Len64(uint64(a-1)), a > 0 && a < 1<<(integerBits-1)
		}
	}
	if len(args) != 2 {
		return 0, false
	}
	a, b := args[0], args[1]
	fits := func(x float64) bool { return math.Abs(x) < 1<<(integerBits-1) }
	switch name {
	case "+":
		return a + b, fits(float64(a) + float64(b))
	case "-":
		return a - b, fits(float64(a) - float64(b))
	case "*":
		return a * b, fits(float64(a) * float64(b))
	case "min", "minimum":
		return min(a, b), true
	case "max", "maximum":
		return max(a, b), true
	}
	if a < 0 || b <= 0 { // Python and Triton round these differently
		return 0, false
	}
	switch name {
	case "//":
		return a / b, true
	case "%":
		return a % b, true
	case "cdiv":
		return (a + b - 1) / b, true
	case "<<":
		return a << b, fits(math.Ldexp(float64(a), int(min(b, 64))))
	case ">>":
		return a >> b, true
	case "**", "pow":
		power := math.Pow(float64(a), float64(b))
		return int64(power), power < 1<<53
	}
	return 0, false
}
