package reportfiles

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	reportrules "github.com/ascend-opdev/opdev/checks/report"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/fileset"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/result"
)

const casesDocument = "# cases\n\n## Baseline\n\n```python\ndef ref(x):\n    return x * 2\n```\n\n## Cases\n\n```python" + `
SUPPORTED_DTYPES = [torch.float16, torch.float32]
TEST_SHAPES = [("2D", "rows", (8, 16 * n)) for n in range(1, 15)]
GENERAL_SHAPES = [("1D", "one element", (1,))]
BOUNDARY_VALUES = [("zero", 0.0)]
` + "```\n"

// A layout is where one workflow keeps an operator.
type layout struct {
	source, code, cases, profiler string
	reports                       []string
}

var layouts = map[string]layout{
	"ascendc": {
		"csrc/ops/twice/op_host/twice.cpp", "int twice();\n", "csrc/ops/twice/test/twice-test-cases.md", "msprof",
		[]string{"twice_precision_report.md", "twice_precision_report.json", "twice_perf_report.md", "twice_cases.jsonl"},
	},
	"catlass": {
		"csrc/ops/catlass_twice/op_host/twice.cpp", "int twice();\n", "csrc/ops/catlass_twice/test/catlass_twice-test-cases.md", "torch_npu.profiler",
		[]string{
			"catlass_twice_precision_report.md", "catlass_twice_precision_report.json",
			"catlass_twice_torch_npu_profiler_report.md", "catlass_twice_perf_cases.jsonl",
		},
	},
	"triton": {
		"ascend/twice.py", "import triton\n\ndef twice(x):\n    twice_kernel[grid](x)\n", "docs/ops/twice/twice-test-cases.md", "msprof",
		[]string{"precision_report.md", "precision_report.json", "performance_report.md", "twice_cases.jsonl"},
	},
}

type fixture struct {
	t       *testing.T
	dir     string
	run     result.Result
	outcome result.Operator
}

func newFixture(t *testing.T, l layout) *fixture {
	f := &fixture{t: t, dir: t.TempDir(), run: result.Result{Seed: 7, Environment: result.Environment{Opdev: "1.0", Torch: "2.6"}}}
	f.put(l.source, l.code)
	f.put(l.cases, casesDocument)
	pass := result.Stage{Status: result.Pass}
	f.outcome = result.Operator{
		Name: f.operator().Name, Device: "npu", Chip: "Ascend910B3",
		Precision: result.Precision{Stage: pass, Total: 32, Passed: 32, Mode: "default"},
		Performance: result.Performance{
			Stage: pass, Profiler: l.profiler, Warmup: 10, Active: 10,
			Conclusions: []string{"Memory bounds the large cases.", "Launching bounds the small ones.", "float16 is no slower than float32."},
		},
	}
	for _, dtype := range []string{"float16", "float32"} {
		for n := range int64(16) {
			c := result.Case{
				ID: fmt.Sprint(dtype, "-", n), Shape: []int64{8, 16 * max(n, 1)}, DType: dtype, Status: result.Pass, Boundary: n == 0,
				Outputs: []result.Output{{Name: "out", DType: dtype, Passed: true, MaxRelErr: 1e-5, MARELimit: 1e-3, CosineSim: 1}},
			}
			if n == 15 {
				c.Shape = []int64{1}
			}
			f.outcome.Precision.Cases = append(f.outcome.Precision.Cases, c)
			if n > 11 {
				f.outcome.Performance.Cases = append(f.outcome.Performance.Cases, result.Timing{
					ID: c.ID, Shape: c.Shape, DType: dtype, OperatorUS: 2, BaselineUS: 3, Speedup: 1.5, Pipes: map[string]float64{"vec": 0.4},
				})
			}
		}
	}
	return f
}

func (f *fixture) put(name, content string) {
	if err := fileset.Write(f.t.Context(), []fileset.File{{Path: filepath.Join(f.dir, name), Text: content}}); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) read(name string) string {
	data, err := os.ReadFile(filepath.Join(f.dir, name))
	if err != nil {
		f.t.Fatal(err)
	}
	return string(data)
}

func (f *fixture) operator() *project.Operator {
	return ruletest.Project(f.t, os.DirFS(f.dir)).Operators()[0]
}

func (f *fixture) write() []string { return f.attempt().Written }

func (f *fixture) attempt() Outcome {
	outcome, err := Write(f.t.Context(), f.dir, f.operator(), &f.run, &f.outcome)
	if err != nil {
		f.t.Fatal(err)
	}
	return outcome
}

func (f *fixture) findings() []string {
	var found []string
	for _, finding := range ruletest.Findings(f.t, reportrules.Rules(), os.DirFS(f.dir)) {
		found = append(found, finding.Rule+": "+finding.Message)
	}
	return found
}

func TestHookAcceptsTheReportsUntilTheCodeChanges(t *testing.T) {
	for workflow, l := range layouts {
		for language, word := range map[string]string{"en": "Summary", "zh": "总览"} {
			t.Run(workflow+" "+language, func(t *testing.T) {
				f := newFixture(t, l)
				f.run.Language = language
				written := f.write()
				var want []string
				for _, name := range l.reports {
					want = append(want, filepath.Join(filepath.Dir(l.cases), name))
				}
				if !slices.Equal(written, want) {
					t.Fatalf("wrote %q, want %q", written, want)
				}
				if !strings.Contains(f.read(written[0]), word) {
					t.Errorf("the report lacks %q:\n%s", word, f.read(written[0]))
				}
				var top map[string]any
				if err := json.Unmarshal([]byte(f.read(written[1])), &top); err != nil || top["digest"] != f.operator().Digest() {
					t.Errorf("the JSON report has the digest %v: %v", top["digest"], err)
				}
				if found := f.findings(); found != nil {
					t.Errorf("the hook says %q", found)
				}
				f.put(l.source, strings.Replace(l.code, "twice(", "twice(y", 1))
				if found := strings.Join(f.findings(), "\n"); !strings.Contains(found, "report/stale") {
					t.Errorf("after a change to the code the hook says %q", found)
				}
			})
		}
	}
}

func TestFailingCaseIsWrittenAsOne(t *testing.T) {
	for _, language := range []string{"en", "zh"} {
		f := newFixture(t, layouts["ascendc"])
		f.run.Language = language
		precision := &f.outcome.Precision
		precision.Status, precision.Passed = result.Fail, 31
		precision.Cases[3].Status, precision.Cases[3].Reason, precision.Cases[3].Outputs = result.Fail, "the process crashed", nil
		if text := f.read(f.write()[0]); !strings.Contains(text, "float16-3: the process crashed") {
			t.Errorf("the report does not give the reason:\n%s", text)
		}
		if found := strings.Join(f.findings(), "\n"); !strings.Contains(found, "report/failing-case") {
			t.Errorf("the hook says %q", found)
		}
	}
}

func TestCPURunSaysSoAndReportsNoTime(t *testing.T) {
	f := newFixture(t, layouts["ascendc"])
	f.outcome.Device = "cpu"
	written := f.write()
	if text := f.read(written[0]); len(written) != 2 || !strings.Contains(text, "Device: CPU") || strings.Contains(text, "910B") {
		t.Errorf("wrote %q:\n%s", written, text)
	}
}

func TestNothingOfTheAuthorsIsLost(t *testing.T) {
	const list, own = "csrc/ops/twice/test/twice_cases.jsonl", `{"shape": [8, 16], "dtype": "float16", "eps": 0.1}`
	f := newFixture(t, layouts["ascendc"])
	f.put(list, own)
	report := f.write()[0]
	whole := f.read(report)

	f.outcome.Precision.Partial, f.outcome.Precision.Cases = true, f.outcome.Precision.Cases[:1]
	if _, err := Write(t.Context(), f.dir, f.operator(), &f.run, &f.outcome); err == nil {
		t.Error("a run of one case wrote a report")
	}
	f.outcome = result.Operator{Device: "npu"}
	if written := f.write(); written != nil || f.read(report) != whole || f.read(list) != own {
		t.Errorf("a file was replaced; the run without cases wrote %q", written)
	}
}

func TestAListThatGitIgnoresIsKept(t *testing.T) {
	const list, own = "csrc/ops/twice/test/twice_cases.jsonl", `{"shape": [8, 16], "eps": 0.1}`
	f := newFixture(t, layouts["ascendc"])
	withoutList := f.operator()
	f.put(list, own)
	if _, err := Write(t.Context(), f.dir, withoutList, &f.run, &f.outcome); err != nil || f.read(list) != own {
		t.Errorf("the list is now %q: %v", f.read(list), err)
	}
}

func TestTextStaysText(t *testing.T) {
	f := newFixture(t, layouts["ascendc"])
	f.outcome.Precision.Cases[1].Description = "a | b\\| <b>c</b>\n*d* _e_ `f` [g](h) ~~i~~"
	f.outcome.Precision.Warnings = []string{"# j", "> k", "- l"}
	var html strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(f.read(f.write()[0])), &html); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"<td>a | b\\| &lt;b&gt;c&lt;/b&gt; *d* _e_ `f` [g](h) ~~i~~</td>", "<li># j</li>", "<li>&gt; k</li>", "<li>- l</li>"} {
		if !strings.Contains(html.String(), want) {
			t.Errorf("the page lacks %s:\n%s", want, html.String())
		}
	}
}
