package pipeline

import (
	"context"

	"github.com/ascend-opdev/opdev/internal/run/precision"
	"github.com/ascend-opdev/opdev/result"
)

// runDry gives the CPU device's run-time checks something to see of an operator whose own cases have not run.
func (o *operatorRun) runDry(ctx context.Context) {
	op, stage := o.planned.Head, &o.out.Precision.Stage
	isUnchecked := stage.Status == result.Unverified && o.out.Precision.Passed == 0 || stage.Status == result.Fail && !op.HasRunnableCases()
	// A shared header can reach hundreds of operators, so one that is only affected gets none.
	if o.Device != result.CPU || !isUnchecked || o.planned.Change == result.ChangeAffected || len(o.Cases) > 0 || o.isTuning ||
		o.out.Build.Status != result.Pass || op.TilingTests() == nil {
		return
	}
	job := o.job()
	job.Report = o.report
	if job.Earlier != nil && o.planned.Before.TilingTests() == nil {
		job.Earlier = nil
	}
	dry := precision.RunDry(ctx, job)
	if dry.Status == result.Fail {
		stage.Status, stage.Reason, stage.Diagnosis = dry.Status, dry.Reason, dry.Diagnosis
	} else {
		stage.Warnings = append(stage.Warnings, dry.Reason)
	}
}
