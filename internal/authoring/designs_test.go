package authoring_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/project"
)

const smallDesign = `## Signature

    at::Tensor f(const at::Tensor &x, const at::Tensor &w, double eps = 1e-6f);

| Name | Type | dtype | Shape | Constraints |
|---|---|---|---|---|
| x | Tensor | float16/float32 | [M, N] | N % 8 == 0; values in (0, 9] |
| w | Tensor | float16/float32 | [N] | |

## PyTorch reference

~~~python
x * w + eps
~~~

## Pseudocode

~~~cpp
Mul(yLocal, xLocal, wLocal, count);
~~~

## UB allocation

| Buffer | Size | Count |
|---|---|---|
| inQueueX | tileLength * 4 | 2 |
| inQueueW | tileLength * 4 | 1 |
| outQueueY | tileLength * 4 | 2 |
`

// written returns all that the generators have written for an operator.
func written(op *project.Operator) (all string) {
	for _, name := range op.Project.Files.Paths() {
		if text, _ := op.Project.Text(name); name != op.DesignPath() {
			all += text
		}
	}
	return all
}

func numbered(format string, count int) (text string) {
	for i := range count {
		text += fmt.Sprintf(format, i)
	}
	return text
}

func TestWhatAChangeToTheDesignGives(t *testing.T) {
	const reference, lastRow = "x * w + eps", "| outQueueY | tileLength * 4 | 2 |\n"
	for _, c := range []struct{ old, replacement, want string }{
		{"double eps = 1e-6f", "int64_t eps = 2LL", "int eps=2) -> Tensor"},
		{"double eps", "double shape", "def MAKE_INPUTS(shape, dtype, shape_=1e-6)"},
		{reference, "F.rms_norm", "return F.rms_norm(x, w, eps)"},
		{reference, "@torch.no_grad()\ndef ref(w, x, *, eps):\n    return x * w", "return ref(w.float(), x.float(), eps=eps).to(x.dtype)"},
		{reference, "def ref(a, b):\n    if a.dim() < 2:\n        raise ValueError\n    return a * b\nprint(ref(p, q))", "return ref(x, w)\n"},
		{reference, "by = 2\ndef ref(x, w):\n    return x * by", `uses "by"`},
		{"(0, 9] |\n| w | Tensor | float16/float32 | [N]", "(0, 9]; the last dimension is at most 40 |\n| w | Tensor | float16/float32 | [N, K]", `"aligned sizes", (64, 40, `},
		{"N % 8 == 0", "N % 8 == 0; M * N <= 4096", `the limit "M * N <= 4096" is not understood`},
		{"N % 8 == 0", "N <= 16384", "but a row of more than"},
		{"N % 8", "K % 8", "since no input has a dimension K"},
		{"N % 8", "N % 16", "## 约束条件\n\n- `x`：N % 16 == 0；values in (0, 9]"},
	} {
		op, notes, refusal := generate(t, strings.Replace(smallDesign, c.old, c.replacement, 1))
		if text := strings.ReplaceAll(written(op)+fmt.Sprint(notes), "the nearest allowed to: ", ""); refusal != nil || !strings.Contains(text, c.want) {
			t.Errorf("with %q: %v; want %q", c.replacement, refusal, c.want)
		}
	}
	for _, c := range []struct{ old, replacement, refusal string }{
		{"1e-6f", "DEFAULT_EPS", "the value of DEFAULT_EPS, the default of eps"},
		{"1e-6f", "torch.pi", "a schema cannot have torch.pi"},
		{"(0, 9]", "[5, 1]", "a range of values"},
		{"(0, 9]", "[1e6, 1e9]", "a range of values"},
		{"(0, 9]", "(0, 1e-30)", "a range of values"},
		{"double eps", "double x", `the argument "x" a name of its own`},
		{"double eps", "double torch", `the argument "torch" a name of its own`},
		{"double eps", "double ubBytes", `named "ubBytes"`},
		{lastRow, lastRow + "\n" + strings.Repeat("More words.\n", 22_000), "limit of 256 KiB"},
		{"double eps", numbered("int a%d, ", 62) + "double eps", "at most 64 arguments"},
		{"[N]", "[" + numbered("D%d, ", 16) + "N]", "at most 16 dimensions"},
		{lastRow, lastRow + numbered("| tmp%d | 32 | 1 |\n", 62), "at most 64 buffers"},
		{lastRow, lastRow + numbered("| tmp%d_ | 32 | 31 |\n", 2), "at most 64 buffers"},
		{lastRow, lastRow + "| tmp | 32 | 33 |\n", "a count of at most 32"},
	} {
		if _, _, refusal := generate(t, strings.Replace(smallDesign, c.old, c.replacement, 1)); refusal == nil || !strings.Contains(refusal.Error(), c.refusal) {
			t.Errorf("with %.60q: got %v, want %q", c.replacement, refusal, c.refusal)
		}
	}
}
