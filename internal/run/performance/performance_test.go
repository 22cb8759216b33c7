package performance

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/cann"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
	"github.com/ascend-opdev/opdev/result"
)

const swish = `
-- csrc/register.cpp --
TORCH_LIBRARY_FRAGMENT(opdev_examples, m) { m.def("swish(Tensor x, float beta=1.0) -> Tensor"); }
-- csrc/ops/swish/op_kernel/swish.cpp --
extern "C" __global__ __aicore__ void swish(GM_ADDR x) {}
-- csrc/ops/swish/test/swish-test-cases.md --
~~~python
SUPPORTED_DTYPES = [torch.float16, torch.float32]
TEST_SHAPES = [("1D", "a", (64,)), ("1D", "b", (500,))]

def CPU_REF(x, beta=1.0):
    return (x.float() * torch.sigmoid(beta * x.float())).to(x.dtype)

def NPU_BASELINE(x, beta=1.0):
    return torch.nn.functional.silu(x)
MORE
~~~
`

// scenario is one way for the swish of the stand-in runner to be profiled, on two cases.
type scenario struct {
	behaviour, policy string
	// document is added to the test-case document, and files to the repository.
	document, files string
	fault           fakenpu.Fault
	// lasting makes the fault happen in every session, not only in the first.
	lasting bool
	status  result.Status
	// says is part of the reason, the cause or a warning.
	says  []string
	check func(*testing.T, outcome.Performance)
}

var scenarios = map[string]scenario{
	"a native operator does the work": {behaviour: "native", status: result.Fail, says: []string{"ran no kernel of the operator (swish); they launched Swish"}},
	"results are remembered":          {behaviour: "memo", status: result.Fail, says: []string{"10 of the 10 timed calls", "they launched nothing"}},
	"timed calls give stale results":  {behaviour: "stale", status: result.Fail, says: []string{"call 12 of 500-float16 gave a wrong result"}},
	"it exits with 0":                 {behaviour: "exit", status: result.Fail, says: []string{"500-float16 failed under the profiler: the process ended before its last call"}},
	"it faults on the core":           {behaviour: "fault", status: result.Fail, says: []string{"exceeds its buffer in UB"}},
	"it hangs":                        {behaviour: "hang", policy: "precision: {case_timeout: 4s}", status: result.Fail, says: []string{"a call did not finish in 4s"}},
	"msprof hangs":                    {fault: fakenpu.ProfilerHangs, policy: "performance: {timeout: 300ms}", status: result.Error, says: []string{"msprof did not finish: time limit"}},
	"the export fails":                {fault: fakenpu.NoExport, status: result.Error, says: []string{"left no readable capture", "runner"}},
	"times are zero":                  {fault: fakenpu.ZeroTimes, status: result.Error, says: []string{"a duration of zero"}},
	"the capture has only its header": {fault: fakenpu.NoRows, lasting: true, status: result.Error, says: []string{"no kernel at all", "runner"}},
	"the capture ends within a row":   {fault: fakenpu.CutRow, status: result.Error, says: []string{"cut off", "runner"}},
	// Half of the rows of calls with two like kernels look like whole calls with one.
	"half of each capture is lost": {behaviour: "twice", fault: fakenpu.HalfOfTheRows, lasting: true, document: "NPU_BASELINE = None", status: result.Error, says: []string{"cannot be assigned to its calls"}},
	"every kernel of a call counts": {
		behaviour: "helper", policy: "performance: {min_speedup: 0.5}\nlanguage: zh",
		files: "-- csrc/ops/swish/test/swish_cases.jsonl --\n\ufeff" + `{"shape": [3, 5], "dtype": "fp32", "beta": 2.0}` + "\r\n\r\n" +
			`{"shape": [9], "dtype": "fp32", "eps": 1}` + "\n" + `{"inputs": [{"shape": [7], "dtype": "float16"}, {"shape": [1]}]}` + "\n",
		document: "def MAKE_INPUTS(shape, dtype, beta=1.0):\n    return torch.randn(shape).to(dtype), beta",
		status:   result.Fail, says: []string{"speed-up over the baseline is 0.33", "take most of the time", "jsonl:3 is not timed", "jsonl:4 is not timed: the test-case document makes inputs of other shapes"},
		check: func(t *testing.T, p outcome.Performance) {
			first := p.Cases[0]
			if len(p.Cases) != 2 || first.ID != "3x5-float32-beta=2.0" || first.Kernels != 3 || math.Abs(first.OperatorUS-25) > 0.5 || !strings.Contains(p.Conclusions[0].In("zh"), "加速比") {
				t.Errorf("%+v", p)
			}
			if want := 2 * 15 * 4 / first.OperatorUS / 1e3; math.Abs(first.BandwidthGBs/want-1) > 1e-4 || first.Pipes["mte2"] == 0 {
				t.Errorf("%+v, want %g GB/s", first, want)
			}
		},
	},
	"torch_npu.profiler and an unlikely speed-up": {
		behaviour: "cost=0.05", policy: "performance: {profiler: torch_npu.profiler}",
		document: "def NPU_BASELINE(x):\n    return torch.relu(x.cpu() if x.dtype == torch.float32 else x)",
		status:   result.Pass, says: []string{"over 10x is rare", "the baseline has no time on 500-float32: it moves tensors to the CPU"},
		check: func(t *testing.T, p outcome.Performance) {
			if p.Warmup != 5 || p.Active != 5 || p.Sessions != 1 || math.Abs(p.Speedup-20) > 0.5 || p.Cases[1].BaselineUS != 0 {
				t.Errorf("%+v", p)
			}
		},
	},
	"a lost row ends the sharing": {
		fault: fakenpu.LostRow, document: "NPU_BASELINE = None", status: result.Pass, says: []string{"in a shared one the capture has 79 of the kernels"},
	},
	"markers go by another name": {
		fault: fakenpu.UnknownMarkers, lasting: true, document: "NPU_BASELINE = None", status: result.Pass, says: []string{"each case had a session of its own"},
		check: func(t *testing.T, p outcome.Performance) {
			if p.Sessions != 3 || math.Abs(p.Cases[1].OperatorUS-8.35) > 0.1 || p.Speedup != 0 {
				t.Errorf("%+v", p)
			}
		},
	},
	"a baseline that torch_npu runs on the CPU has no time": {
		document: "def NPU_BASELINE(x):\n    return x * torch.special.expit(x)",
		status:   result.Pass, says: []string{"no time on 500-float16, 500-float32: torch_npu runs aten::special_expit on the CPU"},
	},
	"the baseline's warning does not hide the operator's": {
		behaviour: "cpu-helper", document: "def NPU_BASELINE(x):\n    return x * torch.special.expit(x)",
		status: result.Fail, says: []string{"aten::special_expit on the CPU"},
	},
	"work on the CPU while it loads": {
		document: "NPU_BASELINE = None\nTABLE = torch.special.expit(torch.ones(4))\ndef NPU_CALL(x):\n    return TABLE is not None and torch.ops.opdev_examples.swish(x)",
		status:   result.Pass, says: []string{"while the operator was loaded"},
	},
	"a baseline's failed launch does not end the sharing": {
		document: "def NPU_BASELINE(x):\n    import sys\n    sys.modules['torch_npu'].queue.fail('aclnnSilu')\n    return x",
		status:   result.Pass, says: []string{"no time on 500-float16, 500-float32: EE1001"},
		check: func(t *testing.T, p outcome.Performance) {
			if p.Sessions != 3 || len(p.Warnings) != 1 {
				t.Errorf("%+v", p)
			}
		},
	},
	"a baseline that crashes is left out": {
		document: "import os\ndef NPU_BASELINE(x):\n    return os._exit(1) if x.dtype == torch.float16 else torch.ops.opdev_examples.swish(x)",
		status:   result.Pass, says: []string{"no time on 500-float16: the process ended", "no time on 500-float32: it launches the operator's own kernel"},
	},
}

func TestScenarios(t *testing.T) {
	ctx, runner := context.Background(), fakenpu.New(t)
	toolkit, err := cann.Activate(ctx, runner.Env)
	if err != nil {
		t.Fatal(err)
	}
	runtime := worker.Runtime{Device: "npu", Python: os.Getenv("OPDEV_PYTHON"), Env: toolkit.Env, Dir: t.TempDir()}
	host, err := worker.StartHost(ctx, t.TempDir(), runtime)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(host.Close)
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Faults are this runner's own, while Python stays the shared host's.
			own, runtime := fakenpu.New(t), runtime
			own.Inject(cmp.Or(s.fault, "none"), map[bool]int{false: 1, true: 100}[s.lasting])
			own.Write("lib.so", fmt.Sprintf("from torch_npu import examples\nexamples.register({'swish': [%q]})", s.behaviour))
			runtime.Env, runtime.Libraries = append(environ.Without(runtime.Env, "FAKENPU"), "FAKENPU="+own.Dir), []string{filepath.Join(own.Dir, "lib.so")}

			p := projectOf(t, strings.Replace(swish, "MORE", s.document, 1)+s.files)
			policy, err := config.Parse([]byte(s.policy), nil)
			if err != nil {
				t.Fatal(err)
			}
			p.Config = policy
			op := &project.Operator{Project: p, Name: "swish", Dir: "csrc/ops/swish"}
			head := device.Built{Target: device.Target{Operator: op, Dir: runtime.Dir}, Runtime: runtime, Host: host}
			bench := device.Bench{Options: device.Options{OutDir: t.TempDir(), WorkDir: t.TempDir(), Progress: t.Logf}}
			got := newRun(bench, head, 7).profile(ctx, head, nil, 2)

			said := fmt.Sprint(got.Reason, got.Warnings, got.Diagnosis)
			for _, want := range s.says {
				if got.Status != s.status || !strings.Contains(said, want) {
					t.Fatalf("got %s: %s\nwant %s: %s", got.Status, said, s.status, want)
				}
			}
			if s.check != nil {
				s.check(t, got)
			}
		})
	}
}
