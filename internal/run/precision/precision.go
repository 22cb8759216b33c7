// Package precision runs an operator's cases, and compares the outputs with the reference.
// Python makes the numbers in two processes, of which only one loads the operator. All judging is done here.
package precision

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/dtype"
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

// runner takes cases through the reference and the operator.
type runner struct {
	*Grader
	tested  *worker.Tested
	seed    int64
	largest *largest
}

// all runs the cases, for as long as goesOn, which may be nil, holds. If the runner itself fails, it returns that too, and the rest are not run.
func (c *crew) all(ctx context.Context, cases []worker.Case, goesOn func() bool) (outcomes []graded, stopped *outcome.Stage) {
	notRun := graded{Case: outcome.Case{Status: result.Error, Reason: message.New("not run")}, kind: postponed}
	outcomes, turns := xslices.Map(cases, notRun.of), c.turns(cases)
	// The first round starts each kernel that is not compiled yet and goes on, so that they are compiled side by side.
	for _, hurried := range []bool{true, false} {
		c.each(ctx, len(turns), func(r *runner, turn int) bool {
			for _, i := range turns[turn] {
				if outcomes[i].kind == postponed && ctx.Err() == nil && (goesOn == nil || goesOn()) {
					c.within(ctx, cases[i], func() {
						if out := r.one(ctx, cases[i], hurried); out.kind != postponed {
							outcomes[i] = out
							c.pace.step(out)
						}
					})
				}
				if isRunnersFault(outcomes[i]) {
					return false
				}
			}
			return true
		})
		if ctx.Err() != nil {
			stopped = &outcome.Stage{Status: result.Error, Reason: message.New("interrupted")}
			break
		}
		if at := slices.IndexFunc(outcomes, isRunnersFault); at >= 0 {
			stopped = &outcome.Stage{Status: result.Error, Reason: outcomes[at].Reason, Diagnosis: outcomes[at].Diagnosis}
			copy(outcomes[at+1:], xslices.Map(cases[at+1:], notRun.of)) // whatever the other runners still got to
			break
		}
	}
	c.settleRejections(outcomes)
	return outcomes, stopped
}

func isRunnersFault(out graded) bool {
	return out.Diagnosis != nil && out.Diagnosis.Fault == result.FaultRunner
}

func (r *runner) one(ctx context.Context, c worker.Case, hurried bool) graded {
	var ran record
	out := r.grade(ctx, c, r.seed, func(inputs worker.Inputs, golden []worker.Tensor) ([]worker.Tensor, *graded) {
		poison := xslices.Map(withRole(golden, worker.Returned), func(tensor worker.Tensor) int64 { return tensor.Size })
		actual, seen, err := r.tested.Call(ctx, inputs, worker.Manner{Poison: poison, Hurried: hurried, Counts: r.largest.mayBe(c.DType, bytesOf(inputs.Tensors, golden))})
		ran = newRecord(seen, inputs, golden)
		if err == nil {
			return actual, nil
		}
		out := gradedAs(r.trouble(message.New("the operator failed"), err), died)
		if problem, ok := errors.AsType[*worker.Problem](err); ok {
			out.kind, out.tensors, out.stoppedBy = raised, len(inputs.Tensors), problem
			// Without a sign of the device, the exception is the host's own check of its arguments.
			out.isRefusal = problem.Kind == worker.Refusal || mayBeAboutInputs(problem) && diagnose.IsPlainException(out.Diagnosis)
			if r.Template != "" && out.isRefusal && out.Status == result.Fail {
				out.kind = rejected
			}
			if problem.Kind == worker.Compiling {
				out.kind = postponed
			}
			if problem.Kind == worker.Refusal && c.File != "" {
				out.unrun = refused
			}
			if problem.Status == result.Unsupported && c.File != "" && slices.ContainsFunc(slices.Concat(inputs.Tensors, golden), isBeyondKernels) {
				out.unrun = foreign
			}
			out = excused(r.operator, out, *problem)
		}
		return nil, &out
	})
	out = r.weighFindings(out.having(ran))
	r.largest.note(out)
	return out
}

// isBeyondKernels reports whether a tensor has a dtype that no emulated kernel can have.
func isBeyondKernels(t worker.Tensor) bool { return dtype.Of(t.DType).Kind == dtype.Complex }

// settleRejections decides who is at fault where the operator refused inputs that opdev made up. An operator
// of one tensor that takes the other cases has refused a shape or dtype that its document lists, and that is a failure.
func (r *runner) settleRejections(outcomes []graded) {
	someRan := slices.ContainsFunc(outcomes, func(out graded) bool { return len(out.Outputs) > 0 })
	for i := range outcomes {
		out := &outcomes[i]
		if out.kind != rejected {
			continue
		}
		out.kind = raised
		if out.tensors > 1 || !someRan {
			d := out.Diagnosis
			d.Path, d.Line, d.Cause, d.Remedy, d.Excerpt = r.document, 0, message.New(derivedInputs), message.New(addInputs), r.Template
			out.Status, out.Reason = result.Error, message.New("the operator rejects the inputs that opdev made up, so the test-case document needs MAKE_INPUTS: %s", d.Message)
		}
	}
}
