package npu

import (
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
	"github.com/ascend-opdev/opdev/result"
)

func TestAChangedKernelIsLookedForInEveryCase(t *testing.T) {
	t.Parallel()
	const kernel = "csrc/ops/swish/op_kernel/swish.cpp"
	withKernelFor := func(small string, code int) result.Operator {
		repo := examples(t, quick)
		repo.Write(kernel, repo.Read(kernel)+"// fakenpu: small="+small+"\nextern \"C\" __global__ __aicore__ void swish_small(GM_ADDR x) {}\n")
		_, op := run(t, repo, fakenpu.New(t), code)
		return op
	}

	op := withKernelFor("swish_small", 0)
	launchedIt := func(c result.Case) bool { return slices.Equal(c.Kernels, []string{"swish_small"}) }
	if !slices.ContainsFunc(op.Precision.Cases, launchedIt) || len(op.Kernels) != 2 || !op.Kernels[1].Launched || op.Performance.Sessions != 2 {
		t.Errorf("after %d sessions the kernels are %+v", op.Performance.Sessions, op.Kernels)
	}

	p := withKernelFor("native", 1).Precision
	if !strings.Contains(p.Reason, "swish_small is new or changed") || p.Total >= len(p.Cases) || p.Passed != p.Total {
		t.Errorf("%d of %d pass: %s", p.Passed, p.Total, p.Reason)
	}
}

func TestASharedFileDoesNotTakeAnOperatorToAnotherChip(t *testing.T) {
	t.Parallel()
	repo := examples(t, quick)
	repo.Unpack(opDef("a", `"ascend950"`) + "-- csrc/ops/a/op_kernel/a.cpp --\n#include \"../../../utils/sizes.h\"\nvoid f() { DataCopy(x, y, N); }\n-- csrc/utils/sizes.h --\n")
	repo.Commit("Add an operator for the 950")
	repo.Write("csrc/utils/sizes.h", "constexpr int N = 8;\n")
	out := repo.Run(fakenpu.New(t).Env, "opdev-action", "run", "--base", "HEAD")
	if out.Code != 0 || !strings.Contains(out.Stdout, "its OpDef does not declare") {
		t.Error(out)
	}
}
