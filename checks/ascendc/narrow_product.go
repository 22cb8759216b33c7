package ascendc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var narrowProduct = &checks.Rule{
	ID:       "ascendc/narrow-product",
	Severity: checks.Warning,
	Summary:  "A product of 32-bit sizes is widened to 64 bits after it has overflowed",
	Why: "C++ multiplies in the width of the factors, whatever receives the result. On a large tensor the offset wraps, and the kernel " +
		"reads or writes the wrong part of global memory. Every factor's type must be known, and two of them must vary. " +
		"It is a warning where the names show that the product spans a tensor (rows times their length, two sides of a matrix, " +
		"four dimensions), a note for other offsets and sizes, and silent where they show a tile or on-chip memory.",
	Bad: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Row(uint32_t token, uint32_t heads, uint32_t width) {
  uint64_t gmOffset = token * heads * width;
}
`,
	Good: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Row(uint32_t token, uint32_t heads, uint32_t width) {
  uint64_t gmOffset = static_cast<uint64_t>(token) * heads * width;
}
`,
	Check: kernel.Check(checkProducts),
}

func checkProducts(pass kernel.Pass) {
	for _, node := range pass.Nodes("init_declarator") {
		if name := node.Field("declarator"); name.Is("identifier") && hasProduct(node.Field("value")) {
			checkWidening(pass, name, pass.Resolve(node.Parent.Field("type")), node.Field("value"))
		}
	}
	for _, node := range pass.Nodes("assignment_expression") {
		if node.Field("operator").Is("=", "+=", "-=") && hasProduct(node.Field("right")) {
			checkWidening(pass, node.Field("left"), pass.TypeOf(node.Field("left")), node.Field("right"))
		}
	}
	casts := slices.Clone(pass.Nodes("cast_expression"))
	for _, call := range pass.CallsOf("static_cast", "uint64_t", "int64_t", "size_t") {
		casts = append(casts, call.Node)
	}
	for _, cast := range casts {
		if to, operand := kernel.Cast(cast); hasProduct(operand) {
			checkWidening(pass, receiverOf(cast), pass.Resolve(to), operand)
		}
	}
}

// hasProduct spares looking up the types of most expressions.
func hasProduct(node *syntax.Node) bool { return strings.Contains(node.Text(), "*") }

// receiverOf returns the variable that an expression goes into or the tensor that it indexes, or nil.
func receiverOf(node *syntax.Node) *syntax.Node {
	outer := node.Enclosing("init_declarator", "assignment_expression", "subscript_expression", "compound_statement")
	return cmp.Or(outer.Field("declarator"), outer.Field("left"), outer.Field("argument"))
}

func checkWidening(pass kernel.Pass, target *syntax.Node, to kernel.Type, value *syntax.Node) {
	if !to.IsInteger() || to.Bits() != 64 {
		return
	}
	for _, term := range kernel.Operands(value, "+", "-") {
		if !term.Field("operator").Is("*") {
			continue
		}
		product, varying := narrowPart(pass, term)
		if len(varying) < 2 {
			continue
		}
		reach := reachOf(target, varying)
		if reach == withinTile || indexesOnChip(pass, target) {
			continue
		}
		issue := inspect.Issue{
			Key:     kernel.Symbol(target),
			Message: message.New("%q is multiplied in 32 bits and widened afterwards, so on a large tensor it wraps and addresses the wrong memory", product.Excerpt()),
			Help:    message.New("widen a factor before multiplying, as in static_cast<%s>(%s)", to.Name, kernel.Operands(product, "*")[0].Excerpt()),
		}
		if reach != acrossTensor {
			issue.Doubt = inspect.AtMostNote
		}
		pass.At(product, issue)
	}
}

// narrowPart returns the longest start of a product that is worked out in 32 bits, and those of its factors that vary.
func narrowPart(pass kernel.Pass, term *syntax.Node) (product *syntax.Node, varying []*syntax.Node) {
	if pass.TypeOf(term).Name == "" {
		pass.Unknown(term, message.New("the type of a factor of %q is unknown", term.Excerpt()))
	}
	for ; term.Field("operator").Is("*"); term = term.Field("left").Bare() {
		if pass.TypeOf(term).Bits() == 32 {
			return term, slices.DeleteFunc(kernel.Operands(term, "*"), func(factor *syntax.Node) bool {
				_, constant := pass.Value(factor)
				return constant || pass.TypeOf(factor).Bits() < 32
			})
		}
	}
	return nil, nil
}

// indexesOnChip reports whether the target is a LocalTensor, or a variable that indexes one.
func indexesOnChip(pass kernel.Pass, target *syntax.Node) bool {
	if pass.TypeOf(target).Is("LocalTensor") {
		return true
	}
	decl := pass.DeclOf(target)
	if !decl.IsLocal() {
		return false
	}
	const mostRead = 50
	uses, _ := pass.Uses(decl)
	return slices.ContainsFunc(uses[:min(len(uses), mostRead)], func(use *syntax.Node) bool {
		return pass.TypeOf(use.Enclosing("subscript_expression").Field("argument")).Is("LocalTensor")
	})
}
