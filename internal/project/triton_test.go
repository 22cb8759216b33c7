package project_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func TestTritonOperatorsAreTheModulesThatLaunchForAscend(t *testing.T) {
	const kernel = "import triton\n@triton.jit\ndef fill(x): ...\n"
	const launch = "def run(x):\n    fill[(1,)](x)\n"
	p := ruletest.Project(t, ruletest.Archive(t, ""+
		"-- lib/cuda/fill.py --\n"+kernel+launch+
		"-- lib/neutral.py --\n"+kernel+launch+
		"-- lib/own.py --\nimport torch_npu\n"+kernel+launch+
		"-- lib/kernels.py --\nimport torch_npu\n"+kernel+
		"-- lib/borrower.py --\nfrom .kernels import fill\n"+launch+
		"-- lib/table.py --\nfrom .kernels import fill\ndef run(key):\n    HANDLERS[key](fill)\n"+
		"-- ops/designed/design.md --\n"+
		"-- ops/designed/designed.py --\n"+kernel+launch+
		"-- tests/test_own.py --\nimport torch_npu\n"+kernel+launch))
	var got []string
	for _, op := range p.Operators() {
		if p.IsTritonAscend(op.Module) {
			got = append(got, op.Module)
		}
	}
	if diff := cmp.Diff([]string{"lib/borrower.py", "lib/own.py", "ops/designed/designed.py"}, got); diff != "" {
		t.Error(diff)
	}
}
