// Package performance times an operator on an NPU, beside its native baseline and the base revision.
// Every time comes from a profiler's capture, and every timed output is compared with the reference.
package performance

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/run/precision"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// The profilers.
const (
	Msprof        = "msprof"
	TorchProfiler = "torch_npu.profiler"
)

// The workflows warm up with so many calls, and then time as many.
const (
	usualCalls         = 10
	torchProfilerCalls = 5
)

// CapturesDir is the folder of the captures that are kept, within the output folder.
const CapturesDir = "captures"

// run is one operator's way through the profiler.
type run struct {
	device.Bench
	outcome.Performance
	op       *project.Operator
	settings *config.Settings
	head     revision
	seed     int64
	own      ownKernels
	dir      string
	grader   *precision.Grader
	cases    []*timedCase
	// separate is set once a shared session could not be assigned, and unmarked too if that was the markers' fault.
	separate, unmarked bool
	purpose            purpose
	bound              Bound
}

// revision is an operator as one tree has it.
type revision struct {
	spec    worker.Spec
	runtime worker.Runtime
}

// stop ends a run with a stage.
type stop struct{ outcome.Stage }

func (s stop) Error() string { return s.Reason.String() }

// Said keeps its words a message.
func (s stop) Said() message.Message { return s.Reason }

// halt returns a stop that is not the runner's fault, so that nobody tries again until the answer changes.
func halt(status result.Status, remedy message.Message, format string, args ...any) stop {
	d := &outcome.Diagnosis{Message: message.New(format, args...), Remedy: remedy, Fault: result.FaultUnknown}
	if status == result.Fail {
		d.Fault = result.FaultChange
	}
	return stop{outcome.Stage{Status: status, Reason: d.Message, Diagnosis: d}}
}

// Run profiles an operator. It compares with base only if that is not nil and policy forbids a regression.
func Run(ctx context.Context, bench device.Bench, head device.Built, base *device.Built, seed int64) outcome.Performance {
	if !head.Operator.Settings().Performance.ForbidRegression {
		base = nil
	}
	return newRun(bench, head, seed).profile(ctx, head, base, leastCases)
}

func (r *run) profile(ctx context.Context, head device.Built, base *device.Built, least int) outcome.Performance {
	op := head.Operator
	if !op.HasRunnableCases() {
		return outcome.Performance{Stage: outcome.Stage{Status: result.Unverified, Reason: message.New("it has no cases to time")}}
	}
	policy := r.settings.Performance
	r.Profiler = cmp.Or(policy.Profiler, profilerOf(op))
	var old *revision
	if base != nil {
		// Both revisions get the head's inputs, so that they do the same work.
		old = &revision{base.Spec(), base.Runtime}
		if !base.Operator.HasRunnableCases() || op.CaseData() != nil {
			old.spec.Source = r.head.spec.Source
		}
	} else if r.Profiler == TorchProfiler {
		r.Warmup, r.Active = torchProfilerCalls, torchProfilerCalls
	}
	r.Active = cmp.Or(policy.TimedCalls, r.Active)
	return r.finish(r.execute(ctx, head, old, least))
}

func newRun(bench device.Bench, head device.Built, seed int64) *run {
	op := head.Operator
	own := ownKernelsOf(op)
	if len(head.Runtime.Packages) == 0 {
		own.Types = nil // without a package of this build, a kernel of the operator's type is CANN's
	}
	return &run{
		Performance: outcome.Performance{Warmup: usualCalls, Active: usualCalls},
		Bench:       bench, op: op, settings: op.Settings(), seed: seed, own: own,
		head: revision{head.Spec(), head.Runtime},
	}
}

func profilerOf(op *project.Operator) string {
	if op.Workflow() == project.Catlass {
		return TorchProfiler
	}
	return Msprof
}

func (r *run) execute(ctx context.Context, head device.Built, base *revision, least int) (err error) {
	if r.dir, err = os.MkdirTemp(r.Options.WorkDir, "profile-"); err != nil {
		return err
	}
	defer os.RemoveAll(r.dir)
	var stage outcome.Stage
	r.grader, stage = precision.OpenGrader(ctx, head, r.Options)
	if r.grader == nil {
		return stop{stage}
	}
	defer r.grader.Close()
	if head.Chosen != nil {
		r.grader.Cases = head.Chosen
	}
	if r.Device.Busy {
		r.warn("another process was using device %d when the job began, which can disturb the times", r.Device.ID)
	}
	if err := r.prepare(ctx, head.Failing, least); err != nil {
		return err
	}
	err = r.compare(ctx, base)
	if err == nil && r.purpose == diagnosing {
		return r.findBound(ctx)
	}
	if len(r.Cases) == 0 || r.purpose != gating {
		return err
	}
	// A waiver of speed must not hide a kernel that never ran, so this is done whatever the times were.
	if unseen := r.testify(ctx, head); unseen != nil {
		r.Regressed = false
		return unseen
	}
	return err
}

// compare takes the times, in the order base, head, head, base where there is a base, so that a steady drift cancels.
func (r *run) compare(ctx context.Context, base *revision) error {
	rounds := [][]side{{operator, baseline}}
	if base != nil {
		rounds = [][]side{{previous}, {operator, baseline}, {operator}, {previous}}
	}
	if r.purpose == racing {
		for _, c := range r.cases {
			c.lacks[baseline] = noBaseline
		}
	}
	for _, sides := range rounds {
		subject := r.head
		if sides[0] == previous {
			subject = *base
		}
		if err := r.measure(ctx, subject, sides); err != nil {
			return err
		}
	}
	if err := r.checkLaunches(); err != nil {
		return err
	}
	if err := r.verify(ctx); err != nil {
		return err
	}
	r.tabulate()
	var verdict comparison
	if base != nil {
		verdict = r.compareWithBase()
	}
	r.Conclusions = conclude(r.Performance, r.Chip, verdict)
	if r.purpose != gating {
		return nil
	}
	return r.gate(base != nil, verdict)
}

func (r *run) finish(err error) outcome.Performance {
	stage := outcome.Stage{Status: result.Pass}
	if stopped, ok := errors.AsType[stop](err); ok {
		stage = stopped.Stage
	} else if errors.Is(err, context.Canceled) {
		stage = outcome.Stage{Status: result.Error, Reason: message.New("interrupted")}
	} else if err != nil {
		stage = diagnose.Runner(message.New("profiling stopped"), err)
	}
	stage.Warnings = r.Warnings
	r.Stage = stage
	return r.Performance
}

// calls is how often a session calls each side on each case.
func (r *run) calls() int { return r.Warmup + r.Active }

func (r *run) warn(format string, args ...any) {
	r.Warnings = message.Add(r.Warnings, message.New(format, args...))
}
