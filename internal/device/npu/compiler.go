package npu

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/lease"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// compiler builds as the NPU does, on a machine that has CANN and no chip. What it builds cannot be loaded.
type compiler struct{ *npu }

// OpenCompiler activates CANN and Python, to build for the chip of the options.
func OpenCompiler(ctx context.Context, options device.Options) (device.Device, error) {
	toolkit, python, err := activate(ctx, options)
	if err != nil {
		return nil, err
	}
	python.Env = withDriverStubs(python.Env, toolkit.Home)
	pool, err := lease.NewPool(nil, python.Env, options.Progress)
	if err != nil {
		return nil, err
	}
	return compiler{&npu{options: options, toolkit: toolkit, python: python, chip: describe(options.Chip), pool: pool, builds: map[buildKey]*build{}}}, nil
}

// withDriverStubs lets a build import torch_npu and link without a driver. The stubs come last, so a real driver still wins.
func withDriverStubs(env []string, home string) []string {
	const variable = "LD_LIBRARY_PATH"
	folders := filepath.SplitList(environ.Get(env, variable))
	for _, pattern := range []string{"*-linux/devlib", "runtime/lib64/stub"} {
		stubs, _ := fs.Glob(os.DirFS(home), pattern) // the pattern is valid
		for _, stub := range stubs {
			folders = append(folders, filepath.Join(home, stub))
		}
	}
	return environ.Set(env, variable, strings.Join(folders, string(filepath.ListSeparator)))
}

func (c compiler) Build(ctx context.Context, target device.Target) (device.Built, outcome.Stage) {
	op := target.Operator
	if _, key := recipe(target.Dir, op.Root(), op.Name, op.Path()); op.IsTriton() && key.paths == "" {
		return device.Built{}, outcome.NotApplicable(message.New("Triton compiles a kernel when it is first launched"))
	}
	_, made := c.compile(ctx, target)
	if made.stage.Status == result.Pass {
		if _, stage := c.evidence(op, made); stage.Status != result.Pass {
			return device.Built{}, stage
		}
	}
	return device.Built{}, made.stage
}

func (compiler) Bench(context.Context) (*device.Bench, outcome.Stage) {
	return nil, outcome.NotApplicable(message.New("speed was not measured: it needs an NPU"))
}
