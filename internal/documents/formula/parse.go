package formula

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
)

// maxLength is the longest text that is taken for a formula. It also bounds the nesting.
const maxLength = 256

// opaqueTimes stands for "*" inside a symbol such as align(a*b).
const opaqueTimes = "·"

// Quantity is a size or a count as a document gives it.
type Quantity struct {
	Text string
	// Value is nil where the text is no formula. Sizes are in bytes, and KB means 1024.
	Value Polynomial
	// Step is one in the last digit of a size in KB or MB, which may have been rounded; else zero.
	Step float64
	// About marks an estimate such as "~22 KB", and AtMost a bound such as "< 1 KB".
	About, AtMost bool
}

// spellings are pairs of what is written and what it means. Older releases of prettier turn "a * b * c" into "a _ b _ c".
var spellings = []string{"×", "*", "·", "*", "∗", "*", "$", "", `\times`, "*", " _ ", " * ", "÷", "/", "≤", "<=", "≈", "~", "∼", "~", "约", "~", "字节", "B"}

// Parse reads a table cell. Of "a = b" it takes the last side that is a formula, and it ignores a remark in brackets.
func Parse(text string) Quantity {
	q := Quantity{Text: text}
	if len(text) > maxLength {
		return q
	}
	for i := 0; i < len(spellings); i += 2 {
		text = strings.ReplaceAll(text, spellings[i], spellings[i+1])
	}
	for _, side := range slices.Backward(sides(text)) {
		side = strings.TrimSpace(side)
		rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(side, "about "), "approx. "), "~< ")
		p := parser{rest: rest}
		value := p.sum()
		p.skip()
		if value != nil && (p.rest == "" || p.rest[0] == '(' && closing(p.rest) == len(p.rest)-1) {
			q.Value, q.Step, q.AtMost = value, p.step, strings.HasPrefix(side, "<")
			q.About = !q.AtMost && len(rest) < len(side)
			break
		}
	}
	return q
}

// IsBlank reports whether a cell says that there is nothing: it is empty, or a dash with at most a remark.
func IsBlank(text string) bool {
	text, _, _ = strings.Cut(text, "(")
	text = strings.Trim(text, "-—–/ ")
	return text == "" || text == "无" || strings.EqualFold(text, "n/a") || strings.EqualFold(text, "none")
}

// sides cuts at each "=" outside brackets, and before each "~" that follows something.
func sides(text string) []string {
	var parts []string
	depth, start := 0, 0
	text = strings.ReplaceAll(text, "<=", "<")
	for i := range len(text) {
		switch c := text[i]; {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && c == '=':
			parts = append(parts, text[start:i])
			start = i + 1
		case depth == 0 && c == '~' && strings.ContainsAny(text[start:i], "*+"):
			parts = append(parts, text[start:i])
			start = i
		}
	}
	return append(parts, text[start:])
}

// closing returns the position of the bracket that closes the one at the start, or -1.
func closing(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

type parser struct {
	rest string
	step float64
}

func (p *parser) skip() { p.rest = strings.TrimLeft(p.rest, " ") }

func (p *parser) take(token string) (ok bool) {
	p.skip()
	p.rest, ok = strings.CutPrefix(p.rest, token)
	return ok
}

func (p *parser) sum() Polynomial {
	value := p.product()
	for value != nil {
		switch {
		case p.take("+"):
			value = value.Plus(p.product())
		case p.take("-"):
			// "8-16 KB" is a range.
			if value = value.Minus(p.product()); value[""] < 0 && len(value) == 1 {
				return nil
			}
		default:
			return value
		}
	}
	return nil
}

func (p *parser) product() Polynomial {
	value := p.factor()
	for value != nil {
		switch {
		case p.take("*") || p.takeLetterX():
			value = value.Times(p.factor())
		case p.take("/"):
			divisor, ok := p.factor().Constant()
			if !ok || divisor == 0 {
				return nil
			}
			// A quotient that is not whole may be rounded, or be two values such as "8/16".
			if value = value.Times(Number(1 / divisor)); value[""] != math.Trunc(value[""]) {
				return nil
			}
		default:
			p.remark()
			return value
		}
	}
	return nil
}

// remark skips a remark in brackets after a term, if the formula goes on after it.
func (p *parser) remark() {
	if end := closing(p.rest); strings.HasPrefix(p.rest, "(") && end > 0 && strings.HasPrefix(strings.TrimSpace(p.rest[end+1:]), "+") {
		p.rest = p.rest[end+1:]
	}
}

func (p *parser) takeLetterX() bool {
	return len(p.rest) > 1 && p.rest[0] == 'x' && (p.rest[1] == ' ' || isDigit(p.rest[1])) && p.take("x")
}

func (p *parser) factor() Polynomial {
	p.skip()
	switch {
	case p.rest == "":
		return nil
	case p.take("("):
		if inner := p.sum(); p.take(")") {
			return inner
		}
		return nil
	case isDigit(p.rest[0]):
		return p.number()
	}
	return p.symbol()
}

func (p *parser) word() string {
	end := strings.IndexFunc(p.rest, func(r rune) bool { return !markdown.IsWordRune(r) })
	if end < 0 {
		return p.rest
	}
	return p.rest[:end]
}

func (p *parser) number() Polynomial {
	end := 0
	for end < len(p.rest) && (isDigit(p.rest[end]) || p.rest[end] == '.' || isThousands(p.rest[end:])) {
		end++
	}
	digits := strings.Join(strings.FieldsFunc(p.rest[:end], isSeparator), "")
	value, err := strconv.ParseFloat(digits, 64)
	p.rest = strings.TrimLeft(p.rest[end:], " ")
	if err != nil {
		return nil
	}
	unit := p.word()
	unit = unit[:strings.IndexAny(unit+"x", "x")]
	scale := 1.0
	switch strings.ToLower(unit) {
	case "b", "byte", "bytes":
	case "kb", "kib":
		scale = 1 << 10
	case "mb", "mib":
		scale = 1 << 20
	default:
		return Number(value)
	}
	p.rest = p.rest[len(unit):]
	if scale > 1 {
		_, decimals, _ := strings.Cut(digits, ".")
		p.step = max(p.step, scale/math.Pow10(len(decimals)))
	}
	return Number(value * scale)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// isSeparator reports whether a spreadsheet or a programming language may put the character between thousands.
func isSeparator(r rune) bool { return strings.ContainsRune(", '_", r) }

func isThousands(text string) bool {
	return len(text) > 3 && isSeparator(rune(text[0])) && isDigit(text[1]) && isDigit(text[2]) && isDigit(text[3])
}

// IsElementSize reports whether a name is one that documents and hosts give to the bytes of one element.
func IsElementSize(name string) bool {
	return slices.Contains([]string{"dtypesize", "typesize", "typelength", "elemsize", "elementsize", "dtypebytes"}, markdown.Squeeze(name))
}

func (p *parser) symbol() Polynomial {
	name := p.word()
	p.rest = p.rest[len(name):]
	if name == "" {
		return nil
	}
	if IsElementSize(name) {
		return Polynomial{ElementSize: 1}
	}
	after := p.rest
	if name == strings.ToUpper(name) {
		after = strings.TrimLeft(after, " ")
	}
	end := closing(after)
	if !strings.HasPrefix(after, "(") || end < 0 {
		return Polynomial{name: 1}
	}
	inner := strings.ReplaceAll(after[1:end], " ", "")
	if value, err := strconv.Atoi(strings.TrimPrefix(inner, "=")); err == nil && name == strings.ToUpper(name) && !markdown.Mentions(name, "align", "ceil") {
		p.rest = after[end+1:]
		return Number(float64(value)) // BUFFER_NUM(2)
	}
	if after != p.rest {
		return Polynomial{name: 1} // a remark follows
	}
	p.rest = after[end+1:]
	switch {
	case name != "sizeof":
		return Polynomial{name + "(" + strings.ReplaceAll(inner, "*", opaqueTimes) + ")": 1}
	case dtype.Name(inner) != "":
		return Number(float64(dtype.Size(dtype.Name(inner))))
	case inner == "T" || strings.EqualFold(inner, "dtype"):
		return Polynomial{ElementSize: 1}
	}
	return Polynomial{"sizeof(" + inner + ")": 1}
}
