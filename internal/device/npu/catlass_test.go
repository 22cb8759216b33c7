package npu

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
	"github.com/ascend-opdev/opdev/result"
)

const catlassGram = `
-- catlass/include/catlass/catlass.hpp --
-- catlass/examples/00_basic_matmul/main.cpp --
-- csrc/ops/catlass_gram/op_host/catlass_gram.cpp --
#include "ops.h"
#include "torch_kernel_helper.h"
#include "aclrtlaunch_catlass_gram.h"

at::Tensor ascend_kernel::catlass_gram(const at::Tensor &x)
{
    at::Tensor y = at::empty({x.size(0), x.size(0)}, x.options());
    uint32_t blocks = platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAic();
    uint32_t rows = x.size(0), columns = x.size(1);
    EXEC_KERNEL_CMD(catlass_gram, blocks, x, y, rows, columns);
    return y;
}
-- csrc/ops/catlass_gram/op_kernel/catlass_gram.cpp --
#include "catlass/catlass.hpp"

extern "C" __global__ __aicore__ void catlass_gram(GM_ADDR x, GM_ADDR y, uint32_t rows, uint32_t columns)
{
    using Kernel = Catlass::Gemm::Kernel::BasicMatmul<BlockMmad, void, BlockScheduler>;
    Kernel kernel;
    kernel(Kernel::Params{{rows, rows, columns}, x, {rows, columns}, x, {columns, rows}, y, {rows, rows}});
}
-- csrc/ops/catlass_gram/test/catlass_gram-test-cases.md --
~~~python
SUPPORTED_DTYPES = [torch.float16, torch.bfloat16]
TEST_SHAPES = [("2D", "rows", (n, 32)) for n in range(16, 144, 16)]
GENERAL_SHAPES = [("2D", "columns", (24, n)) for n in range(17, 81, 8)]
BOUNDARY_VALUES = [("2D", "one element", (1, 1))]

def CPU_REF(x):
    return (x.float() @ x.float().T).to(x.dtype)
~~~
`

func TestACatlassOperatorGoesFromBuildToReports(t *testing.T) {
	t.Parallel()
	runner, repo := fakenpu.New(t), examples(t, strings.Replace(quick, "[readme]", "[readme, design]", 1))
	repo.Write(".gitignore", repo.Read(".gitignore")+"/catlass/\n")
	repo.Unpack(catlassGram)
	repo.Replace("csrc/ops.h", "at::Tensor softmax(", "at::Tensor catlass_gram(const at::Tensor &x);\nat::Tensor softmax(")
	repo.Replace("csrc/register.cpp", `m.def("softmax`, `m.def("catlass_gram(Tensor x) -> Tensor");`+"\n"+`m.def("softmax`)
	repo.Replace("csrc/register.cpp", `m.impl("softmax`, `m.impl("catlass_gram", TORCH_FN(ascend_kernel::catlass_gram));`+"\n"+`m.impl("softmax`)
	for _, side := range []string{"op_host", "op_kernel"} {
		repo.Replace("csrc/CMakeLists.txt", "ops/softmax/"+side, "ops/catlass_gram/"+side+"/catlass_gram.cpp\n    ${PROJECT_OP_SRC_BASE}/ops/softmax/"+side)
	}
	repo.Commit("Add catlass_gram")

	out := repo.Run(runner.Env, "opdev-action", "run", "--device", "npu", "--op", "catlass_gram", "--write-reports")
	var res result.Result
	if out.Code != 0 || json.Unmarshal([]byte(repo.Read("opdev-out/result.json")), &res) != nil || len(res.Operators) != 1 {
		t.Fatal(out)
	}
	if archs := runner.Calls("catlass"); !slices.Equal(archs, []string{"2201"}) {
		t.Errorf("Catlass was built for %q", archs)
	}
	p := res.Operators[0].Performance
	if p.Status != result.Pass || p.Profiler != "torch_npu.profiler" || p.Warmup != 5 || p.Active != 5 || len(p.Cases) < 8 || len(runner.Calls("msprof")) != 0 {
		t.Errorf("%+v", p)
	}

	const stem = "csrc/ops/catlass_gram/test/catlass_gram_"
	want := []string{stem + "perf_cases.jsonl", stem + "precision_report.json", stem + "precision_report.md", stem + "torch_npu_profiler_report.md"}
	if written := strings.Fields(repo.Git("ls-files", "--others", "--exclude-standard", "csrc")); !slices.Equal(written, want) {
		t.Errorf("the run wrote %q", written)
	}
	repo.Git("add", "csrc")
	if hook := repo.Run(nil, "opdev-hook", "check"); hook.Code != 0 || strings.Contains(hook.Stdout+hook.Stderr, "report/") {
		t.Errorf("the hook objects to the reports: %s", hook)
	}
	if status := repo.Run(nil, "opdev-hook", "status", "catlass_gram"); status.Code != 0 || strings.Count(status.Stdout, " done\n") != 4 {
		t.Errorf("init, code, precision and performance are not all done: %s", status)
	}
}
