package reporters

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/result"
)

const screenful = 50

func brief(t *testing.T, res *result.Result) string {
	return rendered(t, func(w io.Writer) error { return Brief(w, res, false) })
}

func resultOf(verdict result.Verdict, operators ...result.Operator) *result.Result {
	return &result.Result{Verdict: verdict, Device: result.NPU, Operators: operators}
}

func TestAPassingRunFitsOnAScreen(t *testing.T) {
	var operators []result.Operator
	for i := range 20 {
		operators = append(operators, operator(fmt.Sprint("op", i), 200, 0))
		if got := brief(t, resultOf(result.VerdictPass, operators...)); strings.Count(got, "\n") > screenful || !strings.Contains(got, "200/200") {
			t.Fatal(got)
		}
	}
}

func TestFailuresThatAreAlikeAreShownOnce(t *testing.T) {
	op := operator("scale", 60, 50)
	for i := range op.Precision.Cases {
		op.Precision.Cases[i].Reason = fmt.Sprintf("y: %d of 99 elements are wrong; the worst is %v: -%d.5e-07 where NaN is due", i, make([]int, i%3), i)
	}
	op.Precision.Cases[58].Reason = "y is float16 and the reference's is float32"
	got := brief(t, resultOf(result.VerdictFail, op))
	if strings.Count(got, "elements are wrong") != 1 || !strings.Contains(got, "scale-010 and 48 more like it: y: 10 of") || !strings.Contains(got, "scale-058: y is float16") {
		t.Error(got)
	}

	for i := range op.Precision.Cases {
		op.Precision.Cases[i].Reason = strings.Repeat("x", i)
	}
	if got := brief(t, resultOf(result.VerdictFail, op)); !strings.Contains(got, "- 44 more, which --verbose") {
		t.Error(got)
	}
}

func TestTheFirstLineCountsOldFailures(t *testing.T) {
	op := operator("scale", 8, 2)
	op.Precision.Stage = result.Stage{Status: result.Pass}
	op.Precision.Cases[6].AlreadyFailing, op.Precision.Cases[7].AlreadyFailing = true, true
	for language, want := range map[string][2]string{"en": {"opdev passed on NPU; 2 cases still failing, as at the base", "Nothing to fix"}, "zh": {"2 个用例与基线一样仍然失败", "无需修改"}} {
		res := resultOf(result.VerdictPass, op)
		res.Language = language
		for _, got := range []string{brief(t, res), markdown(t, res, MarkdownOptions{})} {
			if first, _, _ := strings.Cut(got, "\n"); !strings.Contains(first, want[0]) || strings.Contains(got, want[1]) {
				t.Error(got)
			}
		}
	}
}

func TestTheFirstLineNamesOnlyDevicesThatRan(t *testing.T) {
	unsupported, stopped := operator("a", 0, 0), operator("a", 0, 0)
	unsupported.Device, unsupported.Build.Status = result.CPU, result.Unsupported
	stopped.Checks.Status, stopped.Build.Status = result.Fail, result.Skipped
	for want, res := range map[string]*result.Result{
		"opdev passed without running anything": resultOf(result.VerdictPass),
		"opdev passed on NPU":                   resultOf(result.VerdictPass, unsupported, operator("a", 30, 0)),
		"opdev failed":                          resultOf(result.VerdictFail, stopped),
	} {
		res.Device = "cpu+npu"
		if got := Headline(res); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheTableShowsWhatRan(t *testing.T) {
	op := operator("scale", 2, 0)
	op.Kernels = []result.Kernel{{Name: "forward", Launched: true}, {Name: "backward"}}
	c := &op.Precision.Cases[1]
	c.InputShapes, c.InputDTypes = [][]int64{{4, 4}, {4}, {4}}, []string{"float32", "float32", "int32"}
	c.Uncounted, c.SameAs, op.Precision.Total, op.Precision.Passed = result.Repeated, "scale-000", 1, 1
	got := markdown(t, resultOf(result.VerdictPass, op), MarkdownOptions{})
	for _, want := range []string{"| 4×4, 4 | float32, int32 |", "not counted: same as scale-000", "1 of 1 cases pass; 1 more do not count", "ran: forward. Not seen to run: backward"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}
