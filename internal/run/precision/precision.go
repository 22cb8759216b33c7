// Package precision runs an operator's cases, and compares the outputs with the reference.
// Python makes the numbers in two processes, of which only one loads the operator. All judging is done here.
package precision

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/run/work"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/shell"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// Job is the precision stage of one operator.
type Job struct {
	Head device.Built
	// Base builds the operator at the base revision, if that has cases. It is called only when it is needed, and may be or return nil.
	Base func() *device.Built
	// Before is the operator as it was, or nil for a new one. Earlier builds that where Base does not, for lack of a base:
	// case data asks it whether a row that does not serve now did so before. It may be or return nil too.
	Before  *project.Operator
	Earlier func() *device.Built
	Seed    int64
	// All runs every row of case data, however long that takes.
	All bool
	// Only lists the IDs of the cases to run; empty means all.
	Only []string
	// AllowFew lifts the minimum number of cases and the need for every dtype, for an operator that owes only the cases that it has.
	AllowFew bool
	// Binding is a changed source that calls the operator, which cases that pass it by say nothing of; or it is empty.
	Binding string
	Options device.Options
	// Report, if not nil, is given the hazards that the cases met.
	Report func([]inspect.Finding)
	// Probes asks for probes beside the cases. Their time follows from when the operator's run has Started.
	Probes  bool
	Started time.Time
	// Reached, if not nil, is given what each case has reached.
	Reached func([]worker.Reach)
	// Counted, if not nil, is given the work of the largest cases. CountsBase asks for that of the Base too.
	Counted    func([]work.Case)
	CountsBase bool
}

// Run runs the job. Whatever goes wrong is in the result, which is then no pass.
func Run(ctx context.Context, job Job) outcome.Precision {
	op := job.Head.Operator
	precision := outcome.Precision{Mode: op.Settings().Precision.Mode, Partial: len(job.Only) > 0}
	run, stage := openCrew(ctx, job, "-precision")
	if run == nil {
		precision.Stage = stage
		return precision
	}
	defer run.close()
	g := run.Grader
	cases, err := chosen(g.Cases, job.Only)
	if err != nil {
		precision.Stage = outcome.Stage{Status: result.Error, Reason: message.Of(err)}
		return precision
	}
	if err := run.tested.Open(ctx); err != nil {
		precision.Stage, precision.Total = g.trouble(notLoaded, err), len(cases)
		if op.CaseData() != nil {
			precision.Total = 0
		}
		return precision
	}

	if job.Counted != nil {
		run.largest = &largest{byDType: map[string]int64{}}
	}
	all := summary{listing: g.Listing, document: op.Cases().Path(), partial: precision.Partial, mayBeFew: job.AllowFew || precision.Partial}
	var aside []inspect.Finding
	if op.CaseData() != nil {
		all.rows = runRows(ctx, run, cases)
		aside = all.rows.aside
		all.outcomes, all.stopped, precision.Left = all.rows.outcomes, all.rows.stopped, all.rows.left()
	} else {
		run.pace.expect(len(cases))
		if all.outcomes, all.stopped = run.all(ctx, cases, nil); all.stopped == nil {
			run.markUncounted(ctx, op, all.outcomes)
		}
	}
	if all.stopped == nil {
		run.failBrought(ctx, all.outcomes)
	}
	for _, r := range append(run.others, run.runner) {
		r.largest = nil
	}
	var probes []graded
	if job.Probes && !precision.Partial && all.stopped == nil {
		probes = run.probe(ctx, all.outcomes, time.Since(job.Started))
	}
	run.dismiss() // the base needs the device
	outcomes := slices.Concat(all.outcomes, probes)
	if all.stopped == nil {
		markAlreadyFailing(ctx, job, g, outcomes)
	}
	all.outcomes, probes = outcomes[:len(all.outcomes)], outcomes[len(all.outcomes):]
	if job.Counted != nil && all.stopped == nil {
		job.Counted(run.counted(ctx, all.outcomes))
	}
	if job.Report != nil {
		job.Report(append(hazards(op, outcomes), aside...))
	}
	if job.Reached != nil {
		job.Reached(xslices.Map(all.outcomes, func(out graded) worker.Reach { return out.ran.Reach }))
	}
	if precision.Stage = all.stage(); precision.Status == result.Pass || precision.Status == result.Unverified {
		precision.Stage = withProbes(precision.Stage, probes)
	}
	precision.Warnings = slices.Concat(precision.Warnings, furtherErrors(op, outcomes), unusedTolerances(op, outcomes))
	if g.Direct && (op.CaseData() == nil || job.Binding != "") {
		precision.Stage = withoutBinding(precision.Stage, op, job.Binding)
	}
	precision.Total, precision.Passed = len(all.counted()), len(all.with(result.Pass))
	maps := 0
	reported := func(out graded) outcome.Case {
		if out.Status != result.Pass {
			out.Reproduce = reproduction(job, out.ID)
		}
		for i := range out.Outputs {
			if out.Outputs[i].Map != nil {
				if maps++; maps > mostMaps {
					out.Outputs[i].Map = nil
				}
			}
		}
		return out.Case
	}
	precision.Cases, precision.Probes = xslices.Map(all.listed(), reported), xslices.Map(probes, reported)
	return precision
}

var notLoaded = message.New("the operator could not be loaded")

// reproduction returns the command that runs a case alone, with the same inputs.
func reproduction(job Job, id string) string {
	return fmt.Sprintf("opdev-action run --op %s --device %s --case %s --seed %d", shell.Quote(job.Head.Operator.Name), job.Head.Runtime.Device, id, job.Seed)
}

// withoutBinding says that the cases have called the OpDef itself, where the operator has a binding.
func withoutBinding(stage outcome.Stage, op *project.Operator, changed string) outcome.Stage {
	const remedy = "let CPU_REF take the binding's arguments, or add NPU_CALL"
	if changed != "" && stage.Status == result.Pass {
		stage.Status, stage.Reason = result.Unverified, message.New("the cases call the OpDef itself, so the change to %s did not run; "+remedy, changed)
	} else if binding := op.Binding(); binding.Exists() && len(binding.Sources) > 0 {
		stage.Warnings = append(stage.Warnings, message.New("the cases call the OpDef itself, so its binding in %s did not run; "+remedy, binding.Sources[0]))
	}
	return stage
}

func unreadable(built device.Built) outcome.Stage {
	path := built.Operator.Cases().Path()
	d := &outcome.Diagnosis{
		Message: message.New("there is no test-case document"), Path: path, Fault: result.FaultChange,
		Remedy: message.New("Write it; `opdev-hook gen cases %s` makes a start.", shell.Quote(built.Operator.Name)),
	}
	if err := built.Operator.Project.Unreadable()[path]; err != nil {
		d.Message, d.Remedy = message.New("the test-case document cannot be read: %s", err), message.New("Save it as UTF-8 text that can be read.")
	}
	return outcome.Stage{Status: result.Error, Reason: message.New("%s (%s)", d.Message, path), Diagnosis: d}
}

func chosen(cases []worker.Case, only []string) ([]worker.Case, error) {
	if len(only) == 0 {
		return cases, nil
	}
	ids := xslices.Map(cases, func(c worker.Case) string { return c.ID })
	picked := xslices.Filter(cases, func(c worker.Case) bool { return slices.Contains(only, c.ID) })
	for _, id := range xslices.Distinct(only) {
		row, derived := worker.RowOf(id)
		switch at := slices.Index(ids, row); {
		case slices.Contains(ids, id):
		case derived && at >= 0:
			picked = append(picked, worker.Case{ID: id, Category: cases[at].Category, Shape: worker.ShapeIn(id), DType: cases[at].DType, File: cases[at].File})
		default:
			return nil, message.Errorf("the operator has no case %q; the nearest is %q", id, naming.Nearest(id, ids))
		}
	}
	return picked, nil
}
