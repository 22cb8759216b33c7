// Package tritoncpu is the CPU device's side of Triton operators. It runs kernels that were written
// for triton-ascend in upstream Triton's interpreter, under a Python bridge.
package tritoncpu

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/cpu/torchnpu"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

const (
	bridgeModule = "opdev_triton"
	what         = "the build"
)

//go:embed opdev_triton/*.py
var bridge embed.FS

// Build returns how a worker loads a Triton operator. Nothing is compiled: the kernels are read when they are launched.
func Build(ctx context.Context, options device.Options, python string, c chip.Chip, target device.Target) (worker.Runtime, outcome.Stage) {
	op := target.Operator
	runtime := worker.Runtime{
		Device: "cpu", Python: python, Dir: target.Dir, Bridge: bridgeModule,
		Env: slices.Concat(options.Env, []string{"TRITON_INTERPRET=1", "TORCH_DEVICE_BACKEND_AUTOLOAD=0", "PYTHONDONTWRITEBYTECODE=1"}, gridSetting(op)),
	}
	problem, err := check(ctx, options.WorkDir, runtime, slices.DeleteFunc(slices.Clone(op.Sources()), func(name string) bool { return !project.IsPython(name) }))
	if problem != nil {
		return worker.Runtime{}, diagnose.Stage(message.New(what), problem)
	}
	var modules string
	if err == nil {
		modules, err = install(options.WorkDir, c, target)
	}
	if err != nil {
		return worker.Runtime{}, diagnose.Runner(message.New(what), err)
	}
	runtime.PythonPath = []string{modules}
	runtime.AddModule(op)
	return runtime, outcome.Stage{Status: result.Pass}
}

// gridSetting carries over the one variable of the operator's NPU build that changes what a launch may do.
func gridSetting(op *project.Operator) []string {
	build, _ := op.ConfiguredBuild() // without one, nothing is set
	if value, ok := build.Env[triton.AllBlocksParallel]; ok {
		return []string{triton.AllBlocksParallel + "=" + value}
	}
	return nil
}

// check returns what keeps the modules from running in this Python, or nil.
func check(ctx context.Context, workDir string, runtime worker.Runtime, modules []string) (problem *outcome.Diagnosis, err error) {
	var stdout, stderr bytes.Buffer
	command, err := worker.Command(workDir, runtime, "check_triton", modules...)
	if err != nil {
		return nil, err
	}
	command.Limit, command.Stdout, command.Stderr = time.Minute, &stdout, &stderr
	if err := proc.Run(ctx, command); err != nil {
		return nil, message.Errorf("%s: %w: %s", runtime.Python, err, bytes.TrimSpace(stderr.Bytes()))
	}
	err = json.Unmarshal(stdout.Bytes(), &problem)
	return problem, err
}

// install writes the bridge and the stand-in for torch_npu into a new folder, and returns that.
func install(workDir string, c chip.Chip, target device.Target) (string, error) {
	dir, err := os.MkdirTemp(workDir, "triton-")
	if err != nil {
		return "", err
	}
	if err := torchnpu.Install(dir, c); err != nil {
		return "", err
	}
	if err := os.CopyFS(dir, bridge); err != nil {
		return "", err
	}
	settings, err := json.Marshal(map[string]any{
		"tree":             filepath.Clean(target.Dir),
		"ub_bytes":         c.UB,
		"vector_cores":     max(c.VectorCores, c.CubeCores),
		"cube_cores":       c.CubeCores,
		"max_grid":         triton.MaxGrid,
		"lifting_variable": triton.AllBlocksParallel,
		// The bridge can say where a kernel hangs only if it gives up before the worker does.
		"max_seconds": target.Operator.Settings().Precision.CaseTimeout.Seconds() * 0.8,
	})
	if err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, bridgeModule, "settings.json"), settings, 0o644)
}
