package project

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

var twoKernels = map[string]string{
	"csrc/common/shared.h": `#ifndef SHARED_H
#define SHARED_H
enum class Mode : uint8_t { Fast, Exact = 2 };
constexpr int BLOCK = 32;
template <typename T, int N = (1 + 1)> __aicore__ inline T Up(T n) { return (n + BLOCK) * N; }
extern "C" __global__ __aicore__ void of_another(GM_ADDR x) {}
extern "C" __global__ __aicore__ void shared_fill(GM_ADDR x) { fill(0); }
#endif
`,
	"csrc/ops/a/op_kernel/a.cpp": `#include "shared.h"
using namespace AscendC;
namespace a { namespace {
template <typename T> class Forward { public: __aicore__ inline void Process(); int n[2] = {1, 2}; };
class Backward : public Base { public: __aicore__ inline void Process(); };
template <typename T> __aicore__ inline void Forward<T>::Process() { Add(Up(n)); }
__aicore__ inline void Backward::Process() { Sub(Exact); }
} }
#define TYPED(T) extern "C" __global__ __aicore__ void typed_##T(GM_ADDR x) { Mul(T(3)); }
TYPED(half)
TYPED(float)
extern "C" {
__global__ __aicore__ void forward(GM_ADDR x) { a::Forward<half> op; op.Process(); }
}
template <typename T> __global__ __aicore__ __attribute__((aiv)) void backward(GM_ADDR x) { a::Backward op; op.Process(); }
__global__ __aicore__ void only_declared(GM_ADDR x);
#if __CCE_AICORE__ == 200
__global__ __aicore__ void old_chip(GM_ADDR x) { Div(); }
#endif
`,
	"csrc/ops/a/op_host/a.cpp": "void a() { EXEC_KERNEL_CMD(forward, 1); aclrtlaunch_shared_fill(1); }",
	"lib/util.py":              "import triton\n@triton.jit\ndef silu(x):\n    return x * 7\n@triton.jit\ndef unused(x):\n    tl.store(x + tl.program_id(0), 0)\n",
	"lib/b.py": `import torch_npu, triton
from .util import silu
SCALE = 5
@triton.jit
def offset():
    return tl.program_id(0) * SCALE
@triton.jit
def exported_helper(x):
    return x + 11
@triton.jit
def fwd(x):
    """Forward."""
    tl.store(x + offset(), tl.softmax(x))
@triton.autotune(configs=[], key=[])
@triton.jit
def bwd(x, n):
    tl.store(x + tl.program_id(0), silu(n))
def softmax(x):
    fwd[(1,)](x)
class Function:
    def backward(x):
        bwd[(13,)](x, 2)
`,
}

func kernelsOf(t testing.TB, files map[string]string) []Kernel {
	var all []Kernel
	for _, op := range projectOf(t, files).Operators() {
		all = append(all, op.Kernels()...)
	}
	return all
}

func TestTheKernelsOfAnOperator(t *testing.T) {
	var got []string
	for _, k := range kernelsOf(t, twoKernels) {
		got = append(got, fmt.Sprintf("%s:%d %t", k.Name, k.Line, k.Conditional))
	}
	want := "typed_*:9 false, forward:13 false, backward:15 false, old_chip:18 true, shared_fill:7 false, fwd:11 false, bwd:16 false"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %s", strings.Join(got, ", "))
	}
}

func TestAnEditChangesTheKernelsThatUseIt(t *testing.T) {
	before := kernelsOf(t, twoKernels)
	for _, edit := range [][3]string{
		{"Add(Up(n));", "Add(Up(n)) ; // again\n", ""},
		{"Add(Up", "Adds(Up", "forward"},
		{"{1, 2}", "{1, 3}", "forward"},
		{"BLOCK = 32", "BLOCK = 64", "forward"},
		{"Sub(", "Subs(", "backward"},
		{"Exact = 2", "Exact = 3", "backward"},
		{"T(3)", "T(4)", "typed_*"},
		{"TYPED(float)", "TYPED(int)", "typed_*"},
		{"fill(0)", "fill(1)", "shared_fill"},
		{"using namespace AscendC;", "#include <cstdint>", ""},
		{"Forward.", "The forward pass.", ""},
		{"SCALE = 5", "SCALE = 6", "fwd"},
		{"x * 7", "x * 8", "bwd"},
		{"key=[]", "key=['n']", "bwd"},
		{"x + 11", "x + 12", ""},
		{"fwd[(1,)]", "fwd[(2,)]", ""},
	} {
		files := maps.Clone(twoKernels)
		for name, text := range files {
			files[name] = strings.Replace(text, edit[0], edit[1], 1)
		}
		var changed []string
		for _, k := range kernelsOf(t, files) {
			if !slices.ContainsFunc(before, func(was Kernel) bool { return was.Digest == k.Digest }) {
				changed = append(changed, k.Name)
			}
		}
		if maps.Equal(files, twoKernels) || strings.Join(changed, " ") != edit[2] {
			t.Errorf("%q changes %q, want %q", edit[1], changed, edit[2])
		}
	}
}

// A kernel that a source defines is found whatever follows it.
func FuzzKernels(f *testing.F) {
	f.Add("#define K(T) __global__ void k_##T(int)\nOP_ADD(A)")
	f.Add("#define K(name) __global__ void name(\n}};( enum __global__ (")
	f.Add(strings.Repeat("#define ", 100_000))
	f.Fuzz(func(t *testing.T, source string) {
		if found := cppDefinitions("k.cpp", "__global__ void first(int x) {}\n"+source); !slices.Equal(found[0].kernels, []string{"first"}) {
			t.Errorf("%+v", found[0])
		}
	})
}
