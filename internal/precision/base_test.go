package precision

import (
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
		"a new case shows an old fault": {library{kernel: wrong.kernel, lists: oneCase}, wrong, result.Pass, 15},
		"the base had no cases":         {library{kernel: wrong.kernel, document: "# to do"}, wrong, result.Pass, 15},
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
			if already != test.already || got.Passed > 15 || got.Reason == "" {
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
