package project

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

func projectOf(t testing.TB, texts map[string]string) *Project {
	t.Helper()
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	tree, err := view.Walk(files)
	if err != nil {
		t.Fatal(err)
	}
	return New(tree, config.Default())
}

const launcher = "import torch_npu, triton\n@triton.jit\ndef k(x):\n    tl.store(x, 1)\ndef run(x):\n    k[(1,)](x)\n"

func TestOperatorsOfEveryLayout(t *testing.T) {
	p := projectOf(t, map[string]string{
		"src/kernel/build.sh":                               "",
		"src/kernel/csrc/ops/a/op_host/op_host.cpp":         "",
		"src/kernel/csrc/ops/a/tests/ut/op_host/mock.cpp":   "",
		"src/kernel/csrc/ops/b/Design.md":                   "",
		"src/kernel/build/csrc/ops/a/op_kernel/copy.cpp":    "",
		"csrc/attention/c/op_kernel/kernel_c.cpp":           `#include "catlass/gemm.hpp"`,
		"csrc/attention/common/op_host/shared.cpp":          "",
		"csrc/attention/c/catlass/include/catlass/gemm.hpp": "",
		"third_party/x/op_kernel/x.cpp":                     "",
		"docs/guide/design.md":                              "",
		"lib/d.py":                                          launcher,
		"lib/test_d.py":                                     launcher,
		"docs/ops/d/design.md":                              "",
		"lib/e/e.py":                                        launcher,
	})
	var got []string
	for _, op := range p.Operators() {
		got = append(got, fmt.Sprintf("%s %s %s in %s, %d sources", op.Name, op.Workflow(), op.DesignPath(), op.Root().Dir, len(op.Sources())))
	}
	want := []string{
		"c catlass csrc/attention/c/design.md in ., 1 sources",
		"d triton docs/ops/d/design.md in ., 1 sources",
		"e triton lib/e/design.md in ., 1 sources",
		"a ascendc src/kernel/csrc/ops/a/design.md in src/kernel, 1 sources",
		"b ascendc src/kernel/csrc/ops/b/Design.md in src/kernel, 0 sources",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

const registration = `
// m.def("commented(Tensor x) -> Tensor");
TORCH_LIBRARY_FRAGMENT(npu, m) {
    m.def(
        "scan(Tensor x, str? mode=\"a\", "
        "Tensor(a!) out) -> ()");
    m.def("version() -> str", []() { return f(1); });
#ifdef BUILD_CATLASS_MODULE
    m.def(R"(other::mm.out(Tensor a) -> Tensor)");
#endif
}
TORCH_LIBRARY_IMPL(npu, PrivateUse1, m) {
    m.impl("scan",
           TORCH_FN(kernels::run_scan));
}
TORCH_LIBRARY_EXPAND(CONCAT(_C, _ascend), ops) { ops.impl("scan", torch::kMeta, &meta::scan_meta); }
PYBIND11_MODULE(lib, m) { m.def("python_only", &f); }
`

func TestEntries(t *testing.T) {
	p := projectOf(t, map[string]string{
		"csrc/pytorch_extensions.cpp":      registration,
		"csrc/ops.h":                       "#ifndef OPS_H\n#define OPS_H\nnamespace kernels {\nstd::tuple<A, B>\nrun_scan(const A &x, int n = f(1));\nstruct S { void method(); };\n}\n#endif\n",
		"csrc/CMakeLists.txt":              "FILE(GLOB SRCS ${BASE}/prefix/op_host/host.cpp)\n# ${BASE}/old/op_host/old.cpp\nIF(X)\n  list(APPEND SRCS \"${BASE}/mm/op_kernel/mm.cpp\")\nendif()\n",
		"csrc/prefix/op_host/host.cpp":     "namespace kernels { HOST_API void run_scan(const A &x) { EXEC_KERNEL_CMD(scan, 1, x); } }",
		"csrc/prefix/op_kernel/kernel.cpp": "",
	})
	op := p.Operators()[0]
	var got []string
	for _, e := range op.Root().Entries() {
		got = append(got, strings.Join(strings.Fields(fmt.Sprint(e.Line, " ", e.Namespace, " ", e.Name, " ", e.Function, " ", e.Dispatch, " ", e.Conditional, op.Root().OwnerOf(e) == op)), " "))
	}
	want := []string{
		"1 prefix false true", "4 mm true false", "5 run_scan run_scan false true",
		"4 npu scan false true", "7 npu version [] false false", "9 other mm true false",
		"13 npu scan run_scan PrivateUse1 false true", "16 scan scan_meta Meta false true",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if schema := op.Schemas()[0].Text; schema != `scan(Tensor x, str? mode="a", Tensor(a!) out) -> ()` {
		t.Errorf("schema %q", schema)
	}
}

func FuzzEntries(f *testing.F) {
	f.Add(registration)
	f.Add(`TORCH_LIBRARY(npu, m) { m.def("a(Tensor x) -> Tensor").impl("a", run); }`)
	f.Add("set(S a/op_host/b.cpp a/op_host/b.cpp)\nint f(); }}} #if\n")
	f.Fuzz(func(t *testing.T, text string) {
		p := projectOf(t, map[string]string{"csrc/register.cpp": text, "csrc/ops.h": text, "csrc/CMakeLists.txt": text})
		for _, name := range p.Files.Paths() {
			decoded, _ := p.Text(name)
			end := 0
			for _, e := range p.EntriesOf(name) {
				if e.Start < end || e.End < e.Start || e.End > len(decoded) {
					t.Fatalf("%+v overlaps another entry or the end", e)
				}
				end = e.End
			}
		}
	})
}

func TestAHostWithoutAKernelHasCodeOnceItComputes(t *testing.T) {
	for host, want := range map[string]bool{
		"at::Tensor f(const at::Tensor &x) { return at::empty_like(x); }":          false,
		"at::Tensor f(at::Tensor x) { for (int i = 0; i < 4; ++i) x[i] = i; }":     true,
		"at::Tensor f(const at::Tensor &x) { /* EXEC_KERNEL_CMD(f, 1, x); */ }":    false,
		"at::Tensor f(const at::Tensor &x) { kernel<<<1, nullptr, stream>>>(x); }": true,
	} {
		if got := projectOf(t, map[string]string{"csrc/f/op_host/f.cpp": host}).Operators()[0].HasCode(); got != want {
			t.Errorf("%s: has code is %v", host, got)
		}
	}
}

func TestAnIncludeIsOwnThenSharedThenAnothers(t *testing.T) {
	p := projectOf(t, map[string]string{
		"csrc/a/op_kernel/common.h": "", "csrc/a/op_kernel/only.h": "", "csrc/utils/common.h": "",
		"csrc/b/op_host/b.cpp": "#include \"common.h\"\n#include \"only.h\"\n",
		"csrc/a/op_host/a.cpp": "#include \"common.h\"\n",
	})
	got := [][]string{p.Operators()[0].Dependencies(), p.Operators()[1].Dependencies()}
	if diff := cmp.Diff([][]string{nil, {"csrc/a/op_kernel/only.h", "csrc/utils/common.h"}}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzImports(f *testing.F) {
	f.Add("from . import b as c, d\nimport pkg.b\nif TYPE_CHECKING:\n    from .b import *\n@c.wrap\ndef f():\n    from ..pkg.b import g\n")
	f.Fuzz(func(t *testing.T, source string) {
		files := view.New([]string{"pkg/__init__.py", "pkg/a.py", "pkg/b.py"}, func(string) ([]byte, error) { return []byte(source), nil })
		p := New(files, config.Default())
		reached := p.importedBy([]string{"pkg/a.py"})
		for name := range reached {
			if name != "pkg/a.py" && !slices.ContainsFunc(files.Paths(), func(other string) bool { return reached[other] && slices.Contains(p.Uses(other), name) }) {
				t.Errorf("%s is reached, but nothing that is reached imports it", name)
			}
		}
	})
}

func TestATestFileIsAScriptIfPytestWouldCollectNothing(t *testing.T) {
	for source, want := range map[string]bool{
		"print(f(x))": true,
		"class TestCase:\n    def run(self): pass":     true,
		"def test_f(): pass":                           false,
		"class TestF:\n    def test_small(self): pass": false,
		"class TestHalf(Common):\n    dtype = half":    false,
	} {
		p := projectOf(t, map[string]string{"csrc/f/op_host/f.cpp": "", "tests/test_f.py": source})
		if got := p.Operators()[0].TestsAreScripts(); got != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}

// The value is that of the first release, whose reports must not become stale.
func TestTheDigestOfAnOperatorThatImportsNothingStays(t *testing.T) {
	p := projectOf(t, map[string]string{
		"ops/relu/op_kernel/relu.cpp":      "void f() { Relu(y, x); }",
		"ops/relu/test/relu-test-cases.md": "~~~python\nimport torch\nimport usage\ndef CPU_REF(x): return torch.relu(x)\nusage.show()\n~~~\n",
		"ops/relu/test/conftest.py":        "",
		"usage.py":                         "",
	})
	if got := p.Operators()[0].Digest(); got != "a261472ea1e4d921e341bfe0860378ad" {
		t.Error(got)
	}
}

func TestDocumentsMakeAnOperatorOfAModuleWithoutALaunch(t *testing.T) {
	const kernel = "import torch_npu, triton\n@triton.jit\ndef k(x):\n    tl.store(x, 1)\n"
	p := projectOf(t, map[string]string{
		"lib/scale.py": kernel, "docs/ops/scale/design.md": "",
		"lib/helper.py":        kernel,
		"lib/kernels/shift.py": kernel, "lib/shift.py": launcher, "docs/ops/shift/design.md": "",
	})
	var got []string
	for _, op := range p.Operators() {
		got = append(got, op.Module+" "+string(op.Workflow())+" "+op.Dir)
	}
	if want := []string{"lib/scale.py triton docs/ops/scale", "lib/shift.py triton docs/ops/shift"}; !slices.Equal(got, want) || p.OperatorOf("lib/scale.py") != p.Operators()[0] {
		t.Errorf("got %q", got)
	}
}
