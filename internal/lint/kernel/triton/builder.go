package triton

import (
	"encoding/binary"
	"slices"
	"strings"
)

// builder makes a module's values, and gives equal expressions the same one.
type builder struct {
	known map[string]*Value
	count int
	key   []byte
}

// fresh returns a value that equals no other.
func (b *builder) fresh(v Value) *Value {
	b.count++
	v.id = b.count
	for _, arg := range v.Args {
		v.From |= arg.From
	}
	for _, keyword := range v.Keywords {
		v.From |= keyword.Value.From
	}
	made := &v
	made.sum = atom(made)
	return made
}

// intern returns the one value for an expression. The first time, infer works out what is known of it.
func (b *builder) intern(v Value, infer func(*Value)) *Value {
	key := append(append(b.key[:0], byte(v.Kind)), v.Name...)
	key = binary.AppendVarint(append(key, 0), v.Int)
	for _, arg := range v.Args {
		key = binary.AppendUvarint(key, uint64(arg.id))
	}
	for _, keyword := range v.Keywords {
		key = binary.AppendUvarint(append(append(append(key, 0), keyword.Name...), 0), uint64(keyword.Value.id))
	}
	b.key = key
	if known := b.known[string(key)]; known != nil {
		return known
	}
	made := b.fresh(v)
	b.known[string(key)] = made
	if infer != nil {
		infer(made)
	}
	return made
}

func (b *builder) unknown() *Value { return b.fresh(Value{Form: Unsure, From: FromUnknown}) }

func (b *builder) integer(n int64) *Value {
	return b.intern(Value{Kind: Integer, Int: n, Type: Weak}, func(v *Value) { v.setSum(normal([]Term{{Times: n}})) })
}

func (b *builder) literal(kind Kind, text string) *Value {
	return b.intern(Value{Kind: kind, Name: text, Type: Weak}, nil)
}

func (b *builder) global(dotted string) *Value {
	if rest, ok := strings.CutPrefix(dotted, "triton.language"); ok && (rest == "" || rest[0] == '.') {
		dotted = "tl" + rest
	}
	return b.intern(Value{Kind: Global, Name: dotted, Type: Weak}, nil)
}

func (b *builder) tuple(items []*Value) *Value { return b.intern(Value{Kind: Tuple, Args: items}, nil) }

func (v *Value) setSum(sum Sum) {
	if sum.small() {
		v.sum = sum
	}
}

// folded returns the integer that an operator or a function gives on integers, or nil.
func (b *builder) folded(name string, args []*Value) *Value {
	numbers := make([]int64, 0, 2)
	for _, arg := range args {
		if !arg.Is(Integer) {
			return nil
		}
		numbers = append(numbers, arg.Int)
	}
	if n, ok := fold(name, numbers); ok {
		return b.integer(n)
	}
	return nil
}

func (b *builder) operation(operator string, args ...*Value) *Value {
	if n := b.folded(operator, args); n != nil {
		return n
	}
	return b.intern(Value{Kind: Operation, Name: operator, Args: args}, func(v *Value) {
		b.elementwise(v, args)
		switch first, last := args[0].sum, args[len(args)-1].sum; operator {
		case "+":
			if len(args) == 2 {
				v.setSum(first.plus(last))
			}
		case "-":
			if len(args) == 1 {
				first = nil
			}
			v.setSum(first.Minus(last))
		case "*":
			v.setSum(first.times(last))
		case "/":
			if v.Type != Float32 { // Triton divides narrow floats in float32
				v.Type = Untyped
			}
		case "is", "is not":
			v.Form, v.Shape, v.Type, v.From = Scalar, nil, Weak, 0
		case "<", "<=", ">", ">=", "==", "!=", "not":
			v.Type = Bool
		}
	})
}

// elementwise gives a value the form, shape and type that its operands broadcast to.
func (b *builder) elementwise(v *Value, operands []*Value) {
	v.Form, v.Shape, v.Type = Scalar, nil, Weak
	known := true
	for _, operand := range operands {
		v.Form, v.Type = max(v.Form, operand.Form), promote(v.Type, operand.Type)
		known = known && (operand.Form == Scalar || operand.Shape != nil)
		long, short := v.Shape, operand.Shape
		if len(long) < len(short) {
			long, short = short, long
		}
		v.Shape = slices.Clone(long)
		for i, size := range short {
			if at := &v.Shape[len(long)-len(short)+i]; isOne(*at) {
				*at = size
			}
		}
	}
	if !known {
		v.Shape = nil
	}
}

func isOne(v *Value) bool { return v.Is(Integer) && v.Int == 1 }

// expand adds axes to a tile. The pattern has ':' for each old axis and '1' for each new one.
func (b *builder) expand(tile *Value, pattern string) *Value {
	return b.intern(Value{Kind: Expansion, Name: pattern, Args: []*Value{tile}, Form: Tile, Type: tile.Type}, func(v *Value) {
		if rest := tile.Shape; (rest != nil || tile.Form == Scalar) && len(rest) >= strings.Count(pattern, ":") {
			for _, axis := range pattern {
				if axis == ':' {
					v.Shape = append(v.Shape, rest[0])
					rest = rest[1:]
				} else {
					v.Shape = append(v.Shape, b.integer(1))
				}
			}
			v.Shape = append(v.Shape, rest...)
		}
		if tile.sum.Equal(atom(tile)) && tile.Form == Tile {
			return
		}
		terms := slices.Clone(tile.sum)
		for i := range terms {
			terms[i].Factors = slices.Clone(terms[i].Factors)
			for j, factor := range terms[i].Factors {
				if factor.Form == Tile {
					terms[i].Factors[j] = b.expand(factor, pattern)
				}
			}
			slices.SortFunc(terms[i].Factors, byID)
		}
		v.setSum(normal(terms))
	})
}

// either joins what a variable holds after two paths.
func (b *builder) either(x, y *Value) *Value {
	if x == y {
		return x
	}
	v := b.fresh(Value{Kind: Either, Args: []*Value{x, y}, Form: Unsure})
	if x.Form == y.Form {
		v.Form = x.Form
	}
	if slices.Equal(x.Shape, y.Shape) {
		v.Shape = x.Shape
	}
	if x.Type == y.Type || min(x.Type, y.Type) == Weak {
		v.Type = max(x.Type, y.Type)
	}
	// An address that one branch only shifts keeps its lanes.
	if shift := x.sum.Minus(y.sum); v.Form == Tile && !slices.ContainsFunc(shift, func(t Term) bool { return t.form() != Scalar }) {
		common := slices.DeleteFunc(slices.Clone(x.sum), func(t Term) bool { return !y.sum.has(t) })
		v.setSum(common.plus(atom(b.fresh(Value{From: v.From}))))
	}
	return v
}

func (t Term) form() Form {
	form := Scalar
	for _, factor := range t.Factors {
		form = max(form, factor.Form)
	}
	return form
}
