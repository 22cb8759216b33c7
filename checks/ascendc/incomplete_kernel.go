package ascendc

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/checkpoint"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var incompleteKernel = &checks.Rule{
	ID:       "ascendc/incomplete-kernel",
	Severity: checks.Error,
	Phase:    "code",
	Summary:  "A vector kernel lacks its copy-in, compute or copy-out",
	Why: "A vector kernel copies from global memory into the Unified Buffer, computes there, and copies back. Without one of the three it returns " +
		"stale memory or its own input. A kernel that only moves data needs no `Compute`, one that reads nothing no `CopyIn`; " +
		"Cube and Catlass kernels are not judged.",
	Bad: `-- csrc/ops/scale/design.md --
-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Run(GlobalTensor<half> gm, LocalTensor<half> x) {
  DataCopy(x, gm, 256);
  Muls(x, x, factor, 256);
}
`,
	Good: `-- csrc/ops/scale/design.md --
-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Run(GlobalTensor<half> gm, LocalTensor<half> x) {
  DataCopy(x, gm, 256);
  Muls(x, x, factor, 256);
  DataCopy(gm, x, 256);
}
`,
	Check: whenCoded(checkStages),
}

func checkStages(pass *inspect.Pass, op *project.Operator) {
	files := op.KernelFiles()
	if op.Home != nil || len(files) == 0 || !hasOwnKernel(op) || !areReadable(op, files...) {
		return
	}
	// The shared headers are read only if the operator's own files lack a stage.
	if kernel.StagesOf(op.Project, files).Whole() || op.Workflow() == project.AscendC && !isVector(op) {
		return
	}
	shared := slices.DeleteFunc(slices.Clone(op.Dependencies()), func(name string) bool {
		return !op.Project.CodeMentions([]string{name}, "__aicore__", "CATLASS_DEVICE")
	})
	stages := kernel.StagesOf(op.Project, slices.Concat(files, shared))
	report := func(key string, what, help message.Message) {
		name := files[max(0, slices.IndexFunc(files, func(name string) bool { return !project.IsHeader(name) }))]
		pass.Report(inspect.Issue{Path: name, Key: key, Doubt: checkpoint.Convention(op), Message: message.New("the kernel of %q %s", op.Name, what), Help: help})
	}
	if op.Workflow() == project.Catlass {
		if !stages.Computes && !reaches(op, files, "Block", "Gemm", "Gemv", "Epilogue", "Conv") {
			report("compute", message.New("runs no Catlass kernel"), message.New("assemble BlockMmad and a scheduler into a kernel, and call it"))
		}
		return
	}
	if !stages.CopiesIn && stages.ExpectsInput {
		report("copy-in", message.New("never reads global memory"), message.New("copy each tile into a LocalTensor with DataCopyPad"))
	}
	if !stages.Computes && stages.ExpectsCompute {
		report("compute", message.New("computes nothing"), message.New("write the design's arithmetic in Compute; a kernel that only moves data needs no such function"))
	}
	if !stages.CopiesOut {
		report("copy-out", message.New("never writes global memory"), message.New("copy each result tile to the output's GlobalTensor with DataCopyPad"))
	}
}
