package actioncli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

const (
	scaleAddKernel = "scale_add/op_kernel/scale_add.cpp"
	scaleAddTiling = "scale_add/op_host/scale_add_tiling.cpp"
	atkFile        = "scale_add/tests/st/aclnnScaleAdd/atk_aclnnScaleAdd.json"
	executorFile   = "scale_add/tests/st/aclnnScaleAdd/executor_aclnnScaleAdd.py"
	executor       = `import torch
import torch_npu
from atk.configs.dataset_config import InputDataset
from atk.tasks.api_execute import register
from atk.tasks.api_execute.aclnn_base_api import AclnnBaseApi
from atk.tasks.api_execute.base_api import BaseApi


@register("scale_add_on_cpu")
class Reference(BaseApi):
    def init_by_input_data(self, input_data: InputDataset):
        input_data.kwargs["self"].mul_(2)

    def __call__(self, input_data: InputDataset, with_output: bool = False):
        given = input_data.kwargs
        assert self.device == "cpu"
        return given["self"] * given["alpha"] + given["residualOptional"] + given.get("bias", 0)


@register("scale_add_on_npu")
class OnNpu(AclnnBaseApi):
    pass
`
)

var handful = testrig.TTKRow("plain", 4, 96, "float16", false, `"((0.01, 0.01),)",,`) + testrig.TTKRow("sum", 4, 96, "fp32", true, ",True,")

func dataLibrary(t *testing.T, rows string, edit func(*testrig.Repo)) *testrig.Repo {
	t.Parallel()
	testrig.Python(t)
	testrig.Tool(t, "g++")
	repo := testrig.NewRepo(t)
	repo.CopyCaseDataExample(rows)
	if edit != nil {
		edit(repo)
	}
	repo.Commit("library")
	repo.Git("checkout", "-qb", "change")
	return repo
}

func touchScaleAdd(repo *testrig.Repo) {
	repo.Replace(scaleAddKernel, "namespace {", "// A fix.\nnamespace {")
}

func subtractResidual(repo *testrig.Repo) {
	repo.Replace(scaleAddKernel, "AscendC::Add(", "AscendC::Sub(")
}

func precisionOf(res *result.Result) result.Precision { return res.Operators[0].Precision }

func expectWarning(t *testing.T, stage result.Stage, words string) {
	t.Helper()
	if !strings.Contains(strings.Join(stage.Warnings, "\n"), words) {
		t.Errorf("no warning has %q: %q", words, stage.Warnings)
	}
}

func idsOf(p result.Precision) []string {
	return xslices.Map(p.Cases, func(c result.Case) string { return c.ID })
}

// withATK replaces TTK's files with 32 cases for ATK, each of which may have one more argument.
func withATK(extra string) func(*testrig.Repo) {
	return func(repo *testrig.Repo) {
		var cases []string
		for i := range 32 {
			tensor := fmt.Sprintf(`"type": "tensor", "dtype": %q, "shape": [5, %d], "range_values": {"name": "nd", "mean": [0, 0], "std": [1, 2]}`, []string{"bf16", "fp32"}[i%2], 60+i)
			cases = append(cases, fmt.Sprintf(`{"id": %d, "name": "", "aclnn_name": "ScaleAdd", "api_type": "scale_add_on_cpu", "inputs": [{"name": "self", %s},
				{"name": "residualOptional", %[2]s}, {"name": "alpha", "type": "attr", "dtype": "float", "range_values": [1, 3]}%s]}`, i, tensor, extra))
		}
		repo.Git("clean", "-qfdx", "scale_add/tests")
		repo.Write(atkFile, "["+strings.Join(cases, ",\n")+"]")
		repo.Write(executorFile, executor)
	}
}

func TestAHandfulOfRowsIsBroughtUpToThirty(t *testing.T) {
	repo := dataLibrary(t, handful+handful+
		testrig.TTKRow("off", 4, 97, "float16", false, ",False,")+
		testrig.TTKRow("elsewhere", 4, 98, "float16", false, `,,"('Ascend950',)"`)+
		testrig.TTKRow("integers", 4, 99, "int32", false, ",,"), nil)
	p := precisionOf(expectRun(t, repo, 0, "30 of 30 cases pass", "--device", "cpu", "--op", "scale_add"))
	derived := xslices.Filter(p.Cases, func(c result.Case) bool { return c.Derived })
	if len(derived) != 28 {
		t.Errorf("the two rows that serve run once each, and these ran: %q", idsOf(p))
	}
	// A second core joins past 512 bytes.
	for _, shape := range [][]int64{{4, 64}, {4, 65}} {
		if !slices.ContainsFunc(derived, func(c result.Case) bool { return c.DType == "float16" && slices.Equal(c.Shape, shape) }) {
			t.Errorf("no case is %v: %q", shape, idsOf(p))
		}
	}
	expectWarning(t, p.Stage, "1 row for other chips did not run")
	expectWarning(t, p.Stage, "the OpDef does not take int32")
	expectWarning(t, p.Stage, "the own tolerance of 1 row is looser")

	subtractResidual(repo)
	p = precisionOf(expectRun(t, repo, 1, "only in float32", onCPU()...))
	failed := xslices.Find(p.Cases, func(c result.Case) bool { return c.Derived && c.Status == result.Fail })
	again := precisionOf(expectRun(t, repo, 1, "1 of 1 case failed", strings.Fields(failed.Reproduce)[2:]...))
	if again.Cases[0].Reason != failed.Reason {
		t.Errorf("%s gives %q for %q", failed.Reproduce, again.Cases[0].Reason, failed.Reason)
	}
}

func TestAChoiceCoversEveryKernelAndWhatTheChangeAdds(t *testing.T) {
	rare := testrig.TTKRow("rare", 2, 300, "float16", true, ",,") + testrig.TTKRow("brain", 2, 301, "bfloat16", false, ",,")
	repo := dataLibrary(t, testrig.TTKRows(120)+rare, func(repo *testrig.Repo) { repo.Write(".opdev.yml", "precision: {time_budget: 100ms}") })
	repo.Write(testrig.TTKFile, repo.Read(testrig.TTKFile)+testrig.TTKRow("added", 64, 5000, "float16", false, ",,"))
	p := precisionOf(expectRun(t, repo, 0, "93 cases left", onCPU()...))
	for _, name := range []string{"rare", "brain", "added"} {
		if !slices.ContainsFunc(p.Cases, func(c result.Case) bool { return strings.HasPrefix(c.Description, name) }) {
			t.Errorf("%s did not run", name)
		}
	}
	if p.Total != 30 || p.Left != 93 {
		t.Errorf("%d ran and %d were left", p.Total, p.Left)
	}
	expectRun(t, repo, 0, "123 of 123 cases pass", onCPU("--all-cases")...)
}

func TestTheNewerFormOfGoldenAndRowsForAnAclnnFunction(t *testing.T) {
	repo := dataLibrary(t, handful, func(repo *testrig.Repo) {
		repo.Write(testrig.GoldenFile, `import numpy

__spec__ = {"scale_add": "Kernel"}


class Kernel:
    def golden(x, residual, *, scale=None, **kwargs):
        assert x.min() < 0, "the inputs were not customised"
        return [x.astype(numpy.float32) * scale + (0 if residual is None else residual)]

    def customize_inputs(x, residual, **kwargs):
        return -x, None if residual is None else -residual


class AclnnScaleAddTestSpec:
    def golden(x, residual, scale, out, **kwargs):
        return x * scale + residual
`)
		repo.Write("scale_add/tests/st/ttk_aclnn_scale_add.csv", "testcase_name,api_name,tensor_view_shapes,tensor_dtypes,attributes,input_data_ranges,output_tensor_indexes\n"+
			`whole,aclnnScaleAdd,"((7, 33), (7, 33), (7, 33))","('bfloat16',)",{'scale': 2.0},"((1, 2),)","(-1,)"`+"\n")
	})
	p := precisionOf(expectRun(t, repo, 0, "30 of 30 cases pass", "--device", "cpu"))
	if own := xslices.Filter(p.Cases, func(c result.Case) bool { return !c.Derived }); len(own) != 3 {
		t.Errorf("%d of the three rows ran: %q", len(own), p.Warnings)
	}
}

func TestAnOutputThatARowWritesInPlace(t *testing.T) {
	repo := dataLibrary(t, "", func(repo *testrig.Repo) {
		repo.Write(testrig.TTKFile, strings.Replace(testrig.TTKHeader, "soc_series", "output_inplace_indexes", 1)+testrig.TTKRow("over", 4, 96, "float32", true, `,,"(1,)"`))
		// It reads the residual from its output, which is right only if the two are one.
		repo.Replace(scaleAddKernel, "(__gm__ T *)residual + start", "(__gm__ T *)y + start")
	})
	expectRun(t, repo, 0, "30 of 30 cases pass", "--device", "cpu")
}

func TestATKsExecutorIsTheReference(t *testing.T) {
	repo := dataLibrary(t, "", withATK(""))
	expectRun(t, repo, 0, "32 of 32 cases pass", "--device", "cpu")
	subtractResidual(repo)
	expectRun(t, repo, 1, "32 of 32 cases failed", onCPU()...)
}

func TestCasesThatNeedNotBeForTheKernelFailOnlyAChangeThatBreaksThem(t *testing.T) {
	const bias = `, {"name": "bias", "type": "scalar", "dtype": "fp32", "range_values": %d}`
	t.Run("they never matched", func(t *testing.T) {
		repo := dataLibrary(t, "", withATK(fmt.Sprintf(bias, 1)))
		touchScaleAdd(repo)
		if p := precisionOf(expectRun(t, repo, 0, "the OpDef has no place for bias", onCPU()...)); p.Status != result.Unverified {
			t.Errorf("it is %s", p.Status)
		}
	})
	t.Run("they did", func(t *testing.T) {
		repo := dataLibrary(t, "", withATK(fmt.Sprintf(bias, 0)))
		subtractResidual(repo)
		expectRun(t, repo, 1, "32 of 32 cases failed", onCPU()...)
		expectRun(t, repo, 1, "32 of 32 cases failed", "--device", "cpu")
	})
}

func TestDataThatCannotBeRunStopsNoOldOperator(t *testing.T) {
	needsModule := func(repo *testrig.Repo) { repo.Write(testrig.GoldenFile, "import absent_module\n"+testrig.Golden) }
	for name, c := range map[string]struct {
		spoil func(*testrig.Repo)
		cause string
	}{
		"a module": {needsModule, "no module absent_module; install it, or put a stand-in for it in a folder, and name that as shims"},
		"a form":   {func(repo *testrig.Repo) { repo.Write(testrig.TTKFile, "stc_inputs,stc_outputs\n1,2\n") }, "no header has the column input_shapes"},
		"a crash":  {func(repo *testrig.Repo) { repo.Write(testrig.GoldenFile, "import os\nos._exit(0)\n"+testrig.Golden) }, "exited with status 0"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := dataLibrary(t, handful, c.spoil)
			touchScaleAdd(repo)
			if p := precisionOf(expectRun(t, repo, 0, c.cause, onCPU()...)); p.Status != result.Unverified {
				t.Errorf("it is %s", p.Status)
			}
		})
	}
	t.Run("but its kernel must compile", func(t *testing.T) {
		repo := dataLibrary(t, handful, needsModule)
		repo.Replace(scaleAddKernel, "op.Process();", "op.Proces();")
		expectRun(t, repo, 1, "Proces", onCPU()...)
	})
	t.Run("unless the policy says so", func(t *testing.T) {
		repo := dataLibrary(t, handful, func(repo *testrig.Repo) { needsModule(repo); repo.Write(".opdev.yml", "legacy: deny") })
		touchScaleAdd(repo)
		expectRun(t, repo, 1, "which the policy does not allow", onCPU()...)
	})
	t.Run("and a shim mends it", func(t *testing.T) {
		repo := dataLibrary(t, handful, needsModule)
		repo.Write(".opdev.yml", "shims: tools/shims")
		repo.Write("tools/shims/absent_module.py", "")
		expectRun(t, repo, 0, "30 of 30 cases pass", "--device", "cpu")
	})
}

func TestAChangeCannotPutRowsOutOfUse(t *testing.T) {
	for name, edit := range map[string]func(*testrig.Repo){
		"by the tiling": func(repo *testrig.Repo) {
			repo.Replace(scaleAddTiling, "residual != nullptr && residual->GetStorageShape() != shape", "residual != nullptr")
		},
		"by the reference": func(repo *testrig.Repo) { repo.Write(testrig.GoldenFile, "import absent_module\n"+testrig.Golden) },
	} {
		t.Run(name, func(t *testing.T) {
			repo := dataLibrary(t, handful, nil)
			edit(repo)
			expectRun(t, repo, 1, "it passed before this change, and now cannot run", onCPU()...)
		})
	}
	t.Run("by deleting them", func(t *testing.T) {
		repo := dataLibrary(t, handful, nil)
		repo.Git("rm", "-q", testrig.TTKFile)
		expectRun(t, repo, 1, "workflow/code-before-cases", onCPU()...)
	})
}

func TestARowThatFailsAtTheBaseTooIsOld(t *testing.T) {
	repo := dataLibrary(t, handful, subtractResidual)
	touchScaleAdd(repo)
	expectRun(t, repo, 0, "15 cases still failing, as at the base", onCPU()...)
	repo.Write(testrig.TTKFile, repo.Read(testrig.TTKFile)+testrig.TTKRow("added", 5, 70, "float32", true, ",,"))
	expectRun(t, repo, 1, "5x70-float32", onCPU()...)
}

func TestAnExecutorsSideForTheOperator(t *testing.T) {
	t.Run("it replaces an argument", func(t *testing.T) {
		repo := dataLibrary(t, "", withATK(""))
		repo.Replace(executorFile, ".mul_(2)\n", ".add_(torch.rand(1))\n        if self.device == 'pyaclnn':\n            input_data.kwargs['alpha'] = 0.5\n")
		repo.Replace(executorFile, `given["alpha"]`, "0.5")
		repo.Commit("Fix the scale")
		expectRun(t, repo, 0, "32 of 32 cases pass", "--device", "cpu")
	})
	t.Run("it blanks the result", func(t *testing.T) {
		repo := dataLibrary(t, "", withATK(""))
		repo.Replace(executorFile, "    pass", "    def after_call(self, outputs):\n        return outputs[0].zero_()")
		repo.Replace(executorFile, `return given["self"]`, `return 0 * given["self"]`)
		repo.Commit("Compare nothing")
		expectRun(t, repo, 0, "its executor OnNpu changes the arguments or the results", "--device", "cpu")
	})
}

func TestTheKernelThatTheBuildNamesForTheChipIsRun(t *testing.T) {
	repo := dataLibrary(t, handful, nil)
	repo.Write("scale_add/op_kernel/for_a2.cpp", strings.Replace(repo.Read(scaleAddKernel), "AscendC::Add(", "AscendC::Sub(", 1))
	for units, code := range map[string]int{"ascend950": 0, "ascend910_93 ascend910b": 1} {
		repo.Write("scale_add/op_kernel/CMakeLists.txt", "add_kernel_sources(KERNEL_SRC for_a2.cpp COMPUTE_UNITS "+units+")\n")
		expectRun(t, repo, code, "", "--device", "cpu", "--op", "scale_add")
	}
}

func TestAnInputStartsWhereItDoesOnTheChip(t *testing.T) {
	repo := dataLibrary(t, testrig.TTKRows(30), nil)
	repo.Replace(scaleAddKernel, "scale = tiling.scale;", "scale = tiling.scale + reinterpret_cast<uint64_t>(x) % 512;")
	expectRun(t, repo, 0, "30 of 30 cases pass", onCPU()...)
}
