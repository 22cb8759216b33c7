// Package doctor says whether a machine can run operators on its NPU, and if not, what to do about it.
package doctor

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/cann"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/lease"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/run/performance"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

//go:embed triton_add.py
var tritonAdd []byte

// state is how a check ended.
type state string

// The states of a check. Only some operators need what a warning is about.
const (
	fine    state = "ok"
	warning state = "warning"
	failed  state = "FAILED"
	skipped state = "skipped"
)

// check is one thing that was looked at.
type check struct {
	name  string
	state state
	// detail is what was found, or what is wrong and the remedy.
	detail message.Message
}

func (c check) String() string { return fmt.Sprintf("%-8s %-19s %s", c.state, c.name, c.detail) }

// Report is all that the doctor saw.
type Report struct {
	checks []check

	options device.Options
	// env has what was activated so far.
	env     []string
	python  *cann.Python
	pool    *lease.Pool
	devices []cann.Device
}

// Ready reports whether no check failed.
func (r *Report) Ready() bool {
	return !slices.ContainsFunc(r.checks, func(c check) bool { return c.state == failed })
}

type step struct {
	name string
	// needs are the earlier steps that must have gone well.
	needs []string
	// ifAbsent is the state of a step that returns an error.
	ifAbsent state
	run      func(context.Context) (message.Message, error)
}

// Examine runs the checks in order, and prints each as it ends. Its error is that of an interruption.
func Examine(ctx context.Context, options device.Options, out io.Writer) (*Report, error) {
	r := &Report{options: options, env: environ.Set(options.Env, "TMPDIR", options.WorkDir)}
	steps := []step{
		{"CANN", nil, failed, r.toolkit},
		{"Python", nil, failed, r.interpreter},
		{"torch", []string{"Python"}, failed, r.imports("torch", "torch", "TORCH_DEVICE_BACKEND_AUTOLOAD=0")},
		{"torch_npu", []string{"CANN", "torch"}, failed, r.imports("torch_npu", "torch, torch_npu")},
		{"triton-ascend", []string{"Python"}, warning, r.has("triton-ascend", "Triton operators")},
		{"pytest", []string{"Python"}, warning, r.has("pytest", "operators' own tests")},
		{"device", nil, failed, r.device},
		{"msprof", []string{"CANN"}, failed, r.msprof},
		{"Triton kernel", []string{"torch_npu", "triton-ascend", "device"}, failed, r.tritonKernel},
		{"torch_npu.profiler", []string{"torch_npu", "device", "msprof"}, warning, r.profile(performance.TorchProfiler)},
		{"profile", []string{"torch_npu", "device", "msprof"}, failed, r.profile(performance.Msprof)},
	}
	for _, s := range steps {
		taken := r.take(ctx, s)
		if ctx.Err() != nil {
			break
		}
		r.checks = append(r.checks, taken)
		fmt.Fprintln(out, taken)
	}
	if r.pool != nil {
		_ = r.pool.Close() // the leases end with this process in any case
	}
	return r, context.Cause(ctx)
}

func (r *Report) take(ctx context.Context, s step) check {
	for _, earlier := range r.checks {
		if slices.Contains(s.needs, earlier.name) && earlier.state != fine {
			return check{s.name, skipped, message.New("it needs %s", earlier.name)}
		}
	}
	detail, err := s.run(ctx)
	if err != nil {
		return check{s.name, s.ifAbsent, message.Of(err)}
	}
	return check{s.name, fine, detail}
}

func (r *Report) toolkit(ctx context.Context) (message.Message, error) {
	toolkit, err := cann.Activate(ctx, r.env)
	if err != nil {
		return message.None, err
	}
	r.env = toolkit.Env
	return message.New("%s, by %s", message.First(message.Verbatim(toolkit.Version), message.New("unknown version")), toolkit.Script), nil
}

func (r *Report) interpreter(ctx context.Context) (_ message.Message, err error) {
	if r.python, err = cann.ActivatePython(ctx, r.options.Python, r.env, r.options.WorkDir); err != nil {
		return message.None, err
	}
	r.env = r.python.Env
	return message.New("%s, %s", r.python.Version, r.python.Path), nil
}

func (r *Report) has(name, whoNeedsIt string) func(context.Context) (message.Message, error) {
	return func(context.Context) (message.Message, error) {
		if err := r.python.Require(name); err != nil {
			return message.None, message.Errorf("%s need it: %w", whoNeedsIt, err)
		}
		return message.Verbatim(r.python.Packages[name]), nil
	}
}

func (r *Report) imports(name, modules string, variables ...string) func(context.Context) (message.Message, error) {
	return func(ctx context.Context) (message.Message, error) {
		if err := r.python.Require(name); err != nil {
			return message.None, err
		}
		const remedy = "install releases of torch, torch_npu and CANN that belong together"
		return message.Verbatim(r.python.Packages[name]), r.runPython(ctx, name, message.New(remedy), slices.Concat(r.env, variables), "-c", "import "+modules)
	}
}

func (r *Report) runPython(ctx context.Context, name string, remedy message.Message, env []string, args ...string) error {
	command := proc.Command{Args: append([]string{r.python.Path}, args...), Dir: r.options.WorkDir, Env: env, Limit: worker.StartLimit}
	ending := diagnose.Step{Command: command, Name: name, OutDir: r.options.OutDir}.Run(ctx)
	if ending.Err == nil {
		return nil
	}
	d := ending.Diagnosis()
	return advice(d.Message, d, remedy)
}

// advice adds the diagnosis where it is about the runner. No change is at fault here, so any other remedy gives way to ours.
func advice(what message.Message, d *outcome.Diagnosis, remedy message.Message) error {
	if d != nil && d.Fault == result.FaultRunner && !d.Cause.IsZero() {
		what = message.New("%s (%s)", what, d.Cause)
		if !d.Remedy.Is(diagnose.RunDoctor) {
			remedy = message.First(d.Remedy.Before(diagnose.RunDoctor), remedy)
		}
	}
	return message.Errorf("%s; %s", what, remedy)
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
	return message.New("a vector add gives the right result"), r.runPython(ctx, "triton", message.New(remedy), env, script)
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
