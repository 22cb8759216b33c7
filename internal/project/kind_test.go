package project

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestKindsAndInterfaces(t *testing.T) {
	const def = `class Norm : public OpDef { Norm() { Input("x"); Output("y"); Output("z"); Attr("eps").Float(0.5); } };`
	p := projectOf(t, map[string]string{
		"csrc/register.cpp": `TORCH_LIBRARY(lib, m) {
			m.def("scale(Tensor x, *, float by=1.0) -> Tensor"); m.def("bound(Tensor(a!) x) -> ()"); m.def("bare", &bare); }`,
		"csrc/ops/scale/op_host/scale.cpp": "void scale() { EXEC_KERNEL_CMD(scale, 8); }",
		"csrc/ops/bare/op_host/bare.cpp":   "void bare() {}",
		"csrc/ops/norm/op_host/def.cpp":    def,
		"csrc/ops/bound/op_host/def.cpp":   def,
		"csrc/ops/mixed/op_host/def.cpp":   def + "void mixed() { ACLRT_LAUNCH_KERNEL(mixed)(8); }",
		"csrc/ops/planned/design.md":       "# planned\n\nImplementation path: Triton\n",
		"lib/gelu.py":                      launcher + "def gelu(x: torch.Tensor, exact=True) -> torch.Tensor:\n    pass\n",
	})
	got := map[string]string{}
	for _, op := range p.Operators() {
		got[op.Name] = string(op.Kind())
		if i := op.Interface(); i != nil {
			got[op.Name] += fmt.Sprintf(": %s %s%v -> %s at %s:%d", i.Namespace, i.Name, i.Parameters(), i.Result, i.Path, i.Line)
		}
	}
	want := map[string]string{
		"scale":   "direct launch: lib scale[x * by=1.0] -> Tensor at csrc/register.cpp:2",
		"bare":    "direct launch",
		"mixed":   "direct launch",
		"norm":    "OpDef:  Norm[x eps=0.5] -> (Tensor, Tensor) at csrc/ops/norm/op_host/def.cpp:1",
		"bound":   "OpDef: lib bound[x] -> None at csrc/register.cpp:2",
		"planned": "Triton",
		"gelu":    "Triton:  gelu[x exact=True] -> Tensor at lib/gelu.py:7",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
