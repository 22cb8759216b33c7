package ascendc

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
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
	checkByteOffsets(pass)
	checkElementOffsets(pass)
}

func checkByteOffsets(pass kernel.Pass) {
	calls := slices.DeleteFunc(pass.CallsOf("GetBufferByByte", "GetWithOffset"), func(call *kernel.Call) bool { return len(call.Args) == 0 })
	offsetOf := func(call *kernel.Call) *syntax.Node { return call.Args[len(call.Args)-1].Bare() }
	offsets, reported := map[*syntax.Node]bool{}, map[*syntax.Node]bool{}
	for _, call := range calls {
		offsets[offsetOf(call)] = true
	}
	for _, call := range calls {
		offset := offsetOf(call)
		report := func(at *syntax.Node, fact message.Message) {
			pass.At(at, inspect.Issue{
				Key:     kernel.Symbol(call.Receiver),
				Message: message.New("%s; an unaligned operand stops the core with a vector exception", fact),
				Help:    message.New("round each buffer's size up to 32 bytes, as with AlignUp(size, 32)"),
			})
		}
		if rest, ok := pass.Remainder(offset, 1); ok {
			if rest != 0 {
				report(offset, message.New("the byte offset %q is %d past a multiple of 32", offset.Excerpt(), rest))
			}
		} else if step, known := misalignedStep(pass, offset, offsets); !known {
			pass.Unknown(offset, message.New("the offset %q is unknown", offset.Excerpt()))
		} else if step != nil && !reported[step] {
			reported[step] = true
			report(step, message.New("%q leaves the offset off a multiple of 32 for the tensor on line %d", step.Excerpt(), offset.Line))
		}
	}
}

func checkElementOffsets(pass kernel.Pass) {
	for _, subscript := range pass.Nodes("subscript_expression") {
		call := kernel.CallAround(subscript)
		if call == nil {
			continue
		}
		if _, vector := kernel.VectorAPIs[call.Name]; !vector && call.Name != "DataCopy" && call.Name != "DataCopyPad" {
			continue
		}
		tensor := subscript.Field("argument")
		bits := pass.Element(tensor).Bits()
		isShifted := tensor.Is("subscript_expression") && pass.VariableOf(tensor) == nil // x[a][b] may be aligned again
		if bits < 8 || !pass.TypeOf(tensor).Is("LocalTensor") || isShifted || !pass.IsAPI(call) {
			continue
		}
		if rest, ok := pass.Remainder(kernel.Index(subscript), bits/8); ok && rest != 0 {
			pass.At(subscript, inspect.Issue{
				Key:     kernel.Symbol(tensor),
				Message: message.New("%q starts %d bytes past a 32-byte boundary; as an operand of %s it stops the core with an exception", subscript.Excerpt(), rest, call.Name),
				Help:    message.New("use an offset that is a multiple of %d elements, or reach single elements with GetValue and SetValue", kernel.BlockBytes*8/bits),
			})
		}
	}
}
