package cpu

import (
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/run/precision"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

const (
	scaleAddDef       = "scale_add/op_host/scale_add_def.cpp"
	scaleAddInference = "scale_add/op_host/scale_add_infershape.cpp"
	scaleAddTiling    = "scale_add/op_host/scale_add_tiling.cpp"
	scaleAddKernel    = "scale_add/op_kernel/scale_add.cpp"
	scaleAddCases     = "scale_add/test/scale_add-test-cases.md"
)

func opDefExample(t testing.TB) *testrig.Repo {
	repo := testrig.NewRepo(t)
	repo.CopyOpDefExample()
	return repo
}

// withOneCase returns the example with a case that takes several cores.
func withOneCase(t testing.TB) *testrig.Repo {
	repo := opDefExample(t)
	baseline, _, _ := strings.Cut(repo.Read(scaleAddCases), "SUPPORTED_DTYPES")
	repo.Write(scaleAddCases, baseline+"SUPPORTED_DTYPES = [torch.float32]\nTEST_SHAPES = [('a', 'b', (3, 100))]\n```\n")
	return repo
}

// runLazily compiles only the variants that the cases reach, as a run does.
func runLazily(t testing.TB, repo *testrig.Repo, name string) outcome.Precision {
	t.Helper()
	target := targetIn(t, repo, name)
	target.Lazy = true
	built, stage := testDevice(t).Build(t.Context(), target)
	if stage.Status != result.Pass || len(stage.Warnings) > 0 {
		t.Fatalf("the build ends as %s: %s %s", stage.Status, stage.Reason, stage.Warnings)
	}
	return precision.Run(t.Context(), precision.Job{Head: built, Seed: 1, AllowFew: true, Options: shared.options})
}

func TestTheOpDefExamplePasses(t *testing.T) {
	repo := opDefExample(t)
	repo.Commit("Add the example")
	if outcome := repo.Run(nil, "opdev-hook", "check", "--all", "--format", "json"); strings.Contains(outcome.Stdout, `"rule"`) || outcome.Code != 0 {
		t.Errorf("the example has findings: %s", outcome)
	}
	if outcome, res := runAction(t, repo, nil); outcome.Code != 0 || res.Operators[0].Precision.Passed < 30 || len(res.Findings) > 0 {
		t.Error(outcome)
	}
}

func TestEachKindOfOperatorRunsItsOwnKernel(t *testing.T) {
	for name, mistake := range map[string][3]string{
		"sum_list": {"math/sum_list/op_kernel/sum_list.cpp", "weights[t]", "weights[0]"},
		"bump":     {"math/bump/op_kernel/bump.cpp", "(down ? -1 : 1)", "1"},
		"twice":    {"extra/twice/dav-2201/twice.asc", "2 * from", "3 * from"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := unpacked(t, "opdefs")
			if got := runLazily(t, repo, name); got.Status != result.Pass {
				t.Fatalf("%s: %s\n%+v", got.Status, got.Reason, got.Cases)
			}
			repo.Replace(mistake[0], mistake[1], mistake[2])
			if got := runLazily(t, repo, name); got.Status != result.Fail {
				t.Errorf("with a mistake it ends as %s", got.Status)
			}
		})
	}
}

func TestAHostsMistakeHasItsLine(t *testing.T) {
	const key, keep = "context->SetTilingKey(", "    ScaleAddTilingData *tiling"
	for _, c := range []struct{ says, file, old, broken, at string }{
		{"the shape of y is inferred as [300]", scaleAddInference, "= *context->GetInputShape(0)", "= gert::Shape({300})", "gert::Shape({300})"},
		{"dtype of y is inferred as", scaleAddInference, "context->GetInputDataType(0)", "ge::DT_INT8", "ge::DT_INT8"},
		{"key-without-kernel", scaleAddTiling, "KEY_PLAIN : KEY_RESIDUAL", "KEY_PLAIN : 9", key},
		{"tiling-overflow", scaleAddTiling, keep, "    struct Huge { char bytes[1 << 24]; }; context->GetTilingData<Huge>();\n" + keep, "Huge"},
		{"the host code crashed", scaleAddTiling, "GetFloat(0)", "GetFloat(1)", "GetFloat(1)"},
		{"residual must have the shape of x", scaleAddTiling, "!= shape", "== shape", "OP_LOGE("},
	} {
		t.Run(c.says, func(t *testing.T) {
			repo := withOneCase(t)
			repo.Replace(c.file, c.old, c.broken)
			got := runLazily(t, repo, "scale_add")
			if got.Status != result.Fail || !strings.Contains(got.Cases[0].Reason.String(), c.says) {
				t.Fatalf("%s: %s\n%+v", got.Status, got.Reason, got.Cases)
			}
			if d := got.Cases[0].Diagnosis; d.Path != c.file || d.Line != lineOf(t, repo, c.file, c.at) {
				t.Errorf("the diagnosis is %+v", d)
			}
		})
	}
}

func TestTooLittleWorkspaceIsTheHostsMistake(t *testing.T) {
	const host = "math/sum_list/op_host/sum_list.cpp"
	repo := unpacked(t, "opdefs")
	repo.Replace(host, "Blocks(length) * 32", "32")
	got := runLazily(t, repo, "sum_list")
	if said := got.Cases[0].Reason.String(); got.Status != result.Fail || !strings.Contains(said, "workspace") || !strings.Contains(said, "sum_list.cpp:") {
		t.Errorf("%s: %s", got.Status, said)
	}
}

func TestWhatAnOpDefOperatorCannotDoHere(t *testing.T) {
	for _, c := range []struct {
		file, old, changed string
		status             result.Status
		says               string
	}{
		{scaleAddDef, `AddConfig("ascend910b");
        this->AICore().AddConfig("ascend910_93");`, `AddConfig("ascend950");`, result.Unsupported, "for the Ascend 950"},
		{scaleAddTiling, "GetInputShape(0)", "GetInputShapeRange(0)", result.Unsupported, "GetInputShapeRange"},
		{scaleAddTiling, "SetBlockDim", "SetBlokcDim", result.Fail, "SetBlokcDim"},
		{scaleAddKernel, "void scale_add(", "void scaleadd(", result.Fail, "by the name scale_add"},
		{scaleAddKernel, "op.Init(x, residual, y, data)", "op.Init(x, y, data)", result.Fail, "Init"},
	} {
		t.Run(c.says, func(t *testing.T) {
			repo := withOneCase(t)
			repo.Replace(c.file, c.old, c.changed)
			if _, stage := buildIn(t, repo, "scale_add"); stage.Status != c.status || !strings.Contains(stage.Reason.String(), c.says) {
				t.Errorf("%s: %s", stage.Status, stage.Reason)
			}
		})
	}
}

func TestWhatTheBaseCannotCompileEitherIsNotBlamedOnTheChange(t *testing.T) {
	repo := opDefExample(t)
	working := repo.Commit("Add the example")
	repo.Replace(scaleAddKernel, "BUFFER_NUM = 2;", "BUFFER_NUM = 2; static_assert(sizeof(long) == 3);")
	broken := repo.Commit("Break it")
	repo.Replace(scaleAddTiling, "CACHE_LINE = 512", "CACHE_LINE = 256")
	repo.Commit("Change something else")
	for base, want := range map[string]result.Status{working: result.Fail, broken: result.Unsupported} {
		if outcome, res := runAction(t, repo, nil, "--base", base); res.Operators[0].Build.Status != want {
			t.Errorf("want %s, got %s", want, outcome)
		}
	}
}

func TestAHazardWarnsUnlessPolicyMakesItAnError(t *testing.T) {
	const taken, again = "queue.template DeQue<T>();", " queue.FreeTensor(tile); tile = queue.template AllocTensor<T>();"
	repo := opDefExample(t)
	repo.Replace(scaleAddKernel, "BUFFER_NUM = 2", "BUFFER_NUM = 1")
	repo.Replace(scaleAddKernel, taken, taken+again)
	repo.Commit("Add the example")
	outcome, res := runAction(t, repo, nil)
	if outcome.Code != 0 || len(res.Findings) == 0 || res.Findings[0].Rule != "runtime/stale-buffer" || res.Findings[0].Path != scaleAddKernel {
		t.Error(outcome)
	}
	repo.Write(".opdev.yml", "rules: {runtime/stale-buffer: error}")
	if outcome, _ := runAction(t, repo, nil); outcome.Code != 1 {
		t.Error(outcome)
	}
}

func TestOnlyTheVariantsThatTheCasesReachAreCompiled(t *testing.T) {
	repo := withOneCase(t)
	uncached(repo, scaleAddKernel)
	shared.progress = nil
	runLazily(t, repo, "scale_add")
	compiled := slices.DeleteFunc(shared.progress, func(line string) bool { return !strings.Contains(line, scaleAddKernel) })
	if want := []string{"compiling " + scaleAddKernel + " (float32, key 1)"}; !slices.Equal(compiled, want) {
		t.Errorf("got %q", compiled)
	}
}

const boundScaleAdd = `-- csrc/api.h --
#include "acl/acl_base.h"
typedef int (*Destroy)(aclTensor *, aclDataType);
#define EXEC_NPU_CMD(name, ...) Launch(GetOpApiFuncAddr(#name), ConvertTypes(__VA_ARGS__))
-- csrc/binding.cpp --
#include <torch/extension.h>
#include "api.h"
at::Tensor npu_scale_add(const at::Tensor &x, const at::Tensor &other) {
  at::Tensor y = at::empty_like(x);
  double scale = 3;
  EXEC_NPU_CMD(aclnnScaleAdd, x, other, scale, y);
  return y;
}
at::Tensor npu_other(const at::Tensor &x) { return at_npu::native::NPUNativeFunctions::npu_format_cast(x, 29); }
`

func TestABindingRunsToo(t *testing.T) {
	for name, registration := range map[string]string{
		"TORCH_LIBRARY": `TORCH_LIBRARY(lib, m) {
  m.def("npu_scale_add(Tensor x, Tensor other) -> Tensor");
  m.impl("npu_scale_add", torch::kPrivateUse1, &npu_scale_add);
  m.def("npu_other(Tensor x) -> Tensor", &npu_other);
}`,
		"pybind11": `PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("npu_scale_add", &npu_scale_add);
  m.def("npu_other", &npu_other);
}`,
	} {
		t.Run(name, func(t *testing.T) {
			repo := withOneCase(t)
			repo.Unpack(boundScaleAdd + registration)
			repo.Write(scaleAddCases, "```python\nSUPPORTED_DTYPES = [torch.float32]\nTEST_SHAPES = [('a', 'b', (3, 100))]\ndef CPU_REF(x, other):\n    return 3 * x + other\n```\n")
			if got := runLazily(t, repo, "scale_add"); got.Status != result.Pass {
				t.Fatalf("%s: %s\n%+v", got.Status, got.Reason, got.Cases)
			}
			repo.Replace("csrc/binding.cpp", "x, other, scale", "other, x, scale")
			if got := runLazily(t, repo, "scale_add"); got.Status != result.Fail {
				t.Errorf("with its arguments swapped it ends as %s: %s", got.Status, got.Reason)
			}
		})
	}
}
