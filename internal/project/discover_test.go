package project

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOperatorsInTheLayoutsOfCANNsLibraries(t *testing.T) {
	const def, entry = "OP_ADD(Some);", "__global__ __aicore__ void some(GM_ADDR x) { GET_TILING_DATA(data, x); "
	const single = "__global__ void k() {} void run() { k<<<1>>>(); } TORCH_LIBRARY(EXTENSION_MODULE_NAME, m) { m.def(\"f(Tensor x) -> Tensor\"); }"
	p := projectOf(t, map[string]string{
		"common/inc/op_host/shared.h":              "",
		"math/skeleton/op_host/def.cpp":            def,
		"math/skeleton/op_kernel/skeleton.cpp":     entry + "}",
		"math/simt/op_host/def.cpp":                def,
		"math/simt/op_kernel/simt.cpp":             entry + "Simt::VF_CALL<Work>(Simt::Dim3(8), x); }",
		"math/borrower/op_host/def.cpp":            def,
		"math/borrower/op_kernel/borrower.cpp":     "#include \"../simt/work.h\"\n" + entry + "Work(x).Process(); }",
		"math/simt/op_kernel/work.h":               "",
		"math/on_cpu/op_kernel_aicpu/on_cpu.cpp":   "uint32_t OnCpu::Compute(CpuKernelContext &context) { return 0; }",
		"extra/single/single.cpp":                  single,
		"extra/for_a_chip/dav-2201/for_a_chip.asc": single,
		"extra/helper/helper.cpp":                  "void helper() {}",
	})
	type seen struct {
		Kind    Kind
		HasCode bool
	}
	got := map[string]seen{}
	for _, op := range p.NativeOperators() {
		got[op.Dir] = seen{op.Kind(), op.HasCode()}
	}
	want := map[string]seen{
		"math/skeleton": {KindOpDef, false}, "math/simt": {KindOpDef, true}, "math/borrower": {KindOpDef, true}, "math/on_cpu": {KindOpDef, true},
		"extra/single": {KindDirect, true}, "extra/for_a_chip": {KindDirect, true},
	}
	if diff := cmp.Diff(want, got); diff != "" || len(p.Operators()) != len(want) {
		t.Errorf("of %d operators: %s", len(p.Operators()), diff)
	}
	if namespace := p.OperatorOf("extra/single/single.cpp").Call().Namespace; namespace != "" {
		t.Errorf("the macro %s is taken for a namespace", namespace)
	}
}

func TestAKernelsIncludeIsNotItsHostsNamesake(t *testing.T) {
	p := projectOf(t, map[string]string{"common/op_host/common.h": "", "common/op_kernel/common.h": "", "include/api/calls.h": "", "lib/csrc/a.cpp": ""})
	for _, c := range [][3]string{{"add/op_kernel/add.cpp", "common.h", "common/op_kernel/common.h"}, {"lib/csrc/a.cpp", "api/calls.h", "include/api/calls.h"}} {
		if got := p.ResolveInclude(c[0], c[1]); got != c[2] {
			t.Errorf("%s finds %q for %s", c[0], got, c[1])
		}
	}
}
