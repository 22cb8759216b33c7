package tritoncpu_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/cpu/tritoncpu"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/run/precision"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

const probeModule = "ops/probe/probe.py"

func build(t testing.TB, repo *testrig.Repo, name, python string) (precision.Job, outcome.Stage) {
	t.Helper()
	found, err := ruletest.Project(t, os.DirFS(repo.Dir)).Find(name)
	if err != nil {
		t.Fatal(err)
	}
	op := found[0]
	options := device.Options{Env: os.Environ(), OutDir: t.TempDir(), WorkDir: t.TempDir(), Progress: func(string, ...any) {}}
	target := device.Target{Operator: op, Dir: repo.Dir}
	runtime, stage := tritoncpu.Build(t.Context(), options, python, op.Settings().Chip(), target)
	return precision.Job{Head: device.Built{Target: target, Runtime: runtime}, Seed: 1, AllowFew: true, Options: options}, stage
}

func mustBuild(t testing.TB, repo *testrig.Repo, name string) precision.Job {
	t.Helper()
	job, stage := build(t, repo, name, testrig.Python(t))
	if stage.Status != result.Pass {
		t.Fatalf("the build ends as %s: %s", stage.Status, stage.Reason)
	}
	return job
}

// probes returns a repository whose operator doubles its input in each of these ways, one a case.
func probes(t *testing.T, settings string, kinds ...string) *testrig.Repo {
	t.Helper()
	module, err := os.ReadFile("testdata/probe.py")
	if err != nil {
		t.Fatal(err)
	}
	entries := ""
	for _, kind := range kinds {
		entries += fmt.Sprintf("(%q, %[1]q, (100,), {'kind': %[1]q}),", kind)
	}
	repo := testrig.NewRepo(t)
	repo.Write(".opdev.yml", "chips: [Ascend910B3]\n"+settings)
	repo.Write(probeModule, string(module))
	repo.Write("ops/probe/test/probe-test-cases.md", "```python\nimport torch\n"+
		"def CPU_REF(x, kind): return 2 * x\n"+
		"def MAKE_INPUTS(shape, dtype, kind='plain'): return torch.randn(shape).to(dtype), kind\n"+
		"SUPPORTED_DTYPES = [torch.float32]\nTEST_SHAPES = [('1D', 'plain', (100,))]\nGENERAL_SHAPES = []\n"+
		"BOUNDARY_VALUES = ["+entries+"]\n```\n")
	return repo
}

type verdict struct {
	kind   string
	status result.Status
	says   string
}

// expect runs the probes, and wants a diagnosis to point at the line that is marked with its kind, if there is one.
func expect(t *testing.T, settings string, wanted ...verdict) {
	t.Helper()
	var kinds []string
	for _, want := range wanted {
		kinds = append(kinds, want.kind)
	}
	repo := probes(t, settings, kinds...)
	ran := precision.Run(t.Context(), mustBuild(t, repo, "probe"))
	lines := strings.Split(repo.Read(probeModule), "\n")
	for _, want := range wanted {
		i := slices.IndexFunc(ran.Cases, func(c outcome.Case) bool { return c.Description.String() == want.kind })
		if i < 0 {
			t.Fatalf("%s did not run: %s %+v", want.kind, ran.Reason, ran.Diagnosis)
		}
		got := ran.Cases[i]
		if got.Status != want.status || !strings.Contains(got.Reason.String(), want.says) {
			t.Errorf("%s: got %s %q, want %s %q", want.kind, got.Status, got.Reason, want.status, want.says)
		}
		line := 1 + slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, "  # "+want.kind) })
		if d := got.Diagnosis; line > 0 && want.status != result.Pass && (d == nil || d.Path != probeModule || d.Line != line || d.Remedy.IsZero()) {
			t.Errorf("%s: got %+v, want a remedy and line %d", want.kind, d, line)
		}
	}
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	expect(t, "",
		verdict{"plain", result.Pass, ""},
		verdict{"extensions", result.Pass, ""},
		verdict{"tuned", result.Pass, ""},
		verdict{"queries", result.Pass, ""},
		verdict{"warmed_up", result.Pass, ""},
		verdict{"table", result.Pass, ""},
		verdict{"programs_agree", result.Pass, ""},
		verdict{"locked", result.Pass, ""},
		verdict{"tile_for_the_tuner", result.Pass, ""},

		verdict{"unmasked_load", result.Fail, `program (2, 0, 0): the load reaches element 100 of "x", which has 100`},
		verdict{"mask_one_over", result.Fail, `the store reaches element 100 of "out"`},
		verdict{"before_the_start", result.Fail, `element -1 of "x", which has 100 (called from probe.py:`},
		verdict{"programs_collide", result.Fail, `programs (0, 0, 0) and (1, 0, 0) store different values to element 5 of "out"`},
		verdict{"tile_over_ub", result.Fail, "a tile [65536] of fp32, which takes 256 KiB, and UB has 192"},
		verdict{"into_another_tensor", result.Fail, "out of bounds"},
		verdict{"unmasked_atomic", result.Fail, "the atomic operation reaches element 100"},
		verdict{"unchecked_block", result.Fail, "the load reaches element 100"},
		verdict{"past_a_table_entry", result.Fail, "element 100 of a tensor from a table"},
		verdict{"slice_outside", result.Fail, "insert_slice at [1] leaves a tile"},
		verdict{"shapes_differ", result.Fail, "Triton rejects doubled"},
		verdict{"misspelt", result.Fail, "lod"},
		verdict{"tile_as_condition", result.Fail, "a whole tile is used as a condition"},
		verdict{"wrapped_bound", result.Fail, "endless loop: it runs from 0 to 4294967196"},
		verdict{"huge_grid", result.Fail, "65536 programs"},
		verdict{"wrong_keyword", result.Fail, "TILE"},
		verdict{"tail_unwritten", result.Fail, "NaN"},
		verdict{"undefined_padding", result.Fail, "NaN"},
		verdict{"crash", result.Fail, "SIGSEGV"},

		verdict{"not_bridged", result.Unsupported, "extension.sync_block_all is not emulated"},
		verdict{"interpreter_gap", result.Unsupported, "inline_asm"},
		verdict{"float8", result.Unsupported, "fp8e4nv"},
		verdict{"missing_module", result.Unsupported, "triton.extension"},
		verdict{"native_operator", result.Unsupported, "fused"},
	)
}

func TestTilesThatAreLiveTogether(t *testing.T) {
	t.Parallel()
	expect(t, "", verdict{"crowded", result.Pass, ""})
	expect(t, "rules: {runtime/live-tiles: error}\n",
		verdict{"tile_fills_ub", result.Pass, ""},
		verdict{"crowded", result.Fail, "keeps 2 tiles at once: that takes at least 256 KiB"},
		verdict{"fetched_ahead", result.Fail, "a second buffer for each load in a loop: that takes at least 256 KiB"},
		verdict{"not_fetched_ahead", result.Pass, ""},
	)
}

func TestLoopsEnd(t *testing.T) {
	t.Parallel()
	// With the limit lifted the huge grid is launched. Its loop would end, but not in time.
	expect(t, "precision: {case_timeout: 6s}\nbuilds: [{paths: [ops], python_path: ., env: {TRITON_ALL_BLOCKS_PARALLEL: '1'}}]\n",
		verdict{"endless", result.Fail, "endless loop: program (0, 0, 0)"},
		verdict{"slow", result.Unsupported, "too large for Triton's interpreter"},
		verdict{"slow_in_a_library", result.Unsupported, "too large for Triton's interpreter"},
	)
}

func TestLanguage(t *testing.T) {
	t.Parallel()
	runtime := mustBuild(t, probes(t, ""), "probe").Head.Runtime
	unpacked, err := worker.Unpack(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), runtime.Python, "testdata/test_language.py")
	command.Env = slices.Concat(runtime.Env, []string{"PYTHONPATH=" + runtime.PythonPath[0] + ":" + unpacked})
	if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "passed test_") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestExample(t *testing.T) {
	t.Parallel()
	repo := testrig.NewRepo(t)
	repo.CopyExamples()
	ran := precision.Run(t.Context(), mustBuild(t, repo, "add_rms_norm"))
	if ran.Status != result.Pass || ran.Passed < 30 {
		t.Errorf("%s with %d of %d cases: %s", ran.Status, ran.Passed, ran.Total, ran.Reason)
	}
}

func TestBuildProblems(t *testing.T) {
	python, repo := testrig.Python(t), probes(t, "")
	bare := t.TempDir() + "/python"
	if err := os.WriteFile(bare, fmt.Appendf(nil, "#!/bin/sh\nexec %q -I -S \"$@\"\n", python), 0o755); err != nil {
		t.Fatal(err)
	}
	if _, stage := build(t, repo, "probe", bare); stage.Status != result.Error || !strings.Contains(stage.Reason.String(), "has no Triton") {
		t.Errorf("without Triton: %+v", stage)
	}
	repo.Replace(probeModule, "import ctypes", "import ctypes as")
	if _, stage := build(t, repo, "probe", python); stage.Status != result.Fail || stage.Diagnosis.Path != probeModule || stage.Diagnosis.Line != 3 {
		t.Errorf("with a syntax error: %+v %+v", stage, stage.Diagnosis)
	}
}

// BenchmarkExample reports the time of the example's cases, from the build on, as a multiple of importing PyTorch.
func BenchmarkExample(b *testing.B) {
	repo := testrig.NewRepo(b)
	repo.CopyExamples()
	var importing, running time.Duration
	for b.Loop() {
		start := time.Now()
		if err := exec.CommandContext(b.Context(), testrig.Python(b), "-c", "import torch").Run(); err != nil {
			b.Fatal(err)
		}
		imported := time.Now()
		if ran := precision.Run(b.Context(), mustBuild(b, repo, "add_rms_norm")); ran.Status != result.Pass {
			b.Fatal(ran.Reason)
		}
		importing, running = importing+imported.Sub(start), running+time.Since(imported)
	}
	b.ReportMetric(float64(running)/float64(importing), "x-import")
}
