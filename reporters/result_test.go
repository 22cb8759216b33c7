package reporters

import (
	"encoding/xml"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/result"
)

var update = flag.Bool("update", false, "rewrite the expected files")

// operator returns an operator on the NPU whose last cases fail. Its figures are made up.
func operator(name string, cases, failing int) result.Operator {
	pass := result.Stage{Status: result.Pass}
	op := result.Operator{
		Name: name, Path: "csrc/ops/" + name, Workflow: "ascendc", Change: result.ChangeChanged, Device: "npu", Chip: "Ascend910B3",
		Phases: []result.Phase{{Name: "design", State: "done"}, {Name: "code", State: "done"}},
		Checks: pass, Build: pass, Tests: pass,
		Precision:   result.Precision{Stage: pass, Total: cases, Passed: cases - failing},
		Performance: result.Performance{Stage: pass, Profiler: "msprof", Warmup: 10, Active: 10, Conclusions: []string{"Memory bounds it."}},
	}
	for i := range cases {
		c := result.Case{
			ID: fmt.Sprintf("%s-%03d", name, i), Description: "大形状", Shape: []int64{32, int64(128 + i)}, DType: "float16", Status: result.Pass,
			Outputs: []result.Output{{Name: "y", Passed: true, MaxAbsErr: 1e-3, MeanAbsErr: 1e-5, MaxRelErr: 9e-4, MeanRelErr: 2e-5, CosineSim: 1}},
		}
		if i >= cases-failing {
			c.Status, c.Reason, c.Reproduce = result.Fail, "y[0, 3] is 1.5, not 1.25", "opdev-action run --op "+name+" --case "+c.ID
			c.Outputs[0].Passed, c.Outputs[0].MaxRelErr = false, 0.2
		}
		op.Precision.Cases = append(op.Precision.Cases, c)
	}
	if failing > 0 {
		op.Precision.Stage = result.Stage{Status: result.Fail, Reason: fmt.Sprintf("%d of %d cases fail; %s: wrong", failing, cases, op.Precision.Cases[cases-failing].ID)}
		op.Performance = result.Performance{Stage: result.Stage{Status: result.Skipped, Reason: "precision failed"}}
		return op
	}
	op.Performance.Speedup, op.Performance.Trend = 1.06, result.Slower
	op.Performance.Cases = []result.Timing{
		{ID: "small", Shape: []int64{128}, DType: "float16", OperatorUS: 4, BaselineUS: 5, Speedup: 1.25, Pipes: map[string]float64{"vec": 0.2, "mte2": 0.7}},
		{ID: "large", Shape: []int64{4096, 128}, DType: "float16", OperatorUS: 40, BaselineUS: 36, Speedup: 0.9, BaseUS: 30, Trend: result.Slower},
	}
	return op
}

// mixed returns a result that has one of everything.
func mixed(language string) *result.Result {
	broken, old := operator("gelu", 0, 0), operator("old_sum", 0, 0)
	broken.Change, broken.Phases[1].State = result.ChangeNew, "open"
	broken.Build = result.Stage{Status: result.Fail, Reason: "it does not compile", Diagnosis: &result.Diagnosis{
		Message: "no member named 'Gelu'", Path: "csrc/ops/gelu/op_kernel/gelu.cpp", Line: 40, Remedy: "include `lib/activation/gelu.h`",
		Excerpt: "/src/gelu.cpp:40:5: error\n\tGelu(y, x);", Log: "logs/build.log",
	}}
	broken.Tests, broken.Precision, broken.Performance = result.Stage{}, result.Precision{}, result.Performance{}
	old.Change, old.Via, old.Legacy = result.ChangeAffected, "csrc/common.h", true
	old.Precision.Stage = result.Stage{Status: result.Unverified, Reason: "it has no cases"}
	old.Performance = result.Performance{Stage: result.Stage{Status: result.Waived, Reason: "by the label", Warnings: []string{"the chip was busy"}}}
	note := finding
	note.Severity = checks.Warning
	return &result.Result{
		Version: 1, Verdict: result.VerdictFail, Reasons: []string{"gelu does not compile", "scale has wrong results"}, Unchecked: 2,
		Device: "npu", Head: strings.Repeat("a", 40), Base: strings.Repeat("b", 40), Seed: 7, Language: language,
		Environment: result.Environment{Opdev: "v1.0.0", CANN: "8.1"},
		Operators:   []result.Operator{operator("add", 2, 0), old, broken, operator("scale", 8, 7)},
		Findings:    []checks.Finding{finding, note},
		Untested:    []result.Untested{{Root: "csrc", Paths: []string{"csrc/util.cpp"}, Build: result.Stage{Status: result.Pass}}},
		Notices:     []result.Notice{{Path: "csrc/ops/add/test/add-test-cases.md", Message: "3 cases were removed"}},
	}
}

func markdown(t testing.TB, res *result.Result, options MarkdownOptions) string {
	return rendered(t, func(w io.Writer) error { return Markdown(w, res, options) })
}

func TestReportsAgainstExpectedFiles(t *testing.T) {
	options := MarkdownOptions{RunURL: "https://forge.test/run/1", Commit: strings.Repeat("c", 40)}
	for name, got := range map[string]string{
		"report.en.md":  markdown(t, mixed("en"), options),
		"report.zh.md":  markdown(t, mixed("zh"), options),
		"report.en.txt": rendered(t, func(w io.Writer) error { return Text(w, mixed("en"), false) }),
	} {
		path := filepath.Join("testdata", name)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
			t.Errorf("%s (go test -update rewrites it): %v\n%s", name, err, diff)
		}
	}
}

// library returns 50 operators of 200 cases each, of which the last ones have failing cases.
func library(failingOperators, failingCases int) *result.Result {
	res := &result.Result{Version: 1, Verdict: result.VerdictFail, Device: "npu"}
	for i := range 50 {
		failing := 0
		if i >= 50-failingOperators {
			failing = failingCases
			res.Reasons = append(res.Reasons, fmt.Sprintf("operator_%d has wrong results; see its failing cases", i))
		}
		res.Operators = append(res.Operators, operator(fmt.Sprint("operator_", i), 200, failing))
	}
	return res
}

const commentLimit = 65_000

func TestLargeReportKeepsFailuresFirst(t *testing.T) {
	options := MarkdownOptions{Limit: commentLimit, RunURL: "https://forge.test/run/1"}
	few := markdown(t, library(3, 40), options)
	if got := strings.Count(few, "is 1.5, not 1.25"); got != 120 {
		t.Errorf("%d of 120 failing cases are shown", got)
	}
	kept := strings.Count(few, "<summary>") - 3
	if want := fmt.Sprintf("size limit: %d full tables. All of it is in `report.md`, among [the run's artifacts](%s)", 97-kept, options.RunURL); !strings.Contains(few, want) {
		t.Errorf("want %q in\n%.1000s", want, few)
	}

	all := markdown(t, library(50, 200), options)
	if want := fmt.Sprintf("%d failing cases, 50 full tables", 10_000-strings.Count(all, "is 1.5, not 1.25")); !strings.Contains(all, want) {
		t.Errorf("want %q in\n%.1000s", want, all)
	}
	for i := range 50 {
		row := fmt.Sprintf("| `operator_%d` |", i)
		if !strings.Contains(few, row) || !strings.Contains(all, row) || !strings.Contains(all, fmt.Sprintf("| `operator_%d-000` |", i)) {
			t.Errorf("operator_%d lacks its row or its first failing case", i)
		}
	}
	if len(few) > commentLimit || len(all) > commentLimit {
		t.Errorf("%d and %d bytes", len(few), len(all))
	}
	if whole := markdown(t, library(50, 200), MarkdownOptions{}); strings.Contains(whole, "Left out") || strings.Count(whole, "is 1.5, not 1.25") != 10_000 {
		t.Error("the report without a limit is cut")
	}
}

func TestEveryLimitGivesAWholeDocument(t *testing.T) {
	for _, language := range []string{"en", "zh"} {
		whole := markdown(t, mixed(language), MarkdownOptions{})
		for limit := 700; limit < len(whole)+700; limit += 23 {
			got := markdown(t, mixed(language), MarkdownOptions{Limit: limit})
			if len(got) > limit || !utf8.ValidString(got) || strings.Count(got, "<details>") != strings.Count(got, "</details>") ||
				strings.Count(got, "```")%2 != 0 || got != whole && !strings.Contains(got, "`report.md`") {
				t.Fatalf("at %d bytes:\n%s", limit, got)
			}
		}
	}
	if err := Markdown(io.Discard, mixed("en"), MarkdownOptions{Limit: 50}); err == nil {
		t.Error("a report fits in 50 bytes")
	}
}

func TestACPURunClaimsNoChip(t *testing.T) {
	res := &result.Result{Verdict: result.VerdictPass, Device: "cpu", Environment: result.Environment{Chip: "Ascend910B1"}}
	if got := markdown(t, res, MarkdownOptions{}); !strings.Contains(got, "emulating Ascend910B1") {
		t.Error(got)
	}
}

func TestJSONIsReadBack(t *testing.T) {
	got, err := result.Read(strings.NewReader(rendered(t, func(w io.Writer) error { return JSON(w, mixed("zh")) })))
	if diff := cmp.Diff(mixed("zh"), got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestJUnit(t *testing.T) {
	res := mixed("en")
	scale := &res.Operators[3]
	scale.Precision.Cases[2].ID, scale.Precision.Cases[3].AlreadyFailing = scale.Precision.Cases[1].ID, true
	scale.Precision.Cases[1].Reason = "</failure>\x00]]>"
	var got struct {
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(rendered(t, func(w io.Writer) error { return JUnit(w, res) })), &got); err != nil {
		t.Fatal(err)
	}
	// The verdict, gelu's build, scale's precision and six of its cases fail.
	if want := (junitCounts{Tests: 32, Failures: 9, Skipped: 7}); got.junitCounts != want {
		t.Errorf("counts %+v, want %+v", got.junitCounts, want)
	}
	cases := got.Suites[4].Cases[5:]
	if cases[1].Name == cases[2].Name || !strings.HasPrefix(cases[1].Failure.Body, "</failure>\ufffd]]>") {
		t.Errorf("got %+v and %+v", cases[1], cases[2])
	}
}

func BenchmarkLargestComment(b *testing.B) {
	res := library(50, 200)
	for b.Loop() {
		markdown(b, res, MarkdownOptions{Limit: commentLimit})
	}
}

func TestAVerdictThatIsNotKnownIsNoPass(t *testing.T) {
	got := rendered(t, func(w io.Writer) error { return JUnit(w, &result.Result{Device: result.NPU}) })
	if !strings.Contains(got, `errors="1"`) {
		t.Error(got)
	}
}

// FuzzAnyResultThatIsReadRenders covers the job that posts a fork's result.
func FuzzAnyResultThatIsReadRenders(f *testing.F) {
	stored, err := os.ReadFile("../result/testdata/v1.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(stored), uint16(0))
	f.Add(`{"version": 1, "verdict": "pass", "device": "cpu", "operators": [{"name": "a", "precision": {"status": "fail", "cases": [{}]}}]}`, uint16(9))
	f.Fuzz(func(t *testing.T, text string, extra uint16) {
		res, err := result.Read(strings.NewReader(text))
		if err != nil {
			return
		}
		limit := 5000 + int(extra)
		if got := markdown(t, res, MarkdownOptions{Limit: limit, Untrusted: true}); len(got) > limit || !utf8.ValidString(got) || command.MatchString(got) {
			t.Errorf("within %d bytes:\n%s", limit, got)
		}
		if log := rendered(t, func(w io.Writer) error { return Text(w, res, false) }); command.MatchString(log) {
			t.Errorf("a command in the log:\n%s", log)
		}
		if err := xml.Unmarshal([]byte(rendered(t, func(w io.Writer) error { return JUnit(w, res) })), new(struct{})); err != nil {
			t.Error(err)
		}
	})
}
