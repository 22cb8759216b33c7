package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/repo/git"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

const library = `
-- README.md --
-- build.sh --
-- csrc/CMakeLists.txt --
set(SOURCES
    ${BASE}/ops/gelu/op_host/gelu.cpp
    ${BASE}/ops/relu/op_host/relu.cpp
)
-- csrc/register.cpp --
TORCH_LIBRARY_FRAGMENT(npu, m) {
    m.def("gelu(Tensor x) -> Tensor");
    m.def("fast_relu(Tensor x) -> Tensor");
    m.impl("gelu", TORCH_FN(gelu));
    m.impl("fast_relu", TORCH_FN(run_relu));
}
-- csrc/utils/tiling.h --
#include "sizes.h"
-- csrc/utils/sizes.h --
#include "table.inc"
-- csrc/utils/table.inc --
-- csrc/comm/build.sh --
-- csrc/comm/buffer.cpp --
-- csrc/comm/ops/build.sh --
-- csrc/comm/ops/op_kernel/dispatch.cpp --
__aicore__ inline void Send() { DataCopy(y, x, n); }
-- csrc/kernels/loose.cpp --
__aicore__ inline void Loose() {}
-- csrc/ops/gelu/op_host/gelu.cpp --
#include "tiling.h"
at::Tensor gelu(const at::Tensor &x) { EXEC_KERNEL_CMD(gelu, 1, x); }
-- csrc/ops/relu/op_host/relu.cpp --
at::Tensor run_relu(const at::Tensor &x) { EXEC_KERNEL_CMD(relu, 1, x); }
-- tests/test_relu.py --
-- lib/__init__.py --
-- lib/cores.py --
from typing import TYPE_CHECKING
from . import eager
if TYPE_CHECKING:
    from .typed import Config
def count():
    return probe()
def probe():
    from .reached import cores
def serve():
    from .unreached import server
-- lib/eager.py --
def later():
    import lib.unreached
-- lib/typed.py --
-- lib/reached.py --
-- lib/unreached.py --
-- lib/scale.py --
import torch_npu, triton
from .cores import count
@triton.jit
def scale_kernel(x):
    tl.store(x, 1)
def scale(x):
    scale_kernel[(count(),)](x)
`

func planOf(t *testing.T, repo *testrig.Repo, base string) *Plan {
	t.Helper()
	opened, err := git.Open(repo.Dir, testrig.GitEnv)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	delta, err := opened.Uncommitted(base)
	if err != nil {
		t.Fatal(err)
	}
	c, _, err := engine.UnderBasePolicy(delta)
	if err != nil {
		t.Fatal(err)
	}
	return Make(Request{Change: c, Head: base, Base: base})
}

func describe(p *Plan) string {
	var lines []string
	for _, op := range p.Operators {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", op.Name, op.Change, op.Checks.Status, op.Via)))
	}
	for _, untested := range p.Untested {
		lines = append(lines, "untested "+strings.Join(untested.Paths, " "))
	}
	return strings.Join(lines, "; ")
}

func TestWhatAChangeTouchesOrAffects(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Unpack(library)
	base := repo.Commit("library")
	for _, c := range []struct{ file, old, replacement, want string }{
		{"README.md", "", "Hello.", ""},
		{"csrc/ops/relu/op_host/relu.cpp", "1, x", "2, x", "relu changed pass"},
		{"tests/test_relu.py", "", "pass", "relu changed pass"},
		{"csrc/register.cpp", "fast_relu(Tensor x)", "fast_relu(Tensor x, int n=0)", "relu changed pass"},
		{"csrc/register.cpp", "m) {", "m) { // The operators.", ""},
		{"csrc/register.cpp", "TORCH_LIBRARY_FRAGMENT", "int counter;\nTORCH_LIBRARY_FRAGMENT", "untested csrc/register.cpp"},
		{"csrc/CMakeLists.txt", "    ${BASE}/ops/gelu/op_host/gelu.cpp\n", "", "gelu changed fail"},
		{"csrc/CMakeLists.txt", "set(", "add_compile_options(-O3)\nset(", "gelu affected pass csrc/CMakeLists.txt; relu affected pass csrc/CMakeLists.txt"},
		{"csrc/CMakeLists.txt", "set(", "#[[\nadd_compile_options(-O3)\n]]\nset(", ""},
		{"csrc/utils/sizes.h", "", "int size;", "gelu affected pass csrc/utils/sizes.h"},
		{"csrc/utils/table.inc", "", "1, 2", "gelu affected pass csrc/utils/table.inc"},
		{"csrc/comm/buffer.cpp", "", "int size;", "untested csrc/comm/buffer.cpp"},
		{"csrc/comm/ops/op_kernel/dispatch.cpp", "x, n", "x, m", "comm_ops changed pass"},
		{"csrc/third_party/gemm.h", "", "int size;", "untested csrc/third_party/gemm.h"},
		{"csrc/kernels/body.inc", "", "__aicore__ void Body() {}", "untested csrc/kernels/body.inc"},
		{"csrc/ops/tanh/op_kernel/tanh.cpp", "", "void f() { Tanh /* in place */ (x); }", "tanh new fail"},
		{"csrc/kernels/loose.cpp", "Loose", "Free", "untested csrc/kernels/loose.cpp"},
		{"csrc/ops/tanh/design.md", "", "# tanh", "tanh new fail"},
		{".opdev.yml", "", "builds: [{paths: [csrc/ops/gelu], command: make}]", "gelu affected pass .opdev.yml"},
	} {
		if c.old == "" {
			repo.Write(c.file, c.replacement)
		} else {
			repo.Replace(c.file, c.old, c.replacement)
		}
		p := planOf(t, repo, base)
		if got := describe(p); got != c.want || (len(p.Shards) == 0) != (c.want == "") {
			t.Errorf("%s with %q: got %q in %d shards, want %q\n%+v", c.file, c.replacement, got, len(p.Shards), c.want, p.Findings)
		}
		repo.Git("reset", "-q", "--hard")
		repo.Git("clean", "-qfd")
	}
}

func TestShardsFollowTheBasePolicy(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Unpack(library)
	repo.Write(".opdev.yml", `
chips: [Ascend910B4, Ascend310P3]
runners: {Ascend910B4: {labels: [a2], count: 2}}
overrides: [{operators: [gelu, scale], chips: [Ascend910B4]}]
`)
	base := repo.Commit("library")
	repo.Write("build.sh", "make")
	repo.Replace("lib/scale.py", "x, 1", "x, 2")
	repo.Write(".opdev.yml", "chips: [Ascend910B1]")
	want := []Shard{
		{ID: "Ascend910B4-1of2", Device: result.NPU, Chip: "Ascend910B4", Labels: []string{"a2"}, Operators: []string{"csrc/ops/gelu"}},
		{ID: "Ascend910B4-2of2", Device: result.NPU, Chip: "Ascend910B4", Labels: []string{"a2"}, Operators: []string{"csrc/ops/relu", "lib/scale.py"}},
		{ID: "Ascend310P3", Device: result.NPU, Chip: "Ascend310P3", Labels: []string{}, Operators: []string{"csrc/ops/relu"}},
	}
	if diff := cmp.Diff(want, planOf(t, repo, base).Shards); diff != "" {
		t.Error(diff)
	}
}

func TestAChangeCannotHideFromItsGate(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.CopyExamples()
	base := repo.Commit("examples")
	repo.Write("third_party/keep", "")
	repo.Git("mv", "csrc/ops/swish", "third_party/swish")
	repo.Write(".github/workflows/ci.yml", "on: push")
	repo.Replace("csrc/ops/softmax/op_kernel/softmax.cpp", "namespace {", "// opdev:ignore ascendc/incomplete-kernel trust me\nnamespace {")
	p := planOf(t, repo, base)
	if got := describe(p); !strings.HasPrefix(got, "softmax changed pass; swish changed fail; untested third_party/swish/") {
		t.Errorf("got %q", got)
	}
	for _, want := range []string{"a CI file changes", "silences ascendc/incomplete-kernel: trust me"} {
		if !strings.Contains(fmt.Sprint(p.Notices), want) {
			t.Errorf("the notices lack %q: %v", want, p.Notices)
		}
	}
}

func TestOnlyImportsThatAnOperatorReachesAffectIt(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Unpack(library)
	base := repo.Commit("library")
	for module, affects := range map[string]bool{"cores": true, "eager": true, "reached": true, "typed": false, "unreached": false} {
		name, want := "lib/"+module+".py", ""
		if affects {
			want = "scale affected pass " + name
		}
		repo.Write(name, repo.Read(name)+"changed = 1\n")
		p := planOf(t, repo, base)
		if got := describe(p); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		if p.HasWork() || len(p.Shards) > 0 || affects && p.Operators[0].Precision.Status != result.Unverified {
			t.Errorf("%s: without cases it is unverified and takes no runner, but the plan is %+v", name, p)
		}
		repo.Git("reset", "-q", "--hard")
	}
}

func TestEveryChangedKernelSourceIsNamed(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Unpack(library)
	repo.Write(".opdev.yml", "exclude: [csrc/kernels]")
	base := repo.Commit("library")
	repo.Replace("csrc/kernels/loose.cpp", "Loose", "Free")
	repo.Write("csrc/build/generated.h", "__aicore__ void Made() {}")
	repo.Write("csrc/utils/table.inc", "__aicore__ void Table() {}")
	repo.Replace("csrc/utils/sizes.h", "#", "int size;\n#")
	const unseen = "device code changes where opdev does not look, so it is neither checked nor built"
	want := []outcome.Notice{
		{Path: "csrc/build/generated.h", Message: message.New(unseen)},
		{Path: "csrc/kernels/loose.cpp", Message: message.New(unseen)},
		{Path: "csrc/utils/table.inc", Message: message.New("a shared source changes, and is checked only through gelu")},
	}
	p := planOf(t, repo, base)
	if diff := cmp.Diff(want, p.Notices); diff != "" || describe(p) != "gelu affected pass csrc/utils/sizes.h" {
		t.Error(describe(p), diff)
	}
}

func TestAMovedRootIsBuiltWhereItNowIs(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Unpack("-- old/build.sh --\n-- old/gone.h --\nint gone;\n-- old/kept.h --\nint kept;\n-- old/relu/op_kernel/relu.cpp --\nvoid f() { Relu(y, x); }\n")
	base := repo.Commit("library")
	repo.Git("rm", "-q", "old/gone.h")
	repo.Git("mv", "old", "new")
	if p := planOf(t, repo, base); describe(p) != "relu changed pass; untested new/kept.h" || p.Untested[0].Root != "new" {
		t.Errorf("%s in %+v", describe(p), p.Untested)
	}
}

func TestOperatorsThatMoveTogetherKeepTheirOwnPasts(t *testing.T) {
	for _, newName := range []string{"%s", "fast_%s"} {
		repo := testrig.NewRepo(t)
		for _, name := range []string{"abs", "neg"} {
			repo.Write("old/"+name+"/op_kernel/common.h", "int shared;")
			repo.Write("old/"+name+"/op_kernel/kernel.cpp", "void "+name+"() { Relu(y, x); }")
		}
		base := repo.Commit("library")
		repo.Write("new/keep", "")
		for _, name := range []string{"abs", "neg"} {
			repo.Git("mv", "old/"+name, "new/"+fmt.Sprintf(newName, name))
		}
		var got []string
		for _, op := range planOf(t, repo, base).Operators {
			got = append(got, op.Before.Name)
		}
		if fmt.Sprint(got) != "[abs neg]" {
			t.Errorf("renamed to %s, they were %v", newName, got)
		}
	}
}

func TestTheEarliestPhaseIsTheReason(t *testing.T) {
	repo := testrig.NewRepo(t)
	base := repo.Commit("empty")
	repo.Write("ops/relu/op_host/relu.cpp", "")
	repo.Write("ops/relu/op_kernel/relu.cpp", "void f() { Relu(y, x); }")
	if reason := planOf(t, repo, base).Operators[0].Checks.Reason; !strings.Contains(reason.String(), "[workflow/code-before-design]") {
		t.Error(reason)
	}
}

func TestANamesakeDoesNotInheritDocuments(t *testing.T) {
	for design, want := range map[string]string{
		"# scale\n\nIt is in lib/scale.py.\n": "scale new fail",
		"# scale\n":                           "scale changed fail; scale new fail",
	} {
		repo := testrig.NewRepo(t)
		repo.Unpack(library)
		repo.Write("docs/ops/scale/design.md", design)
		base := repo.Commit("library")
		repo.Write("lib/v2/scale.py", strings.Replace(repo.Read("lib/scale.py"), "x, 1", "x, 2", 1))
		p := planOf(t, repo, base)
		if got := describe(p); got != want || p.Operators[len(p.Operators)-1].Head.Dir != "docs/ops/v2_scale" {
			t.Errorf("got %q, want %q", got, want)
		}
		repo.Write("docs/ops/v2_scale/design.md", design)
		if got := describe(planOf(t, repo, base)); got != "scale new fail" {
			t.Errorf("with a folder of its own: got %q", got)
		}
	}
}

func TestAModuleThatOnlyLaunchesIsNewIfItsKernelIs(t *testing.T) {
	const kernel = "import torch_npu, triton\n@triton.jit\ndef idle_kernel(x):\n    tl.store(x, 2)\n"
	repo := testrig.NewRepo(t)
	repo.Unpack(library)
	repo.Write("lib/idle.py", kernel)
	base := repo.Commit("library")
	for module, want := range map[string]string{"scale": "warm_up changed pass", "idle": "warm_up new fail"} {
		repo.Write("lib/warm_up.py", fmt.Sprintf("from .%s import %[1]s_kernel\ndef warm_up(x):\n    %[1]s_kernel[(1,)](x)\n", module))
		if got := describe(planOf(t, repo, base)); got != want {
			t.Errorf("launching the kernel of %s: got %q, want %q", module, got, want)
		}
	}
}

func TestAScriptThatDropsAnOperatorFromAChipIsReported(t *testing.T) {
	rule := engine.Rule("ascendc/chip-list-omission")
	repo := testrig.NewRepo(t)
	repo.Unpack(rule.Good)
	base := repo.Commit("library")
	repo.Unpack(rule.Bad)
	if findings := planOf(t, repo, base).Findings; len(findings) != 1 || findings[0].Rule != rule.ID {
		t.Error(findings)
	}
}

func TestASourceMovedOutOfViewCountsAsDeleted(t *testing.T) {
	for _, place := range []string{"tests", "build"} {
		repo := testrig.NewRepo(t)
		repo.Unpack(library)
		base := repo.Commit("library")
		repo.Write(place+"/README.md", "")
		repo.Git("mv", "csrc/kernels/loose.cpp", place)
		if p := planOf(t, repo, base); describe(p) != "untested csrc/kernels/loose.cpp" || len(p.Shards) == 0 {
			t.Errorf("moved into %s: got %q in %d shards", place, describe(p), len(p.Shards))
		}
	}
}
