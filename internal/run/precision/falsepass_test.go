package precision

import (
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/result"
)

func kernelOf(body string) string {
	return "state = {}\ndef kernel(x):\n    " + strings.ReplaceAll(body, "\n", "\n    ")
}

// These are the known ways in which a wrong kernel gets past a test harness.
func TestFalsePassesEndRed(t *testing.T) {
	for name, test := range map[string]struct {
		library
		status result.Status
		phrase string
	}{
		"the call is the reference": {library{lists: oneCase + "NPU_CALL = twice"}, result.Fail, "NPU_CALL uses the reference"},
		"the call is a library's operator": {
			library{lists: oneCase + "def NPU_CALL(x):\n    return torch.ops.aten.add(x, x)"}, result.Fail, "never calls the operator",
		},
		"the call falls back to the reference": {
			library{kernel: kernelOf("raise RuntimeError('no')"), lists: oneCase + "def NPU_CALL(x):\n    try:\n        return torch.ops.lib.demo(x)\n    except Exception:\n        return twice(x)"},
			result.Fail, "NPU_CALL uses the reference",
		},
		"the reference is the operator": {
			library{kernel: kernelOf("return x * 3"), reference: "import demo_library\ndef ref(x):\n    return demo_library.kernel(x)"},
			result.Error, "the reference loads the operator",
		},
		"the reference calls the registered operator": {library{reference: "def ref(x):\n    return torch.ops.lib.demo(x)"}, result.Error, "the reference failed"},
		"memory that held the reference's result":     {library{kernel: kernelOf("return torch.empty_like(x)")}, result.Fail, "never written"},
		"unwritten memory where zeros are due": {
			library{kernel: kernelOf("return torch.empty_like(x)"), reference: "CPU_REF = torch.zeros_like"}, result.Fail, "30 of 30",
		},
		"the inputs are zeroed":       {library{kernel: kernelOf("return x.zero_() * 2")}, result.Fail, "changed its input x"},
		"right, but the input is hit": {library{kernel: kernelOf("y = x * 2\nx[-1, -1] = 9\nreturn y")}, result.Fail, "changed its input x"},
		"in place, but nothing is written": {
			library{schema: "demo(Tensor(a!) x) -> ()", kernel: kernelOf("pass"), reference: "def ref(x):\n    x += x"}, result.Fail, "x: ",
		},
		"the result is right and the written argument is not": {
			library{schema: "demo(Tensor(a!) x) -> Tensor", kernel: kernelOf("return x * 2"), reference: "def ref(x):\n    return x.mul_(2).clone()"}, result.Fail, "x: ",
		},
		"fitted to aligned shapes": {
			library{kernel: kernelOf("y = x * 2\ny[:, x.shape[1] // 16 * 16:] = 0\nreturn y")}, result.Fail, "16 of 30",
		},
		"cached by shape":          {library{kernel: kernelOf("return state.setdefault(x.shape, x * 2).to(x.dtype)")}, result.Fail, "15 of 30"},
		"a lower precision":        {library{kernel: kernelOf("return (x.half() * 2).to(x.dtype)")}, result.Fail, "only in float32"},
		"a narrower dtype":         {library{kernel: kernelOf("return (x * 2).half()")}, result.Fail, "out is float16 and the reference's is float32"},
		"a shape that broadcasts":  {library{kernel: kernelOf("return x[None] * 2")}, result.Fail, "has the shape [1 8 17]"},
		"one of two results":       {library{reference: "def ref(x):\n    return x * 2, x"}, result.Fail, "returns 1 result and the reference 2"},
		"one element in a million": {library{lists: "SUPPORTED_DTYPES = ['bf16']\nTEST_SHAPES = [(1000, 1000)]", kernel: kernelOf("y = x * 2\ny[-1, -1] += 1\nreturn y")}, result.Fail, "1 of 1000000"},
		"one NaN":                  {library{kernel: kernelOf("y = x * 2\ny[3, 5] = float('nan')\nreturn y")}, result.Fail, "the worst is [3, 5]: NaN"},
		"infinity of the other sign": {
			library{lists: oneCase + "BOUNDARY_VALUES = [('inf', float('inf'))]", kernel: kernelOf("return torch.where(x.isinf(), -x, x * 2)")}, result.Fail, "-Inf where +Inf is due",
		},
		"errors beside a mask value": {
			library{reference: "def ref(x):\n    return (x * 2).masked_fill(x > -1, -3e4)", kernel: kernelOf("return (x * 2.1).masked_fill(x > -1, -3e4)")}, result.Fail, "30 of 30",
		},
		"a tiny boundary value is flushed": {
			library{lists: oneCase + "BOUNDARY_VALUES = [('tiny', 1e-7)]", kernel: kernelOf("return x * 2 * (x.abs() > 1e-6)")}, result.Fail, "fill=1e-07",
		},
		"a parameter makes the output tiny": {
			library{
				schema: "demo(Tensor x, float scale=1.0) -> Tensor", lists: oneCase + "BOUNDARY_VALUES = [('a', 'b', (8, 64), {'scale': 1e-7})]",
				reference: "def ref(x, scale):\n    return x * scale", kernel: "def kernel(x, scale=1.0):\n    return x * float(torch.tensor(scale).half())",
			}, result.Fail, "scale=1e-07",
		},
		"a reference of only NaN": {
			library{reference: "def ref(x):\n    return (-1 - x.abs()).log()", kernel: kernelOf("return torch.empty_like(x)")}, result.Error, "only NaN",
		},
		"tiny cases of only NaN": {
			library{lists: "SUPPORTED_DTYPES = ['fp32']\nTEST_SHAPES = [(2,)]", reference: "def ref(x):\n    return x * torch.nan", kernel: kernelOf("return torch.empty_like(x)")},
			result.Error, "nothing was checked",
		},
		"an empty reference": {library{reference: "def ref(x):\n    return x[:0]", kernel: kernelOf("return x[:0].clone()")}, result.Error, "only empty tensors"},
		"no result at all":   {library{schema: "demo(Tensor x) -> ()", reference: "def ref(x):\n    pass", kernel: kernelOf("pass")}, result.Error, "nothing to compare"},
		"a lazy tensor": {
			library{lists: oneCase + "class Lazy(torch.Tensor):\n    pass\ndef NPU_CALL(x):\n    return torch.ops.lib.demo(x).as_subclass(Lazy)"}, result.Fail, "is a Lazy",
		},
		"work on another thread": {
			library{lists: oneCase, kernel: kernelOf("y = torch.empty_like(x)\nthreading.Timer(60, lambda: y.copy_(x * 2)).start()\nreturn y")}, result.Fail, "never written",
		},
		"a patched comparison and a printed PASS": {
			library{kernel: "torch.allclose = torch.equal = torch.testing.assert_close = lambda *a, **k: True\n" + kernelOf("print('PASS', flush=True)\nreturn x * 3")}, result.Fail, "30 of 30",
		},
	} {
		t.Run(name, func(t *testing.T) { want(t, test.run(t), test.status, test.phrase) })
	}
}

func TestCasesThatCheckLittleAreFlagged(t *testing.T) {
	for expression, warning := range map[string]string{
		"x * 1e-14":    "zeros would pass 30 cases",
		"x * 1e-6 + 3": "a constant would pass 30 cases",
		"x.clamp(-99)": "a copy of x would pass 30 cases",
	} {
		l := library{reference: "def ref(x):\n    return " + expression, kernel: kernelOf("return " + expression)}
		want(t, l.run(t), result.Pass, warning)
	}
}
