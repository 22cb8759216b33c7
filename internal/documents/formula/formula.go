// Package formula reads the sizes that designs give, such as "tileLength * 4 + 32" or "~22 KB", as polynomials.
package formula

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// ElementSize is the symbol for the bytes of one element, whatever a document calls it.
const ElementSize = "dtypeSize"

// maxTerms bounds what a product of sums can grow to.
const maxTerms = 32

// Polynomial maps each product of symbols, sorted and joined by "*", to its factor. The constant has the key "".
// What is no polynomial, such as align(n), is one symbol. A nil Polynomial is unknown, and so is all that is computed from it.
type Polynomial map[string]float64

// Number returns a constant.
func Number(value float64) Polynomial {
	if value == 0 {
		return Polynomial{}
	}
	return Polynomial{"": value}
}

func (p Polynomial) add(term string, factor float64) {
	p[term] += factor
	if math.Abs(p[term]) < 1e-9 {
		delete(p, term)
	}
}

func (p Polynomial) bounded() Polynomial {
	for term, factor := range p {
		if len(p) > maxTerms || len(term) > maxLength || !(math.Abs(factor) < 1e18) {
			return nil
		}
	}
	return p
}

// Plus returns the sum.
func (p Polynomial) Plus(q Polynomial) Polynomial {
	if p == nil || q == nil {
		return nil
	}
	sum := maps.Clone(p)
	for term, factor := range q {
		sum.add(term, factor)
	}
	return sum.bounded()
}

// Minus returns the difference.
func (p Polynomial) Minus(q Polynomial) Polynomial { return p.Plus(q.Times(Number(-1))) }

// Times returns the product.
func (p Polynomial) Times(q Polynomial) Polynomial {
	if p == nil || q == nil {
		return nil
	}
	product := Polynomial{}
	for left, a := range p {
		for right, b := range q {
			symbols := append(split(left), split(right)...)
			slices.Sort(symbols)
			product.add(strings.Join(symbols, "*"), a*b)
		}
	}
	return product.bounded()
}

func split(term string) []string {
	if term == "" {
		return nil
	}
	return strings.Split(term, "*")
}

// With returns the polynomial with a value in place of a symbol.
func (p Polynomial) With(symbol string, value float64) Polynomial {
	if p == nil {
		return nil
	}
	result := Polynomial{}
	for term, factor := range p {
		symbols := split(term)
		rest := slices.DeleteFunc(slices.Clone(symbols), func(s string) bool { return s == symbol })
		result.add(strings.Join(rest, "*"), factor*math.Pow(value, float64(len(symbols)-len(rest))))
	}
	return result.bounded()
}

// Symbols returns the symbols, sorted.
func (p Polynomial) Symbols() []string {
	var symbols []string
	for term := range p {
		symbols = append(symbols, split(term)...)
	}
	return xslices.SortedSet(symbols)
}

// Constant returns the value of a polynomial that has no symbols.
func (p Polynomial) Constant() (float64, bool) { return p[""], p != nil && len(p.Symbols()) == 0 }

// Slope returns a and x of a polynomial a*x + b.
func (p Polynomial) Slope() (factor float64, symbol string, ok bool) {
	symbols := p.Symbols()
	if len(symbols) != 1 {
		return 0, "", false
	}
	_, linear := p.Minus(Polynomial{symbols[0]: p[symbols[0]]}).Constant()
	return p[symbols[0]], symbols[0], linear
}

// String writes the polynomial as a design would, with the constant last.
func (p Polynomial) String() string {
	var parts []string
	for _, term := range slices.Sorted(maps.Keys(p)) {
		if term == "" {
			continue
		}
		factors := split(term)
		if p[term] != 1 {
			factors = append(factors, format(p[term]))
		}
		parts = append(parts, strings.ReplaceAll(strings.Join(factors, " * "), opaqueTimes, "*"))
	}
	if p[""] != 0 || len(parts) == 0 {
		parts = append(parts, format(p[""]))
	}
	return strings.ReplaceAll(strings.Join(parts, " + "), "+ -", "- ")
}

func format(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
