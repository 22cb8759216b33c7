package actioncli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/repo/git"
	"github.com/ascend-opdev/opdev/internal/run/tuning"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

func tune(t *testing.T, repo *testrig.Repo, env []string, code int, args ...string) (found tuneJSON) {
	t.Helper()
	outcome := repo.Run(env, "opdev-action", append([]string{"tune", "--format", "json", "--out", t.TempDir()}, args...)...)
	if err := json.Unmarshal([]byte(outcome.Stdout), &found); err != nil || outcome.Code != code || found.Version != 1 {
		t.Fatalf("tune %s: %v: %s", args, err, outcome)
	}
	return found
}

func rulesOf(findings []checks.Finding) []string {
	return xslices.Map(findings, func(f checks.Finding) string { return f.Rule })
}

// fourTiles gives each of 48 cores nearly four of the habits kernel's tiles.
const fourTiles = 48*4*8192 - 1024

func TestEachSlowHabitGetsItsAdvice(t *testing.T) {
	t.Parallel()
	kernel, err := os.ReadFile("testdata/habits.cpp")
	if err != nil {
		t.Fatal(err)
	}
	repo := exampleLibrary(t, func(repo *testrig.Repo) {
		repo.Write(swishKernel, string(kernel))
		repo.Write(reachCases, fmt.Sprintf("```python\nSUPPORTED_DTYPES = [torch.float32]\nGENERAL_SHAPES = [('G', 'tiny', (1024 + 128,))]\nBOUNDARY_VALUES = []\n"+
			"TEST_SHAPES = [('T', 'habit', (%d + 128 * n,)) for n in range(8)]\n\ndef CPU_REF(x):\n    return x.clone()\n```\n", fourTiles))
	})
	of := func(elements, code int) tuneJSON {
		return tune(t, repo, nil, code, "swish", "--device", "cpu", "--case", fmt.Sprint(elements, "-float32"))
	}

	tuned := of(fourTiles, 0)
	want := result.Counts{
		Launches: 1, BytesMoved: 8 * fourTiles, LeastBytes: 8 * fourTiles, Copies: 384, CopyBytes: 8 * fourTiles / 384,
		Instructions: map[string]int64{"MTE2": 192, "V": 192, "MTE3": 192}, VectorRepeats: fourTiles / 64,
		UBBytes: 128 << 10, UBSize: 192 << 10, Cores: 48, ChipCores: 48, Balance: 1, Overlap: new(0.75),
	}
	if diff := cmp.Diff(want, tuned.Work[0].Counts); diff != "" || len(tuned.Findings) > 0 {
		t.Error(diff, tuned.Findings)
	}
	if got := tuned.Work[0].Buffers; len(got) != 4 || got[1] != (result.Buffer{Path: swishKernel, Line: lineIn(repo, swishKernel, "// buffers"), Start: 32 << 10, Bytes: 32 << 10}) {
		t.Errorf("buffers: %+v", got)
	}
	if tiny := of(1024+128, 0); len(tiny.Findings) > 0 || tiny.Work[0].Counts.Cores != 1 {
		t.Errorf("a case that is too small to matter: %+v", tiny)
	}
	const host = "csrc/ops/swish/op_host/swish.cpp"
	for i, habit := range []struct{ rule, path, line, figure string }{
		{"idle-cores", host, "EXEC_KERNEL_CMD", "1 of the 48 vector cores"},
		{"small-copies", swishKernel, "// load", "copies of 512 B"},
		{"no-overlap", swishKernel, "// load", "4 tiles here, and only 0%"},
		{"no-overlap", swishKernel, "// barrier", "stops all pipes 4 times"},
		{"scalar-loop", swishKernel, "// scalars", fmt.Sprint(2*(fourTiles+5*128), " single elements")},
		{"repeated-reads", swishKernel, "// load", "is read 2.0 times"},
		{"uneven-cores", host, "EXEC_KERNEL_CMD", "4.6 times the mean"},
	} {
		got := of(fourTiles+128*(i+1), 0).Findings
		if first := xslices.At(got, 0); first.Rule != "tuning/"+habit.rule || first.Path != habit.path || first.Line != lineIn(repo, habit.path, habit.line) ||
			!strings.Contains(first.Message, habit.figure) || first.Help == "" {
			t.Errorf("want %+v first, got %+v", habit, got)
		}
	}

	repo.Write(".opdev.yml", "rules: {tuning/idle-cores: error}\n")
	of(fourTiles+128, 1)
	repo.Replace(host, "    EXEC_KERNEL_CMD", "    // opdev:ignore tuning/idle-cores it is a scan\n    EXEC_KERNEL_CMD")
	if got := of(fourTiles+128, 0).Findings; len(got) > 0 {
		t.Errorf("silenced: %+v", got)
	}
}

func TestMoreWorkThanTheBase(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, func(repo *testrig.Repo) {
		repo.Write("tests/test_swish.py", "def test_nothing():\n    assert True\n")
		repo.Write(".opdev.yml", "precision: {probes: false}\n")
	})
	repo.Git("checkout", "-qb", "blocking", "main")
	repo.Write(".opdev.yml", "precision: {probes: false}\nperformance: {more_work: block}\n")
	repo.Commit("Block more work")
	touchKernel(repo)
	blocking := []string{"--device", "cpu", "--base", "blocking"}
	if same := expectRun(t, repo, 0, "", blocking...).Operators[0].Work.Cases[0]; same.Base == nil || same.Change != "" {
		t.Errorf("a comment changes no count: %+v", same)
	}
	repo.Replace(swishKernel, "int64_t start = blockLength * AscendC::GetBlockIdx();", "int64_t start = 0;\n blockLength = AscendC::GetBlockIdx() ? 0 : totalLength;")
	if op := expectRun(t, repo, 1, "more work than the base: 1 core, was 48", blocking...).Operators[0]; !op.Performance.Regressed || op.Precision.Status != result.Pass {
		t.Errorf("a maintainer cannot waive it: %+v", op.Performance)
	}
	out := t.TempDir()
	outcome := repo.Run(nil, "opdev-action", append([]string{"run", "--out", out}, onCPU()...)...)
	for file, words := range map[string]string{reportFile: "1 core, was 48", "report.html": "tuning/idle-cores"} {
		if text, _ := os.ReadFile(filepath.Join(out, file)); outcome.Code != 0 || !strings.Contains(string(text), words) {
			t.Errorf("%s lacks %q: %s", file, words, outcome)
		}
	}
}

func TestTheWorkOfATritonKernel(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, func(repo *testrig.Repo) {
		repo.Replace(reachTriton, "grid = (min(cores, triton.cdiv(rows, block_rows)),)", "grid = (1,)")
		repo.Replace(reachTriton, "y = x * scale[:, None] * weight[None, :]", "y = x * scale[:, None] * tl.load(weight_ptr + columns).to(tl.float32)[None, :]")
		repo.Replace(reachTriton, "multibuffer=True", "multibuffer=False")
	})
	found := tune(t, repo, nil, 0, "add_rms_norm", "--device", "cpu", "--case", "49x4095-float32")
	const row = 4095 * 4
	if c := found.Work[0].Counts; c.BytesMoved != (4*49+1)*row || c.LeastBytes != (3*49+1)*row || c.Cores != 1 || c.Instructions["MTE2"] != 3*49+1 {
		t.Errorf("%+v", c)
	}
	if got := rulesOf(found.Findings); !slices.Equal(got, []string{"tuning/idle-cores", "tuning/no-overlap", "tuning/repeated-reads"}) ||
		found.Findings[0].Line != lineIn(repo, reachTriton, "add_rms_norm_kernel[grid]") || found.Findings[2].Line != lineIn(repo, reachTriton, "y = x * scale") {
		t.Errorf("%+v", found.Findings)
	}
}

func TestThePageShowsNoFileThatGitDoesNotSee(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, func(repo *testrig.Repo) { repo.Write(".gitignore", "secret\n") })
	repo.Write("secret", "a token\n")
	files, err := git.Open(repo.Dir, os.Environ())
	if err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	delta, err := files.Uncommitted("HEAD")
	s := &session{}
	if _, broken := s.compare(delta, false); err != nil || broken != nil {
		t.Fatal(err, broken)
	}
	if s.source("secret")+s.source(".git/config") != "" || s.source(swishKernel) != repo.Read(swishKernel) {
		t.Error("the page gets the wrong files")
	}
}

func TestStatusOffersTuningForAMissedSpeedup(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, nil)
	if outcome := repo.Run(fakenpu.New(t).Env, "opdev-action", "run", "--op", "swish", "--write-reports", "--out", t.TempDir()); outcome.Code != 0 {
		t.Fatal(outcome)
	}
	for policy, words := range map[string]string{"0": "first make it faster with opdev-action tune swish\n", "50": "policy requires 50x; run opdev-action tune swish\n"} {
		repo.Write(".opdev.yml", "performance: {min_speedup: "+policy+"}\n")
		if outcome := repo.Run(nil, "opdev-hook", "status", "swish"); !strings.Contains(outcome.Stdout, words) {
			t.Error(outcome)
		}
	}
}

// On the stand-in a smaller tile is faster. One is wrong there alone, in a case that is not timed.
const tunedNorm = `TILE_ELEMENTS = 4096  # opdev:tune 64, 2048，1024, 1048576


def fakenpu_cost():
    return {2048: 0.8, 1024: 0.6, 512: 0.99}.get(TILE_ELEMENTS, 1)
`

func TestTheSearchRejectsAFasterCandidateThatIsWrong(t *testing.T) {
	t.Parallel()
	runner := fakenpu.New(t)
	runner.Install("triton-ascend", "3.2.0")
	repo := exampleLibrary(t, func(repo *testrig.Repo) {
		repo.Write("triton_ops/add_rms_norm/test/add_rms_norm-test-cases.md", strings.Join([]string{"```python",
			"SUPPORTED_DTYPES = [torch.float32]", "GENERAL_SHAPES = [('G', 'one row', (1, 8))]", "BOUNDARY_VALUES = []", "NPU_BASELINE = None",
			"TEST_SHAPES = [('T', 'rows', (2 + n, 128)) for n in range(8)]",
			"def MAKE_INPUTS(shape, dtype):\n    return torch.randn(shape), torch.randn(shape), torch.randn(shape[-1])",
			"def CPU_REF(x, residual, weight):\n    return torch.nn.functional.rms_norm(x + residual, weight.shape, weight, 1e-6)", "```\n"}, "\n"))
		repo.Write(".opdev.yml", "performance: {timed_calls: 5}\n")
	})
	// These edits are not committed, and the candidates must have them too.
	repo.Replace(reachTriton, "TILE_ELEMENTS = 4096\n", tunedNorm)
	repo.Replace(reachTriton, "    # The Unified Buffer pads", "    if TILE_ELEMENTS == 1024 and rows == 1 and 'opdev_triton' not in __import__('sys').modules:\n        eps = 1.0\n    # The Unified Buffer pads")
	before := repo.Read(reachTriton)

	found := tune(t, repo, runner.Env, 0, "add_rms_norm", "--apply")
	fates := xslices.Map(found.Candidates, func(c candidateJSON) tuning.Fate { return c.Fate })
	if !slices.Equal(fates, []tuning.Fate{tuning.FailsOnCPU, tuning.Winner, tuning.FailsOnNPU, tuning.FailsOnCPU}) || found.Candidates[2].Ratio >= found.Candidates[1].Ratio {
		t.Fatalf("%+v", found.Candidates)
	}
	if repo.Read(reachTriton) != strings.Replace(before, "= 4096  #", "= 2048  #", 1) || len(found.Edit) != 1 {
		t.Errorf("%+v has left\n%s", found.Edit, repo.Read(reachTriton))
	}
	// One session for the present code and for each of two candidates, and four for the winner.
	if sessions, inspected := runner.Calls("msprof"), runner.Calls("msprof-op"); len(sessions) != 7 || len(inspected) != 1 || !strings.Contains(inspected[0], "--kernel-name=add_rms_norm_kernel") {
		t.Error(sessions, inspected)
	}
	if found.Bound != "scalar" {
		t.Errorf("the bound is %q", found.Bound)
	}

	repo.Write(reachTriton, strings.Replace(before, "64, 2048，1024, 1048576", "512", 1))
	before = repo.Read(reachTriton)
	runner.Inject(fakenpu.NoOpExport, 1)
	outcome := repo.Run(runner.Env, "opdev-action", "tune", "add_rms_norm", "--apply", "--out", t.TempDir())
	if outcome.Code != 0 || !strings.Contains(outcome.Stdout, "No candidate is both right and faster") || !strings.Contains(outcome.Stderr, "msprof op gave no counters") || repo.Read(reachTriton) != before {
		t.Error(outcome)
	}
}
