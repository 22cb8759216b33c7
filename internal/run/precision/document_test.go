package precision

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

const (
	weighted = "demo(Tensor x, Tensor weight, float eps=1e-6) -> Tensor"
	// weightedKernel checks its arguments as a host does.
	weightedKernel = `def kernel(x, weight, eps=1e-6):
    if weight.dim() != 1:
        raise RuntimeError("weight must be 1-dimensional")
    return x * weight + eps`
	weightedReference = "def ref(x, weight, eps=1e-6):\n    return x * weight + eps"
)

// Each of these documents has a correct operator, and must pass without a warning.
func TestDocumentForms(t *testing.T) {
	for name, l := range map[string]library{
		"usage snippets and their imports are left alone": {lists: oneCase + `
import torch_npu, math
import demo_library
output = demo_library.run(x.npu())
B, H = shape
def unused():
    return torch_npu`, reference: "import math, torch_npu\ndef twice(x: Tensor | None):\n    B = math.sqrt(4)\n    return x * B"},
		"a snippet that is no Python":  {document: "## 算子标杆\n" + fenced("def twice(x):\n    return x * 2") + fenced(">>> demo(x) → y") + "## 用例\n" + fenced(oneCase)},
		"as Windows saves it":          {document: "\ufeff" + strings.ReplaceAll("# demo\n## Baseline\n"+fenced("def twice(x):\n    return x * 2")+fenced(oneCase), "\n", "\r\n")},
		"CPU_REF among helpers":        {reference: "from operator import *\nFACTOR = 2\ndef helper(x):\n    return mul(x, FACTOR)\ndef other(x):\n    return helper(x)\nCPU_REF = other"},
		"a built-in as the reference":  {reference: "CPU_REF = torch.neg", schema: "demo(Tensor x, bool fast=True) -> Tensor", kernel: "def kernel(x, fast=True):\n    return -x"},
		"the reference is given dtype": {reference: "def ref(x, dtype):\n    return (x.double() * 2).to(dtype)"},
		"a range of inputs": {
			lists: oneCase + "INPUT_LOW, INPUT_HIGH = 1.0, 9.0", reference: "CPU_REF = torch.acosh",
			kernel: "def kernel(x):\n    assert 1 <= x.min() < 2 and 8 < x.max() <= 9\n    return x.acosh()",
		},
		"several inputs, parameters and a keyword": {
			schema:    "demo(Tensor a, Tensor b, int shift, *, float alpha=1.5) -> Tensor",
			lists:     "SUPPORTED_DTYPES = ['float32']\nTEST_SHAPES = [('2D', 'rows', (8, 64), {'shift': 1})]\nBOUNDARY_VALUES = [('a', 'b', (40,), {'shift': 2, 'alpha': 3.0})]",
			kernel:    "def kernel(a, b, shift, *, alpha=1.5):\n    assert not a.equal(b) and alpha == 1.5 * shift\n    return a + alpha * b + shift",
			reference: "def ref(a, b, shift, *, alpha):\n    return a + alpha * b + shift",
		},
		"integers and booleans": {
			schema: "demo(Tensor x) -> (Tensor, Tensor, int)", lists: "SUPPORTED_DTYPES = [torch.bool, torch.uint8, torch.int8, torch.int32, torch.int64]\nTEST_SHAPES = [(8, 64)]",
			reference: "def ref(x):\n    return ~x, x > 0, x.numel()", kernel: "def kernel(x):\n    return ~x, x > 0, x.numel()",
		},
		"NaN, infinity, no elements and no dimensions": {
			lists: thirtyCases + "GENERAL_SHAPES = [('a', 'b', (0, 4)), ('a', 'b', ())]\nBOUNDARY_VALUES = [('a', float('nan')), ('b', float('-inf')), ('c', 1e30), ('d', 0)]",
		},
		"lists, None, text and a dtype as arguments": {
			schema:    "demo(Tensor[] xs, Tensor? bias, str mode, ScalarType to) -> (Tensor[], Tensor?)",
			lists:     oneCase + "def MAKE_INPUTS(shape, dtype):\n    x = torch.randn(shape)\n    return dict(mode='中', to=torch.half, bias=None, xs=[x, x])",
			kernel:    "def kernel(xs, bias, mode, to):\n    assert mode == '中' and xs[0].data_ptr() == xs[1].data_ptr()\n    return [x.to(to) for x in xs], bias",
			reference: "def ref(xs, bias, mode, to):\n    return [x.to(to) for x in xs], bias",
		},
		"a view stays a view": {
			lists:  oneCase + "def MAKE_INPUTS(shape, dtype):\n    return torch.randn(shape[1], 20)[:, 4:12].t().requires_grad_()",
			kernel: "def kernel(x):\n    assert x.stride() == (1, 20) and x.storage_offset() == 4\n    return x + x",
		},
		"NPU_CALL with arguments of its own": {
			schema: weighted, kernel: weightedKernel, reference: "def ref(x):\n    return x * x[0] + 0.5",
			lists: oneCase + "import demo_library\ndef NPU_CALL(x):\n    assert demo_library\n    return torch.ops.lib.demo(x, x[0], 0.5)",
		},
		"NPU_CALL as an overload": {lists: oneCase + "NPU_CALL = torch.ops.lib.demo.default"},
		"a namespace that a macro computes": {files: map[string]string{
			"csrc/register.cpp": "TORCH_LIBRARY_EXPAND(CONCAT(_C, _ascend), m) {\n  m.def(\"demo(Tensor x) -> Tensor\");\n}\n",
		}},
		"in place, as the reference is": {
			schema: "demo(Tensor(a!) x) -> ()", kernel: "def kernel(x):\n    x.mul_(2)", reference: "def ref(x):\n    x += x",
		},
		"in place, and the reference returns the new value": {schema: "demo(Tensor(a!) x) -> ()", kernel: "def kernel(x):\n    x.mul_(2)"},
		"in place and returned":                             {schema: "demo(Tensor(a!) x) -> Tensor(a!)", kernel: "def kernel(x):\n    return x.mul_(2)"},
		"in place and returned, by the operator only": {
			schema: "demo(Tensor(a!) x) -> Tensor(a!)", kernel: "def kernel(x):\n    return x.mul_(2)", reference: "def ref(x):\n    x += x",
		},
		"MUTATES leaves a workspace out": {
			schema: "demo(Tensor state, Tensor(w!) workspace) -> Tensor", lists: oneCase + "MUTATES = ['state']",
			kernel:    "def kernel(state, workspace):\n    workspace.zero_()\n    return -state.mul_(2)",
			reference: "def ref(state, workspace):\n    return state * -2, state * 2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := l.run(t)
			want(t, got, result.Pass)
			if got.Total == 0 || got.Warnings != nil {
				t.Errorf("%d cases, with the warnings %q", got.Total, got.Warnings)
			}
		})
	}
}

func TestTritonOperatorIsItsModulesFunction(t *testing.T) {
	const module = `
def unused():
    import triton, torch_npu
    demo_kernel[grid](x)
def demo(x, factor: float = 2.0):
    return x * factor
`
	triton := func(reference, lists string) outcome.Precision {
		dir := writeTree(t, map[string]string{
			"ascend_ops/demo.py":               module,
			"docs/ops/demo/demo-test-cases.md": "## Baseline\n" + fenced(reference) + "## Cases\n" + fenced(oneCase+lists),
		})
		job := library{}.job(t)
		job.Head.Dir, job.Head.Operator = dir, operatorIn(t, dir, "demo")
		job.Head.Runtime.Dir, job.Head.Runtime.PythonPath, job.Head.Runtime.Imports, job.Head.Runtime.Module = dir, []string{dir}, nil, "ascend_ops.demo"
		return run(t, job)
	}
	const reference = "def ref(x, factor=2):\n    return x * factor"
	want(t, triton(reference, "BOUNDARY_VALUES = [('a', 'b', (40,), {'factor': 3.0})]"), result.Pass)
	want(t, triton(reference, "from ascend_ops.demo import demo\ndef NPU_CALL(x):\n    return demo(x)"), result.Pass)
	want(t, triton(reference, "import ascend_ops.demo\ndef NPU_CALL(x):\n    return ascend_ops and x * 2"), result.Fail, "never calls the operator")
	want(t, triton("from ascend_ops.demo import demo as CPU_REF", ""), result.Error, "the reference loads the operator")
}

func TestEntriesThatCannotRunAreSaid(t *testing.T) {
	got := library{lists: `SUPPORTED_DTYPES = [torch.int8, "BF16 activations"]
TEST_SHAPES = [("2D", "rows", (8, 8)), ("flat", 48, 0.1)]
TEST_SHAPES += [("named", (40,))]
TEST_SHAPES.append(("2D", "appended", (9, 9)))
GENERAL_SHAPES = {"a": 1}
BOUNDARY_VALUES = ["all_disabled", ("prose", "every id is -1"), ("nan", float("nan")), ("one", 1), ("again", 1.0)]
if True:
    BOUNDARY_VALUES = [("two", 2)]`}.run(t)
	want(t, got, result.Pass, "'BF16 activations' in SUPPORTED_DTYPES is not run", "('flat', 48, 0.1) in TEST_SHAPES", "what line 16 adds to TEST_SHAPES",
		"what line 19 adds to BOUNDARY_VALUES", "GENERAL_SHAPES is not run", "'all_disabled' in BOUNDARY_VALUES", "('prose', 'every id is -1')", "8x8-int8-fill=nan is not run: int8 cannot hold nan")
	if want := []string{"8x8-int8", "40-int8", "8x8-int8-fill=1"}; !slices.Equal(ids(got, result.Pass), want) || got.Total != 3 {
		t.Errorf("the cases are %q of %d, want %q", ids(got, result.Pass), got.Total, want)
	}
}

func TestMistakesPointAtTheDocumentsLine(t *testing.T) {
	for name, test := range map[string]struct {
		library
		line   int
		phrase string
	}{
		"in the reference":        {library{reference: "def ref(x):\n    y = x\n    return y.nothing()"}, 8, "no attribute 'nothing'"},
		"a lower-case name":       {library{lists: "width = 8\nSUPPORTED_DTYPES = [torch.half]\nTEST_SHAPES = [('a', 'b', (width,))]"}, 15, "UPPER_CASE"},
		"a syntax error":          {library{lists: "SUPPORTED_DTYPES = [torch.half]\nTEST_SHAPES = [('a' 'b' 8)]"}, 14, "not valid Python"},
		"a broken addition":       {library{lists: oneCase + "```\n```python\nTEST_SHAPES += [('a', 'b' (8 8))]"}, 17, "not valid Python"},
		"a broken range":          {library{lists: oneCase + "```\n```python\nINPUT_LOW, INPUT_HIGH = 1 2"}, 17, "not valid Python"},
		"a broken reference":      {library{reference: "def ref(x):\n    return x *"}, 7, "not valid Python"},
		"an unknown argument":     {library{lists: oneCase + "MUTATES = ['y']"}, 15, "MUTATES names 'y'"},
		"half a range":            {library{lists: oneCase + "INPUT_LOW = 1"}, 15, "Set both"},
		"a reference on the chip": {library{reference: "def ref(x):\n    import torch_npu"}, 7, "run on the CPU"},
		"no return":               {library{lists: oneCase + "def MAKE_INPUTS(shape, dtype):\n    torch.randn(shape)"}, 15, "returns nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			got := test.run(t)
			want(t, got, result.Error, test.phrase)
			if d := got.Diagnosis; d.Path != casesPath || d.Line != test.line {
				t.Errorf("the place is %s:%d, want line %d", d.Path, d.Line, test.line)
			}
		})
	}
}

// Public documents are not written for opdev. Each must end in lines to add, and not in a traceback.
func TestPublicDocumentsAreToldWhatTheyLack(t *testing.T) {
	for name, test := range map[string]struct{ schema, phrase string }{
		"rms_norm":                     {"demo(Tensor input, Tensor weight, float eps=1e-6) -> Tensor", "generate_rms_norm_inputs(shape, dtype, **params)[:3]"},
		"moe_lora_build_combined_idx":  {"demo(Tensor a, Tensor b, Tensor c, Tensor d, int num_experts) -> Tensor", "num_experts = ..."},
		"mamba2_ssd_dt_bwd":            {"demo(Tensor x, bool softplus) -> Tensor", "softplus = ..."},
		"mamba2_ssd_bwd":               {"", "def CPU_REF(x)"},
		"mamba2_ssd_bwd_diag_finalize": {"", "SUPPORTED_DTYPES = [...]"},
	} {
		found, _ := doublestar.FilepathGlob(testrig.Sample(t, "documents", "**", name+"-test-cases.md"))
		if len(found) != 1 {
			t.Fatalf("the samples of %s are %q", name, found)
		}
		text, err := os.ReadFile(found[0])
		if err != nil {
			t.Fatal(err)
		}
		want(t, library{document: string(text), schema: test.schema}.run(t), result.Error, "the test-case document lacks", test.phrase)
	}
}

// Each document is mended by adding the lines that it is told to add, with each ... filled in.
func TestWhatIsLackingIsGivenAsLinesToAdd(t *testing.T) {
	const scaled = "BOUNDARY_VALUES = [('a', 'b', (4, 32), {'eps': 0.5}), ('c', 'd', (4, 32), {'scale': 9.0})]\n"
	for name, test := range map[string]struct {
		library
		phrase string
		blanks []string
	}{
		"params that the schema lacks": {
			library{schema: weighted, kernel: weightedKernel, reference: weightedReference, lists: oneCase + scaled},
			"its cases set scale", []string{"torch.randn(shape) * (scale or 1)", "torch.randn(shape[-1])"},
		},
		"a generator that the document already has": {
			library{schema: weighted, kernel: weightedKernel, reference: weightedReference, lists: oneCase + scaled + `
def generate(shape, dtype, eps=1e-6, scale=1.0):
    x, weight = torch.randn(shape) * scale, torch.randn(shape[-1])
    return x, weight, eps, ref(x, weight, eps)`},
			"generate(shape, dtype, **params)[:3]", nil,
		},
		"inputs that the host rejects": {
			library{schema: weighted, kernel: weightedKernel, reference: weightedReference, lists: oneCase + "GENERAL_SHAPES = [(64,)]"},
			"weight must be 1-dimensional", []string{"torch.randn(shape)", "torch.randn(shape[-1])"},
		},
		"a scalar without a default, and no reference": {
			library{schema: "demo(Tensor x, int n) -> Tensor", kernel: "def kernel(x, n):\n    return x * n", reference: "# see the design"},
			"nothing gives a value for n) and CPU_REF", []string{"torch.randn(shape).to(dtype)", "3", "x * n"},
		},
		"two functions in the baseline section": {
			library{reference: "def a(x):\n    return x\ndef b(x):\n    return x * 2"}, "a or b", []string{"b"},
		},
		"no lists": {library{lists: "# to do"}, "lacks SUPPORTED_DTYPES", []string{"torch.half", "(8, 8)"}},
		"no schema": {
			library{files: map[string]string{"csrc/register.cpp": ""}}, "no m.def registers", []string{"torch.ops.lib.demo(x)"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := test.library
			got := l.run(t)
			want(t, got, result.Error, test.phrase)
			if l.lists == "" {
				l.lists = thirtyCases
			}
			lines, lists := got.Diagnosis.Excerpt, l.lists+"\n"
			if test.blanks != nil {
				l.lists = lists + lines
				want(t, l.run(t), result.Error)
			}
			for _, blank := range test.blanks {
				lines = strings.Replace(lines, "...", blank, 1)
			}
			l.lists = lists + lines
			want(t, l.run(t), result.Pass)
		})
	}
}

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	for lists, phrase := range map[string]string{
		"TEST_SHAPES = [(n,) for n in range(10_001)]": "10001 cases, and the limit is 10000",
		"TEST_SHAPES = [(1 << 40,)]":                  "4096.0 GiB, which is over the limit of 8 GiB",
		"TEST_SHAPES = [(1,)]\ndef MAKE_INPUTS(shape, dtype):\n    return [[torch.empty(1 << 28) for _ in range(17)]]": "MAKE_INPUTS needs too much memory",
		// Memory that is never touched costs nothing.
		"TEST_SHAPES = [(1,)]\ndef MAKE_INPUTS(shape, dtype):\n    return [[torch.empty(1 << 28) for _ in range(9)]]": "over the limit of 8 GiB",
	} {
		want(t, library{lists: "SUPPORTED_DTYPES = [torch.float32]\n" + lists}.run(t), result.Error, phrase)
	}
}
