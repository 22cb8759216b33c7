package pipeline

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/lint/nextstep"
	"github.com/ascend-opdev/opdev/internal/run/gate"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// operatorRun is one operator on its way through the stages.
type operatorRun struct {
	*run
	planned *plan.Operator
	out     outcome.Operator
	built   device.Built
	started time.Time
	// base builds the operator at the base revision when first called. If it cannot, it gives nil, and the stage says why.
	base func() (*device.Built, outcome.Stage)
}

func (r *run) begin(ctx context.Context, planned *plan.Operator) *operatorRun {
	o := &operatorRun{run: r, planned: planned, out: planned.Operator, started: time.Now()}
	o.out.Device, o.out.Phases = r.Device, slices.Clone(planned.Phases)
	o.base = sync.OnceValues(func() (*device.Built, outcome.Stage) { return o.buildBase(ctx, device.Target{Lazy: true}) })
	return o
}

func (r *run) operator(ctx context.Context, planned *plan.Operator) outcome.Operator {
	o := r.begin(ctx, planned)
	// The plan has run the checks already.
	steps := map[string]func(context.Context){
		result.StageBuild: o.build, result.StageTests: o.test, result.StagePrecision: o.compare, result.StagePerformance: o.profile,
	}
	if r.Device == result.CANN {
		notRun := outcome.NotApplicable(message.New("it was only compiled"))
		o.out.Tests, o.out.Precision.Stage, o.out.Performance.Stage = notRun, notRun, notRun
	}
	for _, stage := range o.out.Stages() {
		step := steps[stage.Name]
		if step != nil && stage.Status == "" {
			step(ctx)
		}
		// A stage that was cut short says nothing about the change.
		if ctx.Err() != nil && step != nil && stage.Status != result.Pass {
			*stage.Stage = outcome.Stage{Status: result.Error, Reason: message.New("the run was interrupted")}
		} else {
			r.Terms.Waive(&o.out, stage)
		}
		if stage.Status != result.Pass && stage.Status != result.Skipped {
			r.Options.Progress("  %-12s %s", message.Fixed(stage.Name), message.Fixed(string(stage.Status)))
		}
		o.skipWhatDependsOn(stage)
	}
	o.warnOfUnseenKernels()
	o.markMeasuredPhases()
	return o.out
}

// skipWhatDependsOn ends the run of an operator whose stage leaves the later ones nothing to work on.
func (o *operatorRun) skipWhatDependsOn(stage outcome.NamedStage) {
	// The cases tell more than failed tests do, so they run all the same, unless the device may be gone.
	if stage.Name == result.StageTests && !isRunnersFault(*stage.Stage) {
		return
	}
	switch stage.Status {
	case result.Fail, result.Error, result.Unsupported:
		gate.SkipRest(&o.out, "", message.New("%s did not pass", message.Fixed(stage.Name)))
	case result.Waived:
		if stage.Name != result.StageChecks || o.planned.Head == nil {
			gate.SkipRest(&o.out, result.ByPolicy, message.New("%s was waived", message.Fixed(stage.Name)))
		}
	}
}

// markMeasuredPhases lets the job's own measurements stand for the last two phases; committed reports are no evidence.
func (o *operatorRun) markMeasuredPhases() {
	for i, phase := range o.out.Phases {
		for _, stage := range o.out.Stages() {
			if stage.Name != phase.Name || phase.State == string(nextstep.Skipped) {
				continue
			}
			switch stage.Status {
			case result.Pass:
				o.out.Phases[i].State = string(nextstep.Done)
			case result.Skipped, result.Unverified, result.Unsupported:
				o.out.Phases[i].State = string(nextstep.NotStarted)
			default:
				o.out.Phases[i].State = string(nextstep.Open)
			}
		}
	}
}
