// Package doctor says whether a machine can run operators on its NPU or its CPU, and if not, what to do about it.
package doctor

import (
	"context"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/cann"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/lease"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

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

func (c check) line() message.Message {
	return message.New("%-8s %-19s %s", message.Fixed(string(c.state)), c.name, c.detail)
}

// Report is all that the doctor saw.
type Report struct {
	checks []check

	options device.Options
	// env has what was activated so far.
	env     []string
	python  *cann.Python
	pool    *lease.Pool
	devices []cann.Device
	cpu     device.Device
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

// Examine runs the checks in order, and shows each as it ends. Its error is that of an interruption.
func Examine(ctx context.Context, deviceName string, options device.Options, show func(message.Message)) (*Report, error) {
	r := &Report{options: options, env: environ.Set(options.Env, "TMPDIR", options.WorkDir)}
	steps := r.npuSteps()
	if deviceName == result.CPU {
		steps = r.cpuSteps()
	}
	for _, s := range steps {
		taken := r.take(ctx, s)
		if ctx.Err() != nil {
			break
		}
		r.checks = append(r.checks, taken)
		show(taken.line())
	}
	if r.pool != nil {
		_ = r.pool.Close() // the leases end with this process in any case
	}
	if r.cpu != nil {
		_ = r.cpu.Close() // it only trims the cache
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

func (r *Report) interpreter(ctx context.Context) (_ message.Message, err error) {
	if r.python, err = cann.ActivatePython(ctx, r.options.Python, r.env, r.options.WorkDir); err != nil {
		return message.None, err
	}
	r.env = r.python.Env
	return message.New("%s, %s", r.python.Version, r.python.Path), nil
}

func (r *Report) has(name string, whoNeedsIt message.Message) func(context.Context) (message.Message, error) {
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
		return message.Verbatim(r.python.Packages[name]), r.runPython(ctx, r.python.Path, name, message.New(remedy), slices.Concat(r.env, variables), "-c", "import "+modules)
	}
}

func (r *Report) runPython(ctx context.Context, python, name string, remedy message.Message, env []string, args ...string) error {
	command := proc.Command{Args: append([]string{python}, args...), Dir: r.options.WorkDir, Env: env, Limit: worker.StartLimit}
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
