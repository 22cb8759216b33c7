package ascendc

import (
	"path"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/checkpoint"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/launch"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var skeletonLeft = &checks.Rule{
	ID:       "ascendc/skeleton-left",
	Severity: checks.Error,
	Phase:    "code",
	Summary:  "Part of an operator is still a skeleton",
	Why: "A `" + checkpoint.Mark + "` mark, a kernel that no host launches, or a launch without a kernel means that the code is unfinished. " +
		"It may well build, and then returns whatever its output's memory held.",
	Bad: `-- csrc/ops/scale/op_host/scale.cpp --
at::Tensor scale(const at::Tensor &x) { return at::empty_like(x); }
-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Compute() { Muls(y, x, factor, count); }  // TODO(opdev): the tail tile
`,
	Good: `-- csrc/ops/scale/op_host/scale.cpp --
void scale(at::Tensor &x) { EXEC_KERNEL_CMD(scale, blockDim, x); }
-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Compute() { Muls(y, x, factor, count); }
`,
	Check: whenCoded(checkSkeleton),
}

func checkSkeleton(pass *inspect.Pass, op *project.Operator) {
	if op.Home != nil {
		return
	}
	checkpoint.ReportMarks(pass, op.Sources())
	if !isForTorch(op) || !hasOwnKernel(op) || !areReadable(op, op.HostFiles()...) {
		return
	}
	switch hasKernel := len(op.KernelFiles()) > 0; {
	case hasKernel && !launches(op) && !launchedElsewhere(op):
		pass.Report(inspect.Issue{
			Path: anchor(op), Key: "host", Doubt: checkpoint.Convention(op),
			Message: message.New("no host code launches the kernel of %q", op.Name),
			Help:    message.New("compute the tiling in %s and launch with EXEC_KERNEL_CMD", path.Join(op.Dir, "op_host", op.Name+".cpp")),
		})
	case !hasKernel && op.Project.CodeMentions(op.HostFiles(), launch.KernelCommand) && !reaches(op, op.Sources(), cpp.EntryMarks...):
		pass.Report(inspect.Issue{
			Path: anchor(op), Key: "kernel", Doubt: max(checkpoint.Convention(op), inspect.AtMostWarning),
			Message: message.New("the host of %q launches a kernel, and the operator has none", op.Name),
			Help:    message.New("write %s", path.Join(op.Dir, "op_kernel", op.Name+".cpp")),
		})
	}
}

// launchedElsewhere reports whether a registration file starts the operator's kernel itself.
func launchedElsewhere(op *project.Operator) bool {
	return len(op.HostFiles()) == 0 && len(op.Schemas()) > 0
}
