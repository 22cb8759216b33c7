package ascendc

import (
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var unsizedTensor = &checks.Rule{
	ID:       "ascendc/unsized-tensor",
	Severity: checks.Error,
	Summary:  "`GetSize` is called on a `GlobalTensor` that was bound without a size",
	Why: "`SetGlobalBuffer(address)` records no element count, so `GetSize()` does not give the tensor's length. A loop that it bounds does " +
		"nothing, or reads far past the end.",
	Bad: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Sum(GM_ADDR x, uint32_t count) {
  GlobalTensor<int64_t> lengths;
  lengths.SetGlobalBuffer((__gm__ int64_t *)x);
  for (uint64_t i = 0; i < lengths.GetSize(); i++) total += lengths.GetValue(i);
}
`,
	Good: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Sum(GM_ADDR x, uint32_t count) {
  GlobalTensor<int64_t> lengths;
  lengths.SetGlobalBuffer((__gm__ int64_t *)x, count);
  for (uint64_t i = 0; i < lengths.GetSize(); i++) total += lengths.GetValue(i);
}
`,
	Check: kernel.Check(checkGetSize),
}

func checkGetSize(pass kernel.Pass) {
	unsized := map[*kernel.Decl]*syntax.Node{}
	for _, call := range pass.CallsOf("GetSize") {
		tensor := pass.VariableOf(call.Receiver)
		if tensor == nil || !pass.TypeOfDecl(tensor).Is("GlobalTensor") {
			continue
		}
		binding, ok := unsized[tensor]
		if !ok {
			binding = unsizedBinding(pass, tensor)
			unsized[tensor] = binding
		}
		if name := tensor.Name.Text(); binding != nil {
			pass.At(call.Node, inspect.Issue{
				Key:     name,
				Message: message.New("GetSize() is not the length of %q, which is bound without a size on line %d", name, binding.Line),
				Help:    message.New("pass the element count as SetGlobalBuffer's second argument, or use the count from the tiling here"),
			})
		}
	}
}

// unsizedBinding returns a SetGlobalBuffer call on the tensor if nothing can give it a size, else nil.
func unsizedBinding(pass kernel.Pass, tensor *kernel.Decl) (binding *syntax.Node) {
	uses, ok := pass.Uses(tensor)
	if !ok || !pass.FileOf(tensor.Name).Whole() {
		pass.Unknown(tensor.Name, message.New("not every use of %q can be seen", tensor.Name.Text()))
		return nil
	}
	if tensor.Value != nil {
		return nil
	}
	for _, use := range uses {
		switch call := kernel.CallAround(use); {
		case use.Parent.Is("subscript_expression"):
		case call == nil:
			return nil // assigned, or bound to a reference
		case call.Receiver != use:
			if !strings.HasPrefix(call.Name, "DataCopy") || !pass.IsAPI(call) {
				return nil
			}
		case call.Name == "SetGlobalBuffer" && len(call.Args) == 1:
			binding = call.Node
		case call.Name == "SetGlobalBuffer" || call.Name == "SetShapeInfo" || call.Name == "SetSize":
			return nil
		}
	}
	return binding
}
