package design

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var hostOnlyWithKernel = &checks.Rule{
	ID:       "design/host-only-with-kernel",
	Severity: checks.Warning,
	Summary:  "The design says host-only, and the operator launches a kernel",
	Why:      "A host-only operator needs no tiling and no UB table, and a run does not ask whether its kernels ran. So that word switches off the checks of a kernel.",
	Bad:      exampleLaunch + "Operator type: host-only\n",
	Good:     exampleLaunch + "Operator type: vector\n",
	Check:    inspect.ForDesigns(checkHostOnly),
}

const exampleLaunch = `-- csrc/ops/scale/op_host/scale.cpp --
void scale(at::Tensor &x) { EXEC_KERNEL_CMD(scale, blockDim, x); }
-- csrc/ops/scale/design.md --
`

func checkHostOnly(pass *inspect.Pass) {
	op := pass.Operator
	if doc := op.Design(); !doc.HostOnly || op.Home != nil || len(op.Schemas()) > 1 {
		return
	}
	hosts := op.HostFiles()
	if i := slices.IndexFunc(hosts, op.Project.HasLaunch); i >= 0 {
		pass.Report(inspect.Issue{
			Path:    op.DesignPath(),
			Message: message.New("the design says that %q is host-only, but %s launches a kernel", op.Name, hosts[i]),
			Help:    message.New("take that statement out of the design, and give the kernel's tiling and UB table"),
		})
	}
}
