package precision

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

func ids(got outcome.Precision, status result.Status) []string {
	var found []string
	for _, c := range got.Cases {
		if c.Status == status {
			found = append(found, c.ID)
		}
	}
	return found
}

func TestCorrectOperatorPasses(t *testing.T) {
	job := library{}.job(t)
	job.AllowFew, job.Head.Host = false, nil
	got := run(t, job)
	want(t, got, result.Pass)
	wantCounts(t, got, 30, 30)
	if text := said(got.Stage); text != "" {
		t.Errorf("a plain pass says %q", text)
	}
	if litter, _ := filepath.Glob(filepath.Join(job.Head.Dir, "*", "__pycache__")); litter != nil {
		t.Errorf("the run left %v in the work tree", litter)
	}
}

func TestTooFewCasesFail(t *testing.T) {
	job := library{lists: `SUPPORTED_DTYPES = [torch.float16, "fp16", torch.float32]
TEST_SHAPES = [("2D", "rows", (8, 16 * n)) for n in range(1, 15)]
GENERAL_SHAPES = [("Small", "the same under another name", [8, 16])]`}.job(t)
	job.AllowFew = false
	want(t, run(t, job), result.Fail, "gives 28 cases to run, and 30 are owed")

	job.Only = []string{"8x16-float16"}
	got := run(t, job)
	want(t, got, result.Pass)
	wantCounts(t, got, 1, 1)
	if !got.Partial {
		t.Error("a run of one case is not marked as partial")
	}

	job.Only = []string{"8x16-flaot16"}
	want(t, run(t, job), result.Error, `the nearest is "8x16-float16"`)
}

func TestOneCaseIsReproduced(t *testing.T) {
	job := library{kernel: "def kernel(x):\n    return x * (2.01 if x.dtype == torch.float32 else 2)"}.job(t)
	whole := run(t, job)
	want(t, whole, result.Fail, "15 of 30 cases failed, only in float32", "136 of 136 elements are wrong")
	last := whole.Cases[29]
	if want := "opdev-action run --op demo --device cpu --case 8x241-float32 --seed 7"; last.Reproduce != want {
		t.Errorf("Reproduce is %q, want %q", last.Reproduce, want)
	}
	job.Only = []string{last.ID}
	if diff := cmp.Diff(last, run(t, job).Cases[0]); diff != "" {
		t.Errorf("the case differs when it runs alone:\n%s", diff)
	}
	job.Seed++
	if run(t, job).Cases[0].Outputs[0].MaxAbsErr == last.Outputs[0].MaxAbsErr {
		t.Error("another seed gives the same inputs")
	}
}

func TestCrashAndHangFailAlone(t *testing.T) {
	job := library{files: map[string]string{".opdev.yml": "precision:\n  case_timeout: 3s"}, kernel: `
def kernel(x):
    width = x.shape[1] * (x.dtype == torch.float16)
    if width == 17:
        ctypes.string_at(8)
    if width == 32:
        time.sleep(600)
    if width == 49:
        os._exit(0)
    if width == 64:
        sys.exit(0)
    if width == 81:
        raise RuntimeError("the length must be even")
    return x + x`}.job(t)
	got := run(t, job)
	want(t, got, result.Fail)
	wantCounts(t, got, 25, 30)
	for i, phrase := range []string{"crashed with SIGSEGV", "did not finish in 3s", "exited with status 0", "SystemExit", "the length must be even"} {
		if c := got.Cases[i]; c.Status != result.Fail || !strings.Contains(c.Reason.String(), phrase) {
			t.Errorf("%s is %s (%s), want a failure that says %q", c.ID, c.Status, c.Reason, phrase)
		}
	}
	if log, err := os.ReadFile(filepath.Join(job.Options.OutDir, got.Diagnosis.Log)); err != nil || !strings.Contains(string(log), "Segmentation fault") {
		t.Errorf("the log lacks the crash: %v\n%s", err, log)
	}
}

func TestReferenceCrashIsAnErrorOfOneCase(t *testing.T) {
	got := library{reference: "import os\ndef twice(x):\n    if x.shape[1] == 32:\n        os.abort()\n    return x * 2"}.run(t)
	want(t, got, result.Error, "the reference failed", "SIGABRT")
	wantCounts(t, got, 28, 30)
}

func TestBeingKilledIsNotTheOperatorsFailure(t *testing.T) {
	const killed = "import os\ndef kernel(x):\n    os.kill(os.getpid(), 9)"
	for _, l := range []library{{lists: oneCase, kernel: killed}, {lists: oneCase, reference: killed}} {
		want(t, l.run(t), result.Error, "was ended by SIGKILL", "lack of memory")
	}
}

func TestAFullDiskIsNotTheOperatorsFailure(t *testing.T) {
	l := library{lists: oneCase, kernel: "def kernel(x):\n    os.dup2(os.open('/dev/full', os.O_WRONLY), 2)\n    print(x, file=sys.stderr)"}
	want(t, l.run(t), result.Error, "disk is full")
}

func TestDeviceErrorsNameWhoIsAtFault(t *testing.T) {
	raising := func(message string) library {
		return library{kernel: "def kernel(x):\n    raise RuntimeError('" + message + "')"}
	}
	got := raising("aclrtSetDevice failed, error code is 507033").run(t)
	want(t, got, result.Error, "the device is occupied")
	if got.Diagnosis.Fault != result.FaultRunner || got.Cases[1].Reason.String() != "not run" {
		t.Errorf("the fault is %q and the next case is %q", got.Diagnosis.Fault, got.Cases[1].Reason)
	}
	want(t, raising("ACL stream synchronize failed, error code:507035").run(t), result.Fail, "507035")
}

func TestBridgeDecidesTheStatus(t *testing.T) {
	for _, status := range []result.Status{result.Fail, result.Unsupported} {
		job := library{lists: oneCase, files: map[string]string{"artifact/bridge.py": `
class Fault(Exception):
    opdev_status, opdev_path, opdev_line, opdev_remedy = "` + string(status) + `", "kernel.cpp", 12, "align it"
def call(function, args):
    function(*args)
    raise Fault("misaligned copy")`}}.job(t)
		job.Head.Runtime.Bridge = "bridge"
		got := run(t, job)
		want(t, got, status, "misaligned copy", "align it")
		if d := got.Diagnosis; d.Path != "kernel.cpp" || d.Line != 12 {
			t.Errorf("the place is %s:%d", d.Path, d.Line)
		}
	}
}

func TestPythonSendsMessagesByTheirIDs(t *testing.T) {
	got := library{lists: oneCase + "MUTATES = ['100%']"}.run(t)
	want(t, got, result.Error, "MUTATES names '100%',")
	if d := got.Diagnosis; !d.Message.Is(message.New("MUTATES names %s, which is not an argument", "")) || !d.Remedy.Is(message.New("List positions from 0, or some of: %s.", "")) {
		t.Errorf("the worker sends %#v and %#v", d.Message, d.Remedy)
	}

	job := library{lists: oneCase, files: map[string]string{"artifact/bridge.py": `
class Fault(Exception):
    opdev_status, opdev_remedy = "fail", {"id": "align it", "args": []}
    opdev_message = {"id": "on core %s: %s", "args": ["3", {"id": "misaligned copy", "args": []}]}
def call(function, args):
    raise Fault("not these words")`}}.job(t)
	job.Head.Runtime.Bridge = "bridge"
	got = run(t, job)
	want(t, got, result.Fail, "on core 3: misaligned copy", "align it")
	if d := got.Diagnosis; !d.Message.Is(message.New("on core %s: %s", "", "")) || !d.Remedy.Is(message.New("align it")) {
		t.Errorf("the bridge sends %#v and %#v", d.Message, d.Remedy)
	}
}

func TestBridgeKeepsItsOwnPoison(t *testing.T) {
	job := library{lists: oneCase, files: map[string]string{"artifact/bridge.py": `
import torch
torch._C._set_deterministic_algorithms(True, warn_only=True)
def call(function, args):
    assert torch.are_deterministic_algorithms_enabled()
    return function(*args)`}}.job(t)
	job.Head.Runtime.Bridge = "bridge"
	want(t, run(t, job), result.Pass)
}

func TestWhatCannotStartIsNoPass(t *testing.T) {
	t.Run("no Python", func(t *testing.T) {
		job := library{}.job(t)
		job.Head.Runtime.Python = filepath.Join(t.TempDir(), "python")
		if got := run(t, job); got.Status != result.Error || got.Diagnosis.Fault != result.FaultRunner {
			t.Errorf("got %s: %s", got.Status, said(got.Stage))
		}
	})
	t.Run("no PyTorch", func(t *testing.T) {
		job := library{files: map[string]string{"shadow/torch.py": "raise ImportError('No module named torch')"}}.job(t)
		job.Head.Runtime.Env = append(job.Head.Runtime.Env, "PYTHONPATH="+filepath.Join(job.Head.Dir, "shadow"))
		want(t, run(t, job), result.Error, "cannot run PyTorch: ImportError: No module named torch", "--python")
	})
	t.Run("the library does not load", func(t *testing.T) {
		want(t, library{kernel: "os.abort()"}.run(t), result.Fail, "could not be loaded", "SIGABRT")
	})
	t.Run("the system refuses the library", func(t *testing.T) {
		job := library{files: map[string]string{"artifact/short.so": "?"}}.job(t)
		job.Head.Runtime.Libraries = []string{filepath.Join(job.Head.Dir, "artifact/short.so")}
		want(t, run(t, job), result.Fail, "short.so: file too short")
	})
	t.Run("the library lacks the operator", func(t *testing.T) {
		want(t, library{files: map[string]string{"artifact/demo_library.py": ""}}.run(t), result.Fail, "does not register demo")
	})
	t.Run("the document is not text", func(t *testing.T) {
		want(t, library{document: "\x00\x01\xff\xfe\x00\x00\x00"}.run(t), result.Error, "cannot be read")
	})
	t.Run("interrupted", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		job := library{kernel: "def kernel(x):\n    time.sleep(600)"}.job(t)
		job.Options.Progress = func(string, ...any) { cancel() }
		want(t, Run(ctx, job), result.Error, "interrupted")
		if !job.Head.Host.Serves(job.Head.Runtime) {
			t.Error("the host did not outlive the interruption")
		}
	})
}

func TestWorkersGetNoToken(t *testing.T) {
	job := library{lists: oneCase, kernel: "def kernel(x):\n    assert 'GITHUB_TOKEN' not in os.environ\n    return x * int(os.environ['FACTOR'])"}.job(t)
	job.Head.Runtime.Env = append(job.Head.Runtime.Env, "GITHUB_TOKEN=dummy", "FACTOR=2")
	want(t, run(t, job), result.Pass)
}

func TestPolicySetsTolerances(t *testing.T) {
	l := library{
		schema: "demo(Tensor x) -> (Tensor values, Tensor counts)", lists: oneCase,
		reference: "def ref(x):\n    return x * 2, (x * 50).int()",
		kernel:    "def kernel(x):\n    return x * 2.002, (x * 50).int() + 1",
	}
	for policy, passed := range map[string][]bool{
		"{}":                      {false, false},
		"{values: {mere: 0.002}}": {true, false},
		"{1: {max_abs: 1}}":       {false, true},
		"{fp32: {mere: 0.002}, int32: {max_abs: 1}}": {true, true},
		"{'*': {mere: 0.5}, values: {mere: 0.0005}}": {false, false},
	} {
		l.files = map[string]string{".opdev.yml": "precision:\n  tolerances: " + policy}
		got := l.run(t)
		if outputs := got.Cases[0].Outputs; outputs[0].Passed != passed[0] || outputs[1].Passed != passed[1] {
			t.Errorf("under %s: %+v", policy, outputs)
		}
		if loosened := strings.Contains(said(got.Stage), "policy is looser than the standard"); loosened != (policy != "{}") {
			t.Errorf("under %s it says: %s", policy, said(got.Stage))
		}
	}
}

func TestOutputsOfAnotherProcessAreGraded(t *testing.T) {
	job := library{
		schema: "demo(Tensor x, float factor=2.0) -> Tensor", reference: "def ref(x, factor):\n    return x * factor", lists: oneCase,
		kernel: "def kernel(x, factor=2.0):\n    return x * factor",
	}.job(t)
	g, stage := OpenGrader(t.Context(), job.Head, job.Options)
	if g == nil {
		t.Fatal(said(stage))
	}
	defer g.Close()
	c, err := g.Add(t.Context(), worker.Case{Shape: []int64{4, 40}, DType: "bf16"}, []byte(`{"factor": 3.0}`))
	if err != nil || c.ID != "4x40-bfloat16-factor=3.0" {
		t.Fatalf("the case is %q: %v", c.ID, err)
	}
	if _, err := g.Add(t.Context(), c, []byte(`{"size": 3}`)); err == nil {
		t.Error("a parameter that the operator lacks is accepted")
	}
	inputs := filepath.Join(t.TempDir(), "inputs")
	if err := g.SaveInputs(t.Context(), c, 1, inputs); err != nil {
		t.Fatal(err)
	}
	saved, err := worker.ReadOutputs(inputs)
	if err != nil || !slices.Equal(saved[0].Shape, c.Shape) {
		t.Fatalf("the saved inputs are %+v: %v", saved, err)
	}
	// Inputs are no results, and an absent file is none either.
	for path, status := range map[string]result.Status{inputs: result.Fail, inputs + "-absent": result.Error} {
		if got := g.CheckSaved(t.Context(), c, 1, path); got.Status != status {
			t.Errorf("%s is %s: %s", path, got.Status, got.Reason)
		}
	}
}
