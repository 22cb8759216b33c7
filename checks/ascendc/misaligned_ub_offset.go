package ascendc

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

var misalignedUBOffset = &checks.Rule{
	ID:       "ascendc/misaligned-ub-offset",
	Severity: checks.Error,
	Summary:  "A tensor in the Unified Buffer starts off a 32-byte boundary",
	Why: "The vector and copy units address the Unified Buffer in blocks of 32 bytes, and an unaligned operand ends the kernel with a vector " +
		"exception. The rule follows byte offsets given to `GetBufferByByte` and `GetWithOffset`, and element offsets of a `LocalTensor` given " +
		"to a copy or an elementwise function. It speaks only where the remainder is certain.",
	Bad: `-- csrc/ops/scale/op_kernel/scale.cpp --
CATLASS_DEVICE void Carve(uint32_t offset) {
  auto flag = resource.ubBuf.GetBufferByByte<uint32_t>(offset);
  offset += sizeof(uint32_t);
  auto sums = resource.ubBuf.GetBufferByByte<float>(offset);
}
`,
	Good: `-- csrc/ops/scale/op_kernel/scale.cpp --
CATLASS_DEVICE void Carve(uint32_t offset) {
  auto flag = resource.ubBuf.GetBufferByByte<uint32_t>(offset);
  offset += 32;
  auto sums = resource.ubBuf.GetBufferByByte<float>(offset);
}
`,
	Check: kernel.Check(checkUBOffsets),
}

func checkUBOffsets(pass kernel.Pass) {
	offsets := map[*syntax.Node]bool{}
	var ordered []*syntax.Node
	for _, call := range pass.CallsOf("GetBufferByByte", "GetWithOffset") {
		if offset := call.Arg(len(call.Args) - 1).Bare(); offset != nil {
			offsets[offset], ordered = true, append(ordered, offset)
		}
	}
	reported := map[*syntax.Node]bool{}
	for _, offset := range ordered {
		if rest, ok := pass.Remainder(offset, 1); ok {
			if rest != 0 {
				reportOffset(pass, offset, offset, fmt.Sprintf("the byte offset %q is %d past a multiple of 32", offset.Excerpt(), rest))
			}
		} else if step, known := misalignedStep(pass, offset, offsets); !known {
			pass.Unknown(offset, fmt.Sprintf("the offset %q is unknown", offset.Excerpt()))
		} else if step != nil && !reported[step] {
			reported[step] = true
			reportOffset(pass, step, offset, fmt.Sprintf("%q leaves the offset off a multiple of 32 for the tensor on line %d", step.Excerpt(), offset.Line))
		}
	}
	checkElementOffsets(pass)
}

func reportOffset(pass kernel.Pass, at, offset *syntax.Node, fact string) {
	pass.At(at, inspect.Issue{
		Key:     offset.Excerpt(),
		Message: fact + "; an unaligned operand stops the core with a vector exception",
		Help:    "round each buffer's size up to 32 bytes, as with AlignUp(size, 32)",
	})
}

// misalignedStep reads backwards from the use of a running offset to its previous use or its first value.
// Two uses that are no whole number of blocks apart cannot both be aligned.
func misalignedStep(pass kernel.Pass, use *syntax.Node, uses map[*syntax.Node]bool) (step *syntax.Node, known bool) {
	variable := pass.DeclOf(use)
	if variable == nil || !pass.SeesAll(variable.Name.Text()) {
		return nil, false
	}
	var sum int64
	generic := 0
	for statement := range kernel.Preceding(use) {
		isUse, changes := false, false
		for name := range statement.All("identifier", "field_identifier") {
			if name.Text() == variable.Name.Text() {
				if name.FieldName == "field" {
					name = name.Parent
				}
				isUse, changes = isUse || uses[name], changes || pass.MayChange(name) || name == variable.Name
			}
		}
		var change *syntax.Node
		if statement.Is("expression_statement") {
			change = statement.First()
		} else if statement == variable.Name.Parent.Parent {
			change = variable.Name.Parent
		}
		switch amount := stepOf(change, variable); {
		case !changes && !isUse:
			// Any call can move a member.
			if !variable.IsLocal() && variable.Kind != kernel.Parameter && callsOwnCode(pass, statement) {
				return nil, false
			}
			continue
		case !changes:
		case amount == nil:
			return nil, false
		case amount.Bare().Is("sizeof_expression") && pass.SizeOf(amount.Bare()).Generic && isElementType(pass, amount.Bare()):
			generic, step = generic+1, cmp.Or(step, change)
			continue
		default:
			rest, ok := pass.Remainder(amount, 1)
			if !ok {
				return nil, false
			}
			if sum += rest; rest != 0 {
				step = cmp.Or(step, change)
			}
			if change.Field("operator").Is("+=") || amount.FieldName == "right" && amount.Parent != change {
				continue
			}
		}
		if sum%kernel.BlockBytes == 0 && generic == 0 {
			return nil, true
		}
		return step, generic == 0 || generic == 1 && sum == 0
	}
	return nil, false
}

// stepOf returns x of "v += x", "v = v + x", "v = x" or "T v = x", else nil.
func stepOf(change *syntax.Node, variable *kernel.Decl) *syntax.Node {
	isVariable := func(node *syntax.Node) bool { return kernel.LastName(node).Text() == variable.Name.Text() }
	right := change.Field("right")
	switch {
	case change.Is("init_declarator"):
		return change.Field("value")
	case !change.Is("assignment_expression") || !isVariable(change.Field("left")) || !change.Field("operator").Is("=", "+="):
		return nil
	case change.Field("operator").Is("=") && right.Field("operator").Is("+") && isVariable(right.Field("left")):
		return right.Field("right")
	}
	return right
}

// isElementType reports whether a sizeof measures what some tensor holds, which is smaller than a block.
func isElementType(pass kernel.Pass, sizeOf *syntax.Node) bool {
	name := pass.SizeOf(sizeOf).Name
	return slices.ContainsFunc(pass.Named(name), func(node *syntax.Node) bool {
		return kernel.HasPrefix(kernel.LastName(node.Enclosing("template_type", "template_method")).Text(), "LocalTensor", "GetBufferByByte", "GetWithOffset")
	})
}

func callsOwnCode(pass kernel.Pass, statement *syntax.Node) bool {
	for node := range statement.All("call_expression") {
		if call := kernel.CallOf(node); call == nil || call.Receiver.Is("this") || call.Receiver == nil && !pass.IsAPI(call) {
			return true
		}
	}
	return false
}

func checkElementOffsets(pass kernel.Pass) {
	for _, subscript := range pass.Nodes("subscript_expression") {
		call := kernel.CallAround(subscript)
		if call == nil || call.Receiver != nil {
			continue
		}
		if _, vector := kernel.VectorAPIs[call.Name]; !vector && call.Name != "DataCopy" && call.Name != "DataCopyPad" {
			continue
		}
		tensor := subscript.Field("argument")
		bits := pass.Element(tensor).Bits()
		if bits < 8 || !pass.TypeOf(tensor).Is("LocalTensor") || tensor.Is("subscript_expression") && pass.VariableOf(tensor) == nil || !pass.IsAPI(call) {
			continue
		}
		if rest, ok := pass.Remainder(kernel.Index(subscript), bits/8); ok && rest != 0 {
			pass.At(subscript, inspect.Issue{
				Key:     tensor.Excerpt(),
				Message: fmt.Sprintf("%q starts %d bytes past a 32-byte boundary; as an operand of %s it stops the core with an exception", subscript.Excerpt(), rest, call.Name),
				Help:    fmt.Sprintf("use an offset that is a multiple of %d elements, or reach single elements with GetValue and SetValue", kernel.BlockBytes*8/bits),
			})
		}
	}
}
