package npu

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
	"github.com/ascend-opdev/opdev/result"
)

// quick builds the examples in place, and spares the processes of their own tests.
const quick = `
builds:
- paths: csrc
  command: cmake --build build && cp build/lib/*.so python/opdev_examples/
  python_path: python
  imports: [opdev_examples]
tests: [{operators: "*", command: "true", script: true}]
skip: [readme]
`

func examples(t *testing.T, configuration string) *testrig.Repo {
	repo := testrig.NewRepo(t)
	repo.CopyExamples()
	repo.Write(".opdev.yml", configuration)
	repo.Commit("Add the examples")
	return repo
}

// run takes swish through opdev-action, which must exit with the code.
func run(t *testing.T, repo *testrig.Repo, runner *fakenpu.Runner, code int, args ...string) (result.Result, result.Operator) {
	t.Helper()
	return runNamed(t, repo, runner, "swish", code, args...)
}

func runNamed(t *testing.T, repo *testrig.Repo, runner *fakenpu.Runner, name string, code int, args ...string) (result.Result, result.Operator) {
	t.Helper()
	out := repo.Run(runner.Env, "opdev-action", append([]string{"run", "--device", "npu", "--op", name, "--retry-pause", "0"}, args...)...)
	var res result.Result
	if out.Code != code || json.Unmarshal([]byte(repo.Read("opdev-out/result.json")), &res) != nil || len(res.Operators) != 1 {
		t.Fatalf("want exit %d, got %s", code, out)
	}
	return res, res.Operators[0]
}

func TestTheExamplesPassThoughTheRunnerStumbles(t *testing.T) {
	t.Parallel()
	runner, repo := fakenpu.New(t), examples(t, "")
	runner.Inject(fakenpu.DeviceBusy, 1)
	res, op := run(t, repo, runner, 0)
	for _, stage := range op.Stages() {
		expect(t, *stage.Stage, result.Pass, "")
	}
	p := op.Performance
	if res.Environment.Chip != fakenpu.SoC || res.Environment.CANN != fakenpu.CANN || op.Precision.Passed < 30 ||
		p.Profiler != "msprof" || p.Warmup != 10 || p.Active != 10 || len(p.Cases) < 8 || len(p.Conclusions) < 3 {
		t.Errorf("%+v\n%+v", res.Environment, p)
	}
	for _, dtype := range []string{"float16", "bfloat16", "float32"} {
		if !slices.ContainsFunc(p.Cases, func(c result.Timing) bool { return c.DType == dtype && c.Speedup > 0 && c.BandwidthShare > 0 }) {
			t.Errorf("%s was not timed", dtype)
		}
	}
	if !strings.Contains(repo.Read("opdev-out/logs/tests-swish.log"), "EL0005") || !strings.Contains(repo.Read("opdev-out/logs/tests-swish-2.log"), "passed") {
		t.Error("the tests were not tried again on the busy device")
	}
	if builds, sessions := runner.Calls("cmake"), runner.Calls("msprof"); len(builds) != 1 || !strings.Contains(builds[0], "=Ascend910B3") || len(sessions) != 1 {
		t.Errorf("builds %q, sessions %q", builds, sessions)
	}
	if kept := repo.Run(nil, "opdev-action", "profile", "opdev-out/captures"); !strings.Contains(kept.Stdout, "swish") {
		t.Errorf("the capture was not kept: %s", kept)
	}
	if exec.Command(testrig.Python(t), "-m", "pip", "show", "opdev_examples").Run() == nil {
		t.Error("the wheel was installed")
	}
}

func TestARegressionFails(t *testing.T) {
	t.Parallel()
	runner, repo := fakenpu.New(t), examples(t, quick+"performance: {forbid_regression: true}")
	fakenpu.Behave(repo, "swish", "cost=1.1")
	repo.Commit("Slow down")
	_, op := run(t, repo, runner, 1, "--base", "HEAD^")
	p := op.Performance
	if expect(t, p.Stage, result.Fail, "slower than the base revision"); !p.Regressed || p.Sessions != 4 || len(slices.Compact(runner.Calls("device"))) != 1 {
		t.Fatalf("%+v on the devices %v", p, runner.Calls("device"))
	}
	for _, c := range p.Cases {
		if ratio := c.OperatorUS / c.BaseUS; c.Trend != result.Slower || ratio < 1.08 || ratio > 1.12 {
			t.Errorf("%+v", c)
		}
	}
}

func TestATritonOperatorIsTimed(t *testing.T) {
	t.Parallel()
	runner, repo := fakenpu.New(t), testrig.NewRepo(t)
	runner.Install("triton-ascend", "3.2.0")
	repo.Unpack(`
-- .opdev.yml --
tests: [{operators: "*", command: "true", script: true}]
-- ascend/swish/swish.py --
import torch
import triton
import triton.language as tl

@triton.jit
def swish_kernel(x, y, n, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    wide = tl.load(x + at, mask=at < n).to(tl.float32)
    tl.store(y + at, wide / (1 + tl.exp(-wide)), mask=at < n)

def swish(x):
    y = torch.empty_like(x)
    swish_kernel[(1,)](x, y, x.numel(), BLOCK=256)
    return y
-- ascend/swish/test/swish-test-cases.md --
~~~python
SUPPORTED_DTYPES = [torch.float16, torch.float32]
TEST_SHAPES = [("1D", "row", (n,)) for n in range(100, 250, 10)]

def CPU_REF(x):
    return torch.nn.functional.silu(x.float()).to(x.dtype)
~~~
`)
	repo.Commit("Add swish")
	res, op := run(t, repo, runner, 0)
	// Without NPU_BASELINE the reference is timed as the baseline.
	if p := op.Performance; res.Environment.Triton != "3.2.0" || p.Status != result.Pass || len(p.Cases) != 8 || p.Cases[0].Kernels != 1 || p.Cases[0].BaselineUS == 0 {
		t.Errorf("%+v", p)
	}
}

func TestTroubleIsNeverAPass(t *testing.T) {
	for name, test := range map[string]struct {
		behaviour, missing, policy string
		code                       int
		says                       string
	}{
		"msprof exits with 0 after a crash": {behaviour: "crash", code: 1, says: "Segmentation fault"},
		"it does not compile":               {behaviour: "compile-error", code: 1, says: "not allowed in aicore function"},
		"msprof hangs":                      {policy: "performance: {timeout: 200ms}", code: 3, says: "time limit reached"},
		"msprof is missing":                 {missing: "toolkit/bin/msprof", code: 3, says: "msprof is not on PATH"},
		"CANN is missing":                   {missing: "toolkit", code: 3, says: "ASCEND_HOME_PATH"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runner, repo := fakenpu.New(t), examples(t, quick+test.policy)
			runner.Inject(fakenpu.ProfilerHangs, len(test.policy))
			if test.behaviour != "" {
				fakenpu.Behave(repo, "swish", test.behaviour)
			} else if test.missing != "" {
				runner.Remove(test.missing)
			}
			if res, _ := run(t, repo, runner, test.code); !strings.Contains(fmt.Sprint(res.Reasons), test.says) {
				t.Errorf("%q", res.Reasons)
			}
		})
	}
}

// startJob starts a run whose test waits, holding its device, and returns once the run has printed the text.
func startJob(t *testing.T, runner *fakenpu.Runner, text string) *exec.Cmd {
	t.Helper()
	repo := testrig.NewRepo(t)
	repo.Unpack(`
-- csrc/ops/a/op_kernel/a.cpp --
void f() { DataCopy(a, b, 8); }
-- build.sh --
mkdir output; touch output/lib.so
-- .opdev.yml --
tests: [{operators: a, script: true, command: 'echo $ASCEND_RT_VISIBLE_DEVICES > $HOME/started; exec sleep 300'}]
`)
	repo.Commit("Add a")
	job := exec.Command(filepath.Join(testrig.Programs(t), "opdev-action"), "run")
	job.Dir, job.Env = repo.Dir, slices.Concat(runner.Env, testrig.GitEnv, []string{"TMPDIR=" + t.TempDir()})
	progress, _ := job.StderrPipe()
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = job.Process.Kill(), job.Wait() })
	var said []string
	for lines := bufio.NewScanner(progress); lines.Scan(); said = append(said, lines.Text()) {
		if strings.Contains(lines.Text(), text) {
			return job
		}
	}
	t.Fatalf("the job ended without %q: %q", text, said)
	return nil
}

func TestJobsShareTheDevicesAndOutliveAKilledOne(t *testing.T) {
	t.Parallel()
	runner := fakenpu.New(t)
	started := filepath.Join(runner.Dir, "started")
	if err := syscall.Mkfifo(started, 0o600); err != nil {
		t.Fatal(err)
	}
	nextDevice := func() string {
		id, _ := os.ReadFile(started)
		return strings.TrimSpace(string(id))
	}
	startJob(t, runner, "testing")
	first := nextDevice()
	killed := startJob(t, runner, "testing")
	second := nextDevice()
	startJob(t, runner, "waiting")
	if err := killed.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if third := nextDevice(); first != "0" || second != "1" || third != "1" {
		t.Errorf("the jobs had the devices %s, %s and %s", first, second, third)
	}
}
