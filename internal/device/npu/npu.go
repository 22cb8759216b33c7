// Package npu builds, tests and profiles operators on an Ascend chip.
package npu

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/cann"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/lease"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// npu is one job's use of a runner. Its methods are called one at a time.
type npu struct {
	options device.Options
	toolkit *cann.Toolkit
	python  *cann.Python
	chip    chip.Chip
	pool    *lease.Pool
	// host has imported PyTorch for the references and the cases of all operators.
	host   *worker.Host
	builds map[buildKey]*build
	clones device.CatlassClones
}

// Open activates CANN and Python, and identifies the chip. A device is leased only once there is something to run.
func Open(ctx context.Context, options device.Options) (device.Device, error) {
	toolkit, python, err := activate(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := python.Require("torch", "torch_npu"); err != nil {
		return nil, err
	}
	devices, err := cann.Devices(ctx, python.Env)
	if err != nil {
		return nil, err
	}
	found, soc := devices[0].SoC, cmp.Or(options.Chip, devices[0].SoC)
	devices = slices.DeleteFunc(devices, func(d cann.Device) bool { return !chip.Fits(d.SoC, soc) })
	if len(devices) == 0 {
		return nil, message.Errorf("this job is for an %s, but the runner has an %s; correct `chips` or the labels under `runners` in .opdev.yml", soc, found)
	}
	pool, err := lease.NewPool(devices, python.Env, options.Progress)
	if err != nil {
		return nil, err
	}
	return &npu{
		options: options, toolkit: toolkit, python: python, chip: describe(devices[0].SoC), pool: pool,
		builds: map[buildKey]*build{},
	}, nil
}

func activate(ctx context.Context, options device.Options) (*cann.Toolkit, *cann.Python, error) {
	// What a killed child leaves in its TMPDIR goes with the scratch folder.
	tmp, err := os.MkdirTemp(options.WorkDir, "tmp")
	if err != nil {
		return nil, nil, err
	}
	toolkit, err := cann.Activate(ctx, environ.Set(options.Env, "TMPDIR", tmp))
	if err != nil {
		return nil, nil, err
	}
	python, err := cann.ActivatePython(ctx, options.Python, toolkit.Env, options.WorkDir)
	return toolkit, python, err
}

// describe returns what is known of a SoC, which may be only its name.
func describe(soc string) chip.Chip {
	// npu-smi's bare 910B is the first-generation chip, not the Atlas A2 that Lookup takes it for.
	if known, err := chip.Lookup(soc); err == nil && strings.EqualFold(known.SoC, soc) {
		return known
	}
	return chip.Chip{SoC: soc}
}

func (n *npu) Environment() result.Environment {
	packages := n.python.Packages
	return result.Environment{Chip: n.chip.SoC, CANN: n.toolkit.Version, Torch: packages["torch"], TorchNPU: packages["torch_npu"], Triton: packages["triton-ascend"]}
}

func (n *npu) Bench(ctx context.Context) (*device.Bench, outcome.Stage) {
	devices, err := n.pool.Hold(ctx, 1)
	if err != nil {
		return nil, diagnose.Runner(message.New("no device is free"), err)
	}
	return &device.Bench{Options: n.options, Chip: n.chip, Device: devices[0]}, outcome.Stage{}
}

func (n *npu) Close() error {
	if n.host != nil {
		n.host.Close()
	}
	return n.pool.Close()
}
