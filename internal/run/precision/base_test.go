package precision

import (
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/result"
)

func TestFailingCasesAreTriedAtTheBase(t *testing.T) {
	inHalf := func(statement string) string {
		return kernelOf("y = x * 2\nif x.dtype == torch.float16:\n    " + statement + "\nreturn y")
	}
	wrong, worse := library{kernel: inHalf("y[0] *= 1.1")}, library{kernel: inHalf("y[0] *= 1.2")}
	raising := library{kernel: inHalf("raise RuntimeError('no float16')")}
	for name, test := range map[string]struct {
		base, head library
		status     result.Status
		already    int
	}{
		"the same":                      {wrong, wrong, result.Pass, 15},
		"better":                        {worse, wrong, result.Pass, 15},
		"worse":                         {wrong, worse, result.Fail, 0},
		"more elements":                 {wrong, library{kernel: inHalf("y[:2] *= 1.02")}, result.Fail, 0},
		"NaN for a small error":         {wrong, library{kernel: inHalf("y[0, 0] = torch.nan")}, result.Fail, 0},
		"right at the base":             {library{}, wrong, result.Fail, 0},
		"the same exception":            {raising, raising, result.Pass, 15},
		"a new dtype that is wrong":     {raising, wrong, result.Fail, 0},
		"an input is now changed":       {wrong, library{kernel: inHalf("y[0] *= 1.1; x.zero_()")}, result.Fail, 0},
		"the base does not load":        {library{kernel: "os.abort()"}, wrong, result.Fail, 0},
		"a new case shows an old fault": {library{kernel: wrong.kernel, lists: oneCase}, wrong, result.Fail, 0},
		"the base had no cases":         {library{kernel: wrong.kernel, document: "# to do"}, wrong, result.Fail, 0},
		"a dtype that only the cases gain": {
			library{kernel: raising.kernel, lists: strings.Replace(thirtyCases, "torch.float16, ", "", 1)}, raising, result.Fail, 0,
		},
		"one more case beside the old ones": {wrong, library{kernel: wrong.kernel, lists: thirtyCases + "GENERAL_SHAPES = [(9, 9)]"}, result.Fail, 15},
		"the inputs are edited": {
			raising, library{kernel: raising.kernel, lists: thirtyCases + "INPUT_LOW, INPUT_HIGH = 1, 2"}, result.Fail, 0,
		},
		"the reference is edited, and the base misses its own by more": {
			library{kernel: wrong.kernel, reference: "def ref(x):\n    return x * 7"}, wrong, result.Fail, 0,
		},
		"the reference is only reworded": {library{kernel: wrong.kernel, reference: "def ref(x):\n    return x + x"}, wrong, result.Pass, 15},
		"the change rewrites the reference": {
			library{kernel: kernelOf("return x * 7"), reference: "def ref(x):\n    return x * 7"}, wrong, result.Fail, 0,
		},
		"nothing passes": {library{kernel: kernelOf("return x * 3")}, library{kernel: kernelOf("return x * 3")}, result.Unverified, 30},
	} {
		t.Run(name, func(t *testing.T) {
			job := test.head.job(t)
			job.Base = func() *device.Built { return new(withPython(t, test.base.build(t))) }
			got := run(t, job)
			want(t, got, test.status)
			already := 0
			for _, c := range got.Cases {
				if c.AlreadyFailing {
					already++
				}
			}
			if already != test.already || got.Passed > got.Total/2 || got.Reason.IsZero() {
				t.Errorf("%d cases are already failing, want %d; %d pass: %s", already, test.already, got.Passed, got.Reason)
			}
		})
	}
}

func TestBaseIsBuiltOnlyForAFailure(t *testing.T) {
	job := library{lists: oneCase}.job(t)
	job.Base = func() *device.Built {
		t.Error("the base was built")
		return nil
	}
	want(t, run(t, job), result.Pass)

	job = library{lists: oneCase, kernel: kernelOf("return x * 3")}.job(t)
	job.Base = func() *device.Built { return nil }
	want(t, run(t, job), result.Fail)
}
