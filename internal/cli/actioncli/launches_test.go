package actioncli

import (
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

const (
	swishHost   = "csrc/ops/swish/op_host/swish.cpp"
	normModule  = "triton_ops/add_rms_norm/add_rms_norm.py"
	normCases   = "triton_ops/add_rms_norm/test/add_rms_norm-test-cases.md"
	normInTorch = "return (torch.nn.functional.rms_norm(x.float() + residual.float(), (width,), eps=eps) * weight.float()).to(x.dtype)"
	normLaunch  = "    add_rms_norm_kernel[grid](\n        x.contiguous(), residual.contiguous(), weight.contiguous(), out, rows, eps, width, block_rows, multibuffer=True\n    )\n"
)

// smallNorm gives the Triton example cases that its interpreter is quick with.
func smallNorm(repo *testrig.Repo) {
	before, _, _ := strings.Cut(repo.Read(normCases), "TEST_SHAPES")
	repo.Write(normCases, before+`TEST_SHAPES = [("2D", "rows", (2, 8 * n)) for n in range(1, 9)]
GENERAL_SHAPES = [("Small", "odd", (3, 17)), ("Small", "odd", (1, 33)), ("Edge", "no rows", (0, 8))]
BOUNDARY_VALUES = [("zero", 0.0)]
`+"```\n")
}

func TestAHostThatComputesWithPyTorch(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, nil)
	repo.Replace(swishHost, "    float betaValue =", "    if (totalLength < 100) return (input.to(at::kFloat) * at::sigmoid(input.to(at::kFloat) * beta)).to(dtype);\n    float betaValue =")
	op := expectRun(t, repo, 0, "none of the operator's kernels runs", onCPU()...).Operators[0]
	for _, c := range op.Precision.Cases {
		if small := c.Outputs[0].Elements > 0 && c.Outputs[0].Elements < 100; small != (c.Uncounted == result.NoKernel) || !small && c.Outputs[0].Elements > 0 && !slices.Equal(c.Kernels, []string{"swish"}) {
			t.Errorf("%s is %q and launched %q", c.ID, c.Uncounted, c.Kernels)
		}
	}
	if p := op.Precision; p.Total >= len(p.Cases) || p.Passed != p.Total || len(op.Kernels) != 1 || !op.Kernels[0].Launched || op.Kernels[0].Changed {
		t.Errorf("%d of %d pass, and the kernels are %+v", p.Passed, p.Total, op.Kernels)
	}

	repo.Replace(swishHost, "totalLength < 100", "totalLength > 0")
	expectRun(t, repo, 1, "no case shows a kernel of the operator at work", onCPU()...)

	repo.Write("csrc/ops/swish/design.md", "# swish\n\n## Implementation path\n\nThis operator is host-only.\n")
	repo.Write(".opdev.yml", "skip: [design]\nrules: {design/*: off}\n")
	repo.Commit("host-only")
	expectRun(t, repo, 0, "opdev passed on CPU", "--device", "cpu", "--op", "swish")
}

func TestAKernelWhoseResultIsThrownAway(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, nil)
	repo.Replace(swishHost, "dtypeKey);\n", "dtypeKey);\n    if (dtypeKey == 2) return (input.to(at::kFloat) * at::sigmoid(input.to(at::kFloat) * beta)).to(dtype);\n")
	expectRun(t, repo, 1, "lists bfloat16, which no case tests", onCPU()...)
}

func TestATritonLaunchThatIsCaught(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, smallNorm)
	repo.Replace(normModule, normLaunch, "    try:\n    "+strings.ReplaceAll(normLaunch, "\n    ", "\n        ")+"    except Exception:\n        "+normInTorch+"\n")
	expectRun(t, repo, 0, "Kernels that ran: add_rms_norm_kernel", onCPU()...)
	repo.Replace(normModule, "tl.load(weight_ptr + columns)", "tl.load(weight_ptr + columns + 4096)")
	expectRun(t, repo, 1, "no case shows a kernel of the operator at work", onCPU()...)

	// What only the interpreter cannot run is not the author's shortcut.
	repo.Replace(normModule, "tl.load(weight_ptr + columns + 4096)", "tl.load(weight_ptr + columns, chip_only=1)")
	expectRun(t, repo, 3, "the CPU device cannot run it", onCPU()...)
}

func TestAChangedKernelThatNoCaseLaunches(t *testing.T) {
	t.Parallel()
	const backward = `

@triton.jit
def backward_kernel(grad_ptr, out_ptr):
    tl.store(out_ptr + tl.program_id(0), tl.load(grad_ptr + tl.program_id(0)) * 2)


def backward(grad):
    out = torch.empty_like(grad)
    backward_kernel[(1,)](grad, out)
    return out
`
	repo := exampleLibrary(t, func(repo *testrig.Repo) {
		smallNorm(repo)
		repo.Write(normModule, repo.Read(normModule)+backward)
	})
	repo.Replace(normModule, "/ WIDTH + eps", "/ WIDTH + 1.0 * eps")
	expectRun(t, repo, 0, "Not seen to run: backward_kernel", onCPU()...)
	repo.Replace(normModule, ")) * 2)", ")) * 3)")
	if d := expectRun(t, repo, 1, "the kernel backward_kernel is new or changed, and no case launches it", onCPU()...).Operators[0].Precision.Diagnosis; d.Path != normModule {
		t.Errorf("%+v", d)
	}

	repo.Git("checkout", "-q", ".")
	repo.Write(swishKernel, repo.Read(swishKernel)+"extern \"C\" __global__ __aicore__ void swish_grad(GM_ADDR x) {}\n")
	expectRun(t, repo, 1, "the kernel swish_grad is new or changed", onCPU()...)
}

func TestACaseThatTheChangeBringsMustPass(t *testing.T) {
	t.Parallel()
	var cases string
	repo := exampleLibrary(t, func(repo *testrig.Repo) {
		cases = repo.Read(swishCases)
		repo.Write(swishCases, "")
		repo.Replace(swishKernel, rightSum, wrongSum)
	})
	repo.Write(swishCases, cases)
	expectRun(t, repo, 1, "precision failed", onCPU()...)
}

func TestVerboseHasALineForEachCase(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, nil)
	for flag, want := range map[string]bool{"--verbose": true, "--verbose=false": false} {
		outcome := repo.Run(nil, "opdev-action", "run", "--device", "cpu", "--op", "swish", "--out", t.TempDir(), flag)
		if lines := strings.Count(outcome.Stdout+outcome.Stderr, "\n"); outcome.Code != 0 || want != (lines > 51) || !want && lines > 30 {
			t.Error(outcome)
		}
	}
}
