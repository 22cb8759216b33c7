package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	rules "github.com/ascend-opdev/opdev/checks/tuning"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/run/performance"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/run/tuning"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// TuneJob is the tuning of one operator. Its Device and Open are those that the user has asked for.
type TuneJob struct {
	Job
	// OpenCPU gives the counts, and screens candidates, where the device is the NPU.
	OpenCPU func(context.Context, device.Options) (device.Device, error)
	// Export writes the work tree into an empty folder.
	Export func(dir string) error
	// Choices are searched with up to so many Tries on the chip.
	Choices []tuning.Choice
	Tries   int
}

// Tuning is what it has come to.
type Tuning struct {
	// Stage is the first that did not pass, after which nothing was done.
	outcome.Stage
	// Work is nil where the CPU device cannot count it.
	Work *outcome.Work
	// The rest needs an NPU.
	Performance outcome.Performance
	Bound       performance.Bound
	Candidates  []*tuning.Candidate
}

// Tune makes sure that an operator is right, says where its time goes, and on an NPU searches its choices.
func Tune(ctx context.Context, job TuneJob, planned *plan.Operator) (t Tuning, err error) {
	o := verified(ctx, job.Job, planned)
	defer o.release()
	if t.Stage, t.Work = o.verdict(), o.out.Work; t.Status != result.Pass || job.Device == result.CPU {
		return t, context.Cause(ctx)
	}
	bench, stage := o.device.Bench(ctx)
	if bench == nil {
		return Tuning{Stage: stage}, nil
	}
	t.Performance, t.Bound = performance.Diagnose(ctx, *bench, o.built, o.plan.Seed)
	if t.Stage = t.Performance.Stage; t.Status != result.Pass {
		return t, context.Cause(ctx)
	}

	job.Device, job.Open = result.CPU, job.OpenCPU
	onCPU := verified(ctx, job.Job, planned)
	defer onCPU.release()
	search := tuning.Search{
		Present: o.built, Passed: o.out.Precision.Passed, Times: t.Performance.Cases, NPU: o.device, Bench: *bench,
		Export: job.Export, Seed: o.plan.Seed, Tries: job.Tries,
	}
	if stage := onCPU.verdict(); stage.Status == result.Pass {
		search.CPU, search.CPUPassed, search.CPUHazards = onCPU.device, onCPU.out.Precision.Passed, onCPU.res.Findings
	} else {
		t.Warnings = append(t.Warnings, message.New("it does not pass on the CPU device, so that screens no candidate: %s", stage.Reason))
	}
	if t.Work = onCPU.out.Work; t.Work != nil {
		slices.SortStableFunc(t.Work.Advice, func(a, b inspect.Finding) int { return cmp.Compare(placeInWorkflow(a), placeInWorkflow(b)) })
	}
	if job.Tries > 0 {
		t.Candidates, err = search.Run(ctx, job.Choices)
	}
	return t, cmp.Or(context.Cause(ctx), err)
}

func placeInWorkflow(advice inspect.Finding) int {
	return slices.IndexFunc(rules.Rules(), func(rule *checks.Rule) bool { return rule.ID == advice.Rule })
}

// verified builds an operator and runs its cases, whatever the checks say of its documents.
func verified(ctx context.Context, job Job, planned *plan.Operator) *operatorRun {
	alone := *planned
	alone.Change, alone.Before, alone.Skips = result.ChangeSelected, planned.Head, nil
	alone.Build, alone.Precision = outcome.Stage{}, outcome.Precision{}
	o := (&run{Job: job, plan: job.Terms.Plan, res: &outcome.Result{}, isTuning: true}).begin(ctx, &alone)
	if o.build(ctx); o.out.Build.Status == result.Pass {
		o.runCases(ctx, false)
	}
	return o
}

// verdict lets an operator be tuned whose cases all pass, though they may be too few for the gate.
func (o *operatorRun) verdict() outcome.Stage {
	switch p := o.out.Precision; {
	case o.out.Build.Status != result.Pass:
		return o.out.Build
	case p.Passed > 0 && p.Passed == p.Total && p.Status == result.Unverified:
		return outcome.Stage{Status: result.Pass}
	default:
		p.Warnings = nil
		return p.Stage
	}
}
