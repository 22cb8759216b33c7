package precision

import (
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/result"
)

func (l library) runInFull(t *testing.T) outcome.Precision {
	job := l.job(t)
	job.AllowFew = false
	return run(t, job)
}

func TestCountsRestOnWhatReachedTheOperator(t *testing.T) {
	const sixty = "SUPPORTED_DTYPES = [torch.float16, torch.float32]\nTEST_SHAPES = [(8, 32 + n) for n in range(30)]\n"
	inputs := func(body string) string { return "def MAKE_INPUTS(shape, dtype, **params):\n    return " + body + "\n" }
	call := func(body string) string {
		return "def NPU_CALL(x):\n    demo = torch.ops.lib.demo\n    return " + body + "\n"
	}
	for name, test := range map[string]struct {
		lists  string
		status result.Status
		total  int
		phrase string
	}{
		"the dtype is forgotten": {sixty + inputs("torch.randn(shape)"), result.Fail, 30, "lists float16, which no case tests: in 8x32-float16 the operator met only float32"},
		"the shape is ignored":   {sixty + inputs("torch.randn(8, 64).to(dtype)"), result.Fail, 2, "only 2 of the cases count"},
		"the params are ignored": {
			thirtyCases + "BOUNDARY_VALUES = [('a', 'b', (8, 17), {'scale': 9})]\n" + inputs("torch.randn(shape).to(dtype)"), result.Pass, 30, "the same inputs as in another (8x17-float16)",
		},
		"the params change only values": {
			thirtyCases + "BOUNDARY_VALUES = [('a', 'b', (8, 17), {'scale': 9}), ('one', 1.0)]\n" + inputs("(params.get('scale', 1) * torch.randn(shape)).to(dtype)"), result.Pass, 34, "",
		},
		"the shape changes only values": {sixty + inputs("(shape[1] * torch.randn(8, 64)).to(dtype)"), result.Pass, 60, ""},
		"the call casts":                {sixty + call("demo(x.float()).to(x.dtype)"), result.Fail, 30, "lists float16, which no case tests"},
		"the call pads the tail away": {
			sixty + call("demo(torch.nn.functional.pad(x, (0, -x.shape[1] % 32)))[:, :x.shape[1]]"), result.Fail, 4, "only 4 of the cases count",
		},
		"the call warms up first":            {sixty + call("(demo(torch.ones(4)), demo(x))[1]"), result.Pass, 60, ""},
		"the call passes the operator by":    {sixty + call("demo(x) if x.shape[1] == 32 else x + x"), result.Fail, 2, "in 58 cases, such as 8x33-float16, NPU_CALL never calls"},
		"the call passes it by in one dtype": {sixty + call("demo(x) if x.element_size() == 4 else x + x"), result.Fail, 30, "lists float16, which no case tests"},
	} {
		t.Run(name, func(t *testing.T) {
			got := library{lists: test.lists}.runInFull(t)
			if want(t, got, test.status, test.phrase); got.Total != test.total || got.Passed != test.total {
				t.Errorf("%d of %d pass, want %d\n%s", got.Passed, got.Total, test.total, said(got.Stage))
			}
		})
	}
}

func TestACaseRecordsItsInputs(t *testing.T) {
	got := library{lists: thirtyCases + "def MAKE_INPUTS(shape, dtype):\n    return torch.randn(shape[1])"}.run(t)
	want(t, got, result.Pass, "lists float16, which no case tests")
	c := got.Cases[0]
	if c.ID != "8x17-float16" || !slices.Equal(c.InputShapes[0], []int64{17}) || !slices.Equal(c.InputDTypes, []string{"float32"}) {
		t.Errorf("%+v", c)
	}
	if repeated := slices.DeleteFunc(got.Cases, func(c outcome.Case) bool { return c.Uncounted != result.Repeated || c.SameAs == "" }); len(repeated) != 15 {
		t.Errorf("%d cases are marked as repeated", len(repeated))
	}
}

func TestADtypeOfTheResultOnlyIsCovered(t *testing.T) {
	got := library{
		schema: "demo(Tensor x, ScalarType to) -> Tensor", kernel: "def kernel(x, to):\n    return x.to(to)", reference: "def ref(x, to):\n    return x.to(to)",
		lists: thirtyCases + "def MAKE_INPUTS(shape, dtype):\n    return torch.randint(9, shape), dtype",
	}.runInFull(t)
	if want(t, got, result.Pass); strings.Contains(said(got.Stage), "not counted") {
		t.Error(said(got.Stage))
	}
}
