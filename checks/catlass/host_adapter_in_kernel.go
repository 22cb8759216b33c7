package catlass

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var hostAdapterInKernel = &checks.Rule{
	ID:       "catlass/host-adapter-in-kernel",
	Severity: checks.Error,
	Summary:  "`DeviceGemm` is used in a device function",
	Why: "`DeviceGemm` is the host's adapter: it launches a kernel. The examples use it because they are whole programs. An operator's kernel is " +
		"launched already, and cannot launch another.",
	Bad: `-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
extern "C" __global__ __aicore__ void catlass_matmul(GM_ADDR a, GM_ADDR b, GM_ADDR c) {
  Gemm::Device::DeviceGemm<MatmulKernel> matmul;
  matmul(params);
}
`,
	Good: `-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
extern "C" __global__ __aicore__ void catlass_matmul(GM_ADDR a, GM_ADDR b, GM_ADDR c) {
  MatmulKernel matmul;
  matmul(params);
}
`,
	Check: kernel.Check(checkAdapters),
}

func checkAdapters(pass kernel.Pass) {
	adapters := []string{"DeviceGemm", "DeviceGemv", "DeviceConv"}
	if !slices.ContainsFunc(adapters, func(name string) bool { return len(pass.Named(name)) > 0 }) {
		return
	}
	reported := map[*syntax.Node]bool{}
	report := func(node *syntax.Node, adapter string) {
		function := node.Enclosing("function_definition")
		if kernel.OnDevice(node) && !function.Broken && !reported[function] {
			reported[function] = true
			pass.At(node, inspect.Issue{
				Key:     kernel.FunctionName(node),
				Message: message.New("%q is the host's launcher, and a device function cannot launch a kernel", adapter),
				Help:    message.New("build the kernel's Params and call the kernel type itself, as in MatmulKernel{}(params)"),
			})
		}
	}
	for _, adapter := range adapters {
		for _, node := range pass.Named(adapter) {
			report(node, adapter)
		}
	}
	// The alias may stand outside the function.
	for _, node := range pass.Nodes("declaration") {
		if declared := pass.Resolve(node.Field("type")); declared.Is(adapters...) {
			report(node, declared.Name)
		}
	}
}
