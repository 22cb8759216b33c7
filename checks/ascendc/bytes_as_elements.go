package ascendc

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var bytesAsElements = &checks.Rule{
	ID:       "ascendc/bytes-as-elements",
	Severity: checks.Warning,
	Summary:  "A size in bytes is used where a count of elements is wanted",
	Why: "A tensor's index, and the count of `DataCopy`, are in elements. Multiplied by `sizeof` they are two to eight times too large, and reach" +
		" past the tensor. Tensors of bytes are not judged.",
	Bad: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void CopyIn(GlobalTensor<float> gm, LocalTensor<float> x, int64_t first) {
  DataCopy(x, gm[first * sizeof(float)], 256);
}
`,
	Good: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void CopyIn(GlobalTensor<float> gm, LocalTensor<float> x, int64_t first) {
  DataCopy(x, gm[first], 256);
}
`,
	Check: kernel.Check(checkUnits),
}

func checkUnits(pass kernel.Pass) {
	for _, subscript := range pass.Nodes("subscript_expression") {
		checkUnit(pass, subscript.Field("argument"), kernel.Index(subscript), message.New("the index of"))
	}
	for _, call := range pass.CallsOf("DataCopy") {
		if len(call.Args) == 3 && pass.IsAPI(call) {
			checkUnit(pass, call.Args[0], call.Args[2], message.New("the count of DataCopy into"))
		}
	}
}

func checkUnit(pass kernel.Pass, tensor, amount *syntax.Node, role message.Message) {
	written := amount
	if amount.Is("identifier") {
		amount = pass.Definition(pass.DeclOf(amount))
	}
	if !amount.Has("sizeof_expression") || amount.Has("/", ">>") {
		return
	}
	element := pass.Element(tensor)
	if element.Bits() <= 8 && !element.Generic {
		return
	}
	for _, term := range kernel.Operands(amount, "+", "-") {
		factors := kernel.Operands(term, "*")
		// The size of another type can be a ratio between two views of one buffer.
		if len(factors) > 1 && slices.ContainsFunc(factors, func(factor *syntax.Node) bool {
			return factor.Is("sizeof_expression") && pass.SizeOf(factor).Name == element.Name
		}) {
			pass.At(written, inspect.Issue{
				Key:     kernel.Symbol(tensor),
				Message: message.New("%s %q is in elements of %s, and %q is in bytes, so it reaches too far", role, tensor.Excerpt(), element.Name, term.Excerpt()),
				Help:    message.New("drop the sizeof"),
			})
			return
		}
	}
}
