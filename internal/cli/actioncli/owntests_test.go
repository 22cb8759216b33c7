package actioncli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

const (
	swishTests = "tests/test_swish.py"
	vendorForm = `import numpy as np
import opdev_examples
import torch
import torch_npu
from torch_npu.testing.common_utils import create_common_tensor
from torch_npu.testing.testcase import TestCase, run_tests


class TestSwish(TestCase):
    def test_values(self):
        on_cpu, on_npu = create_common_tensor([np.float32, 2, [9, 70]], -3, 3)
        self.assertEqual(on_npu.device.type, "npu")
        self.assertRtolEqual(torch.nn.functional.silu(on_cpu).numpy(), torch.ops.opdev_examples.swish(on_npu).cpu().numpy())

    def test_moving_copies(self):
        x = torch.ones(4)
        there = x.npu()
        there.npu().add_(1)
        there.cpu().add_(1)
        self.assertEqual([x, there], [torch.ones(4), torch.full([4], 2.0)])

    def test_vendors_operator(self):
        torch_npu.npu_swiglu(torch.ones(2, 2).npu())

    def test_serving(self):
        import a_serving_framework

        self.assertEqual(a_serving_framework.WIDTH, 8)
`
)

// testedLibrary has only a pytest file for swish.
func testedLibrary(t *testing.T, tests string, edit func(*testrig.Repo)) *testrig.Repo {
	t.Parallel()
	return exampleLibrary(t, func(repo *testrig.Repo) {
		if err := os.RemoveAll(filepath.Join(repo.Dir, filepath.Dir(swishKernel), "../test")); err != nil {
			t.Fatal(err)
		}
		repo.Write(swishTests, tests)
		if edit != nil {
			edit(repo)
		}
	})
}

func TestTheOperatorsOwnTestsRunOnTheCPU(t *testing.T) {
	repo := testedLibrary(t, vendorForm, nil)
	touchKernel(repo)
	op := expectRun(t, repo, 0, "", onCPU()...).Operators[0]
	if op.Tests.Status != result.Pass || op.Tests.Reason != "2 of 4 tests pass on the CPU" || op.Precision.Status != result.Unverified {
		t.Errorf("the tests end as %+v, and precision is %s", op.Tests, op.Precision.Status)
	}
	expectWarning(t, op.Tests, "TestSwish::test_vendors_operator: torch_npu.npu_swiglu is not emulated")
	expectWarning(t, op.Tests, "TestSwish::test_serving: this Python has no module a_serving_framework")

	repo.Write(".opdev.yml", "shims: tools/shims")
	repo.Write("tools/shims/a_serving_framework.py", "WIDTH = 8\n")
	repo.Replace(swishKernel, rightSum, wrongSum)
	expectRun(t, repo, 1, "1 of 4 tests failed; tests/test_swish.py::TestSwish::test_values", onCPU("--op", "swish")...)
}

func TestATestThatFailsAtTheBaseTooDoesNotBlock(t *testing.T) {
	repo := testedLibrary(t, vendorForm, func(repo *testrig.Repo) { repo.Replace(swishKernel, rightSum, wrongSum) })
	touchKernel(repo)
	expectWarning(t, expectRun(t, repo, 0, "", onCPU()...).Operators[0].Tests, "at the base too")
}

func TestAFaultBlocksThoughTheTestCatchesIt(t *testing.T) {
	repo := testedLibrary(t, `import opdev_examples
import torch


def test_anything():
    try:
        torch.ops.opdev_examples.swish(torch.ones(64).npu())
    except RuntimeError:
        pass
`, nil)
	repo.Replace(swishKernel, rightSum, "Adds(tmp, tmp, 1.0f, count + 1000000)")
	expectRun(t, repo, 1, "test_anything", onCPU()...)
}

func TestTestsThatLaunchNothingVerifyNothing(t *testing.T) {
	repo := testedLibrary(t, "def test_nothing():\n    assert 1\n", nil)
	touchKernel(repo)
	if tests := expectRun(t, repo, 0, "", onCPU()...).Operators[0].Tests; tests.Status != result.Unverified {
		t.Errorf("they end as %+v", tests)
	}
}

func TestATritonOperatorsOwnTests(t *testing.T) {
	t.Parallel()
	const module = "triton_ops/add_rms_norm/add_rms_norm.py"
	repo := exampleLibrary(t, func(repo *testrig.Repo) { repo.Write(".opdev.yml", "skip: [precision, performance]") })
	if tests := expectRun(t, repo, 0, "", "--device", "cpu", "--op", "add_rms_norm").Operators[0].Tests; tests.Reason != "5 of 5 tests pass on the CPU" {
		t.Errorf("they end as %+v", tests)
	}
	repo.Replace(module, "+ eps", "+ 1.0")
	expectRun(t, repo, 1, "3 of 5 tests failed", onCPU()...)
}

func TestAnOperatorThatIsSplitOffKeepsItsOldFailures(t *testing.T) {
	const shared, own = "csrc/ops/all", "csrc/ops/swish"
	repo := testedLibrary(t, vendorForm, func(repo *testrig.Repo) {
		repo.Replace(swishKernel, rightSum, wrongSum)
		repo.Git("add", "-A")
		repo.Git("rm", "-qf", own+"/*.md")
		repo.Git("mv", own, shared)
		repo.Write(shared+"/op_host/other.cpp", "#error only the vendor's compiler takes this\n")
	})
	repo.Git("mv", shared, own)
	repo.Git("rm", "-qf", own+"/op_host/other.cpp")
	expectRun(t, repo, 0, "this is taken to be old", onCPU()...)
	touchKernel(repo)
	repo.Replace(swishKernel, wrongSum, "Adds(tmp, tmp, 3.0f, count)")
	expectRun(t, repo, 1, "tests failed", onCPU()...)
}
