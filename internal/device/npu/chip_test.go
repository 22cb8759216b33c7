package npu

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
	"github.com/ascend-opdev/opdev/result"
)

const smallSwish = `
-- .gitignore --
/build/
/opdev-out/
-- csrc/register.cpp --
TORCH_LIBRARY_FRAGMENT(opdev_examples, m) { m.def("swish(Tensor x, float beta=1.0) -> Tensor"); }
-- csrc/ops/swish/op_kernel/swish.cpp --
extern "C" __global__ __aicore__ void swish(GM_ADDR x, GM_ADDR y) { DataCopy(y, x, 8); }
-- csrc/ops/swish/test/swish-test-cases.md --
~~~python
SUPPORTED_DTYPES = [torch.float16, torch.float32]
TEST_SHAPES = [("1D", "row", (n,)) for n in range(16, 31)]
BOUNDARY_VALUES = [("zero", 0.0)]

def CPU_REF(x, beta=1.0):
    return torch.nn.functional.silu(x.float()).to(x.dtype)
# more
~~~
`

const (
	// libraryBuild is the end of an entry of `builds`, which a test may continue.
	libraryBuild = "tests: [{operators: swish, command: 'true', script: true}]\nbuilds:\n- paths: csrc\n  library: build/lib/*.so\n"
	compileOnly  = libraryBuild + "  command: cmake --build build\n"
	untimed      = "skip: [performance]\n"
)

// swishThat commits a library whose one operator has the stand-in's behaviours.
func swishThat(t *testing.T, configuration string, behaviours ...string) *testrig.Repo {
	repo := testrig.NewRepo(t)
	repo.Unpack(smallSwish)
	repo.Write(".opdev.yml", configuration)
	for _, behaviour := range behaviours {
		fakenpu.Behave(repo, "swish", behaviour)
	}
	repo.Commit("Add swish")
	return repo
}

// failures returns the IDs of the cases that did not pass, and all that is said of them.
func failures(op result.Operator) (ids []string, said string) {
	for _, c := range op.Precision.Cases {
		if c.Status != result.Pass {
			ids = append(ids, c.ID)
			said += fmt.Sprintln(c.Reason, c.Diagnosis)
		}
	}
	return ids, said
}

func TestCasesAfterAFailedLaunchGetAWorkingDevice(t *testing.T) {
	for says, behaviours := range map[string][]string{
		"the operator failed: EE1001: The argument is invalid.Reason: blockDim is 0": {"bad-launch"},
		"drops every launch": {"bad-launch", "hide-errors"},
	} {
		t.Run(behaviours[len(behaviours)-1], func(t *testing.T) {
			t.Parallel()
			_, op := run(t, swishThat(t, compileOnly, behaviours...), fakenpu.New(t), 1)
			if ids, said := failures(op); !slices.Equal(ids, []string{"17-float16", "17-float32"}) || !strings.Contains(said, says) {
				t.Errorf("%q failed: %.600s", ids, said)
			}
		})
	}
}

func TestAnOutputMadeAfterCopiesIsPoisoned(t *testing.T) {
	for name, env := range map[string]string{"as it is": "", "with the cache switched off": "  env: {PYTORCH_NO_NPU_MEMORY_CACHING: '1'}\n"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := swishThat(t, untimed+compileOnly+env, "skip-zeros")
			// Each size takes other blocks: from the small pool, from the large one, and from segments of their own.
			repo.Replace("csrc/ops/swish/test/swish-test-cases.md", "# more", `GENERAL_SHAPES = [("1D", "zeros", (n,)) for n in (100, 200_000, 400_000, 3_000_000)]
def MAKE_INPUTS(shape, dtype):
    return (torch.randn(shape) * (shape[0] < 100)).to(dtype),`)
			_, op := run(t, repo, fakenpu.New(t), 1)
			ids, _ := failures(op)
			for _, c := range op.Precision.Cases {
				if allZero := c.Shape[0] >= 100; allZero && !slices.Contains(ids, c.ID) {
					t.Errorf("%s passes on memory that the kernel did not write", c.ID)
				}
			}
		})
	}
}

func TestWorkOnTheCPUIsNotTheChips(t *testing.T) {
	t.Run("the operator itself", func(t *testing.T) {
		t.Parallel()
		_, op := run(t, swishThat(t, untimed+compileOnly, "cpu-only"), fakenpu.New(t), 1)
		if _, said := failures(op); op.Precision.Passed != 0 || !strings.Contains(said, "opdev_examples::swish ran on the CPU") {
			t.Errorf("%d cases pass: %.600s", op.Precision.Passed, said)
		}
	})
	t.Run("a part of it, with the warning switched off", func(t *testing.T) {
		t.Parallel()
		_, op := run(t, swishThat(t, compileOnly+"  env: {TORCH_NPU_WARNING_DISABLE: '1'}\n", "cpu-helper"), fakenpu.New(t), 1)
		expect(t, op.Precision.Stage, result.Pass, "")
		expect(t, op.Performance.Stage, result.Fail, "aten::special_expit on the CPU")
	})
}

func TestDeviceZeroIsTheLeasedOneInEveryStage(t *testing.T) {
	t.Parallel()
	runner := fakenpu.New(t)
	runner.Env = append(runner.Env, "ASCEND_RT_VISIBLE_DEVICES=1")
	run(t, swishThat(t, compileOnly, "device-0"), runner, 0)
	if used := slices.Compact(runner.Calls("device")); !slices.Equal(used, []string{"1"}) {
		t.Errorf("a job that leased device 1 used %q", used)
	}
}

func TestALibraryFromElsewhereIsNotTheBuilds(t *testing.T) {
	const loader = "-- python/lib/__init__.py --\nimport os, torch\ntorch.ops.load_library(os.environ['HOME'] + '/installed.so')\n"
	for says, command := range map[string]string{
		"made no shared library": "true",
		"has loaded none":        "cmake --build build && cp build/lib/*.so python/lib/",
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			runner := fakenpu.New(t)
			runner.Write("installed.so", "from torch_npu import examples\nexamples.register({})")
			repo := swishThat(t, "builds: [{paths: csrc, command: '"+command+"', python_path: python, imports: [lib]}]", "wrong")
			repo.Unpack(loader)
			if res, _ := run(t, repo, runner, 3); !strings.Contains(fmt.Sprint(res.Reasons), says) {
				t.Errorf("%q", res.Reasons)
			}
		})
	}
}
