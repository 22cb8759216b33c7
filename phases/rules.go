package phases

import "github.com/ascend-opdev/opdev/checks"

// Rules lists the workflow family's rules.
func Rules() []*checks.Rule {
	return []*checks.Rule{
		codeBeforeDesign,
		codeBeforeCases,
		frameworkBeforeCode,
		phaseSkipped,
		phaseUnfinished,
		invalidSuppression,
		unusedSuppression,
	}
}

// The pieces of the rules' examples.
const (
	exampleSkeleton = `-- csrc/ops/relu/op_kernel/relu.cpp --
extern "C" __global__ __aicore__ void relu(GM_ADDR x, GM_ADDR y) {}
`
	exampleKernel = `-- csrc/ops/relu/op_kernel/relu.cpp --
__aicore__ inline void Compute() { AscendC::Relu(yLocal, xLocal, count); }
`
)
