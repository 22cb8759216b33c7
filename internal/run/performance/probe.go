package performance

import (
	"context"

	"github.com/ascend-opdev/opdev/internal/device/launches"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

const probeCases = `SUPPORTED_DTYPES = [torch.float16]
TEST_SHAPES = [("2D", "small", (64, 1024))]
NPU_BASELINE = None

def CPU_REF(x, y):
    return (x.float() + y.float()).to(x.dtype)

def NPU_CALL(x, y):
    return torch.add(x, y)

def MAKE_INPUTS(shape, dtype):
    return torch.randn(shape).to(dtype), torch.randn(shape).to(dtype)
`

// Probe times torch.add in the way in which Run times an operator, to show that a machine can.
func Probe(ctx context.Context, bench device.Bench, runtime worker.Runtime, profiler string) outcome.Performance {
	files := view.New([]string{"add/test/add-test-cases.md"}, func(string) ([]byte, error) {
		return []byte("```python\n" + probeCases + "```\n"), nil
	})
	op := &project.Operator{Project: project.New(files, config.Default()), Name: "add", Dir: "add"}
	native := device.Built{Target: device.Target{Operator: op, Dir: runtime.Dir}, Runtime: runtime}
	r := newRun(bench, native, 0)
	r.Profiler, r.own = profiler, ownKernels{launches.Own{Types: []string{"Add"}}}
	return r.finish(r.execute(ctx, native, nil, 1))
}
