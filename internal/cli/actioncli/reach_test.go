package actioncli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

const (
	reachHost   = "csrc/ops/swish/op_host/swish.cpp"
	reachCases  = "csrc/ops/swish/test/swish-test-cases.md"
	reachTriton = "triton_ops/add_rms_norm/add_rms_norm.py"
	largeCase   = `("Large", "a second, partial tile on each core", (601, 1001)),`
	computeCall = "Compute(count);"
)

// withoutTests leaves only the cases and the probes to find a mistake, and gives no core of swish a second tile.
func withoutTests(repo *testrig.Repo) {
	repo.Write("tests/test_swish.py", "def test_nothing():\n    assert True\n")
	repo.Replace(reachCases, largeCase, "")
}

func TestProbesFindWhatTheCasesPassBy(t *testing.T) {
	t.Parallel()
	for probe, mistake := range map[string][3]string{
		"slices of wider tensors":     {reachHost, "x.contiguous()", "x"},
		"an empty first dimension":    {reachHost, "totalLength == 0", "false"},
		"several tiles on every core": {swishKernel, "CopyIn(offset, count);", "CopyIn(0, count);"},
	} {
		repo := exampleLibrary(t, withoutTests)
		repo.Replace(mistake[0], mistake[1], mistake[2])
		p := expectRun(t, repo, 1, "but for "+strings.Replace(probe, "slices", "inputs that are slices", 1), onCPU()...).Operators[0].Precision
		failed := p.Probes[slices.IndexFunc(p.Probes, func(c result.Case) bool { return c.Status == result.Fail })]
		if p.Passed != p.Total || len(p.Cases) != p.Total {
			t.Errorf("%s: the probes count among the cases: %d of %d, and %d listed", probe, p.Passed, p.Total, len(p.Cases))
		}
		expectRun(t, repo, 1, failed.ID, strings.Fields(failed.Reproduce)[2:]...)
	}
}

func TestWhatExcusesAProbe(t *testing.T) {
	t.Parallel()
	const dense = "at::Tensor input = x.contiguous();"
	repo := exampleLibrary(t, withoutTests)
	repo.Replace(reachHost, dense, `TORCH_CHECK(x.is_contiguous(), "no views"); at::Tensor input = x;`)
	probes := expectRun(t, repo, 0, "", onCPU()...).Operators[0].Precision.Probes
	if !slices.ContainsFunc(probes, func(c result.Case) bool { return c.Status == result.Pass && strings.Contains(c.Reason, "no views") }) {
		t.Errorf("no refusal among %+v", probes)
	}

	repo = exampleLibrary(t, func(repo *testrig.Repo) {
		withoutTests(repo)
		repo.Replace(reachHost, dense, "at::Tensor input = x;")
	})
	touchKernel(repo)
	expectRun(t, repo, 0, "fails, but no less at the base", onCPU()...)
	expectRun(t, repo, 1, "LAYOUT=sliced", "--device", "cpu", "--op", "swish")
	repo.Write(".opdev.yml", "precision: {probes: false}\n")
	expectRun(t, repo, 0, "", "--device", "cpu", "--op", "swish")
	repo.Write(".opdev.yml", "")
	repo.Replace("csrc/ops/swish/design.md", "Any shape", "Any shape; it must be contiguous")
	expectRun(t, repo, 0, "", "--device", "cpu", "--op", "swish")
}

func lineIn(repo *testrig.Repo, name, text string) int {
	before, _, _ := strings.Cut(repo.Read(name), text)
	return strings.Count(before, "\n") + 1
}

func TestChangedLinesThatNoCaseRuns(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, withoutTests)
	repo.Replace(swishKernel, computeCall, "if (count == 777) {\n count += 0;\n }\n if constexpr (sizeof(T) == 8) {\n count -= 0;\n }\n"+
		"#if __CCE_AICORE__ == 310\n if (count) {\n count *= 1;\n }\n#endif\n"+computeCall)
	repo.Replace(reachTriton, "        scale = tl.rsqrt", "        if WIDTH == 777:\n            x += 0.0\n        scale = tl.rsqrt")
	repo.Replace(reachTriton, "    if rows == 0:", "    if rows == 777:\n        rows += 0\n    if rows == 0:")
	out := t.TempDir()
	outcome := repo.Run(nil, "opdev-action", append([]string{"run", "--out", out}, onCPU()...)...)
	var res result.Result
	data, _ := os.ReadFile(filepath.Join(out, resultFile))
	if err := json.Unmarshal(data, &res); err != nil || outcome.Code != 0 {
		t.Fatal(err, outcome)
	}
	var changed []string
	for _, op := range res.Operators {
		for _, line := range op.Coverage.Missed {
			if line.Changed {
				changed = append(changed, strings.TrimSpace(strings.Split(repo.Read(line.Path), "\n")[line.Line-1]))
			}
		}
		if c := op.Coverage; c.Lines != c.Covered+len(c.Missed) || c.Covered < 15 {
			t.Errorf("%s: %+v", op.Name, c)
		}
	}
	if slices.Sort(changed); !slices.Equal(changed, []string{"count += 0;", "count -= 0;", "rows += 0", "x += 0.0"}) {
		t.Errorf("the changed lines that are missed: %q", changed)
	}
	first := lineIn(repo, swishKernel, "count += 0;")
	for _, said := range []string{fmt.Sprintf("no case runs 2 changed lines: %s:%d", swishKernel, first), "in no case does a core take a second tile"} {
		if !strings.Contains(outcome.Stdout, said) {
			t.Errorf("%q is not in %s", said, outcome)
		}
	}
	xml, _ := os.ReadFile(filepath.Join(out, "coverage.xml"))
	_, kernel, _ := strings.Cut(string(xml), `filename="`+swishKernel)
	for number, hits := range map[int]int{first - 1: 1, first: 0} {
		if line := fmt.Sprintf(`<line number="%d" hits="%d">`, number, hits); !strings.Contains(kernel, line) {
			t.Errorf("%s is not in %s", line, xml)
		}
	}

	repo.Write(".opdev.yml", "precision: {coverage: require}\n")
	expectRun(t, repo, 1, fmt.Sprintf("%s:%d", swishKernel, first), "--device", "cpu", "--op", "swish")
}

func TestOldFailuresDoNotLiftRequiredCoverage(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, func(repo *testrig.Repo) {
		withoutTests(repo)
		repo.Write(".opdev.yml", "precision: {coverage: require}\n")
		repo.Replace(swishKernel, "Activate(yLocal, xLocal, count);", "AscendC::Abs(yLocal, xLocal, count);") // only in float32
	})
	repo.Replace(swishKernel, computeCall, "if (count == 777) {\n count += 0;\n }\n"+computeCall)
	expectRun(t, repo, 1, "no case runs 1 changed line", onCPU()...)
}

func TestAnUnusedTilingKeyIsNamed(t *testing.T) {
	t.Parallel()
	testrig.Python(t)
	repo := testrig.NewRepo(t)
	repo.CopyOpDefExample()
	repo.Replace("scale_add/op_kernel/scale_add.cpp", "    if (TILING_KEY_IS(KEY_PLAIN)) {", "    if (TILING_KEY_IS(77)) {\n        AscendC::PipeBarrier<PIPE_ALL>();\n    } else if (TILING_KEY_IS(KEY_PLAIN)) {")
	repo.Write("scale_add/op_host/scale_add_tiling_arch35.cpp", "int ForThe950(int size)\n{\n    return size + 1;\n}\n")
	repo.Commit("Add the example")
	op := expectRun(t, repo, 0, "no case has the tiling key 77\n", "--device", "cpu").Operators[0]
	if !slices.ContainsFunc(op.Coverage.Ran, func(file result.FileLines) bool { return strings.HasSuffix(file.Path, "_tiling.cpp") }) {
		t.Errorf("the host is not covered: %+v", op.Coverage)
	}
	if slices.ContainsFunc(op.Coverage.Missed, func(line result.Line) bool { return strings.Contains(line.Path, "arch35") }) {
		t.Errorf("another chip's code counts: %+v", op.Coverage.Missed)
	}
}

func TestLiveTilesFailOnlyTheChangeThatBringsThem(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, func(*testrig.Repo) {})
	repo.Replace(reachTriton, "block_rows = TILE_ELEMENTS //", "block_rows = 8 * TILE_ELEMENTS //")
	only := []string{"--device", "cpu", "--op", "add_rms_norm"}
	expectRun(t, repo, 1, "the change brings a fault: live-tiles", only...)
	repo.Commit("Take larger tiles")
	expectRun(t, repo, 0, "runtime/live-tiles", only...)
}
