package ascendc

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/checkpoint"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var (
	coreQueries = []string{"GetCoreNum", "aclrtGetDeviceInfo", "aclGetDeviceCapability", "aclrtGetResInCurrentThread", "aclrtGetDeviceResLimit", "rtGetAiCoreCount"}
	ubQueries   = []string{"GetCoreMemSize", "GetLocalMemSize", "GetUbSize"}
)

var noPlatformQuery = &checks.Rule{
	ID:       "ascendc/no-platform-query",
	Severity: checks.Error,
	Phase:    "code",
	Summary:  "The host does not ask the platform for its cores or its UB size",
	Why: "Chips of one family have 40 or 48 vector cores, and the Unified Buffer differs between families. " +
		"Tiling from fixed numbers leaves cores idle on one chip and overflows on another. Cube kernels need no UB size. " +
		"For an operator without a design this is a note.",
	Bad: `-- csrc/ops/scale/design.md --
-- csrc/ops/scale/op_host/scale.cpp --
void scale(at::Tensor &x) { EXEC_KERNEL_CMD(scale, blockDim, x); }
-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Init() { pipe.InitBuffer(queue, 2, tileBytes); }
`,
	Good: `-- csrc/ops/scale/design.md --
-- csrc/ops/scale/op_host/scale.cpp --
void scale(at::Tensor &x) {
  auto platform = platform_ascendc::PlatformAscendCManager::GetInstance();
  platform->GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubSize);
  EXEC_KERNEL_CMD(scale, platform->GetCoreNumAiv(), x, ubSize);
}
-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Init() { pipe.InitBuffer(queue, 2, tileBytes); }
`,
	Check: whenCoded(checkPlatformQuery),
}

func checkPlatformQuery(pass *inspect.Pass, op *project.Operator) {
	if op.Home != nil || len(op.HostFiles()) == 0 || len(op.KernelFiles()) == 0 || op.Kind() != project.KindOpDef && (!hasOwnKernel(op) || !launches(op)) {
		return
	}
	if !areReadable(op, op.HostFiles()...) {
		return
	}
	report := func(key string, what message.Message, call string) {
		pass.Report(inspect.Issue{
			Path: anchor(op), Key: key, Doubt: checkpoint.Convention(op),
			Message: message.New("the host of %q never asks the platform for %s", op.Name, what),
			Help:    message.New("derive the tiling from platform_ascendc::PlatformAscendCManager::GetInstance()->%s", call),
		})
	}
	if !reaches(op, op.Sources(), coreQueries...) {
		if isVector(op) {
			report("cores", message.New("the number of cores"), "GetCoreNumAiv()")
		} else {
			report("cores", message.New("the number of cores"), "GetCoreNumAic()")
		}
	}
	if !reaches(op, op.Sources(), ubQueries...) && op.Project.CodeMentions(op.KernelFiles(), "InitBuffer") && isVector(op) {
		report("ub", message.New("the size of the Unified Buffer"), "GetCoreMemSize(CoreMemType::UB, size)")
	}
}
