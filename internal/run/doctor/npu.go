package doctor

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/cann"
	"github.com/ascend-opdev/opdev/internal/device/lease"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/run/performance"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

//go:embed triton_add.py
var tritonAdd []byte

func (r *Report) npuSteps() []step {
	return []step{
		{"CANN", nil, failed, r.toolkit},
		{"Python", nil, failed, r.interpreter},
		{"torch", []string{"Python"}, failed, r.imports("torch", "torch", "TORCH_DEVICE_BACKEND_AUTOLOAD=0")},
		{"torch_npu", []string{"CANN", "torch"}, failed, r.imports("torch_npu", "torch, torch_npu")},
		{"triton-ascend", []string{"Python"}, warning, r.has("triton-ascend", message.New("Triton operators"))},
		{"pytest", []string{"Python"}, warning, r.has("pytest", message.New("operators' own tests"))},
		{"device", nil, failed, r.device},
		{"msprof", []string{"CANN"}, failed, r.msprof},
		{"Triton kernel", []string{"torch_npu", "triton-ascend", "device"}, failed, r.tritonKernel},
		{"torch_npu.profiler", []string{"torch_npu", "device", "msprof"}, warning, r.profile(performance.TorchProfiler)},
		{"profile", []string{"torch_npu", "device", "msprof"}, failed, r.profile(performance.Msprof)},
	}
}

func (r *Report) toolkit(ctx context.Context) (message.Message, error) {
	toolkit, err := cann.Activate(ctx, r.env)
	if err != nil {
		return message.None, err
	}
	r.env = toolkit.Env
	return message.New("%s, by %s", message.First(message.Verbatim(toolkit.Version), message.New("unknown version")), toolkit.Script), nil
}

func (r *Report) device(ctx context.Context) (message.Message, error) {
	devices, err := cann.Devices(ctx, r.env)
	if err != nil {
		return message.None, err
	}
	// On the first device, a profiler that mistakes a process's number for the host's would still work.
	idle := slices.IndexFunc(devices, func(d cann.Device) bool { return d.Busy })
	if idle <= 0 {
		idle = len(devices)
	}
	slices.Reverse(devices[:idle])
	if r.pool, err = lease.NewPool(devices, r.env, r.options.Progress); err != nil {
		return message.None, err
	}
	if r.devices, err = r.pool.Hold(ctx, 1); err != nil {
		return message.None, err
	}
	return message.New("%s; using device %d of %d usable", r.devices[0].SoC, r.devices[0].ID, len(devices)), nil
}

func (r *Report) msprof(context.Context) (message.Message, error) {
	path, err := proc.LookPath("msprof", r.env)
	if err != nil {
		return message.None, message.Errorf("it is not on PATH after set_env.sh; install the full CANN toolkit, not only its runtime")
	}
	return message.Verbatim(path), nil
}

func (r *Report) tritonKernel(ctx context.Context) (message.Message, error) {
	script := filepath.Join(r.options.WorkDir, "triton_add.py")
	if err := os.WriteFile(script, tritonAdd, 0o644); err != nil {
		return message.None, err
	}
	env := append(cann.Confine(r.env, r.devices), "TRITON_CACHE_DIR="+filepath.Join(r.options.WorkDir, "triton-cache"))
	const remedy = "install the triton-ascend release that goes with this CANN, and remove any plain triton package"
	return message.New("a vector add gives the right result"), r.runPython(ctx, r.python.Path, "triton", message.New(remedy), env, script)
}

func (r *Report) profile(profiler string) func(context.Context) (message.Message, error) {
	return func(ctx context.Context) (message.Message, error) {
		bench := device.Bench{Options: r.options, Chip: chip.Chip{SoC: r.devices[0].SoC}, Device: r.devices[0]}
		bench.Options.Progress = func(string, ...any) {}
		runtime := worker.Runtime{Device: "npu", Python: r.python.Path, Env: cann.Confine(r.env, r.devices), Dir: r.options.WorkDir}
		p := performance.Probe(ctx, bench, runtime, profiler)
		if p.Status != result.Pass {
			err := advice(p.Reason, p.Diagnosis, message.New("run again with --save FILE, which keeps the log and the capture, and attach that to a bug report"))
			if bench.Device.ID != 0 {
				err = message.Errorf("%w. If it works with %s=0, upgrade CANN, or give each job a container that has only one device", err, cann.VisibleDevices)
			}
			return message.None, err
		}
		found := message.New("%s times torch.add at %.2f us a call, and its result is right", profiler, p.Cases[0].OperatorUS)
		return message.Join("; ", append([]message.Message{found}, p.Warnings...)...), nil
	}
}
