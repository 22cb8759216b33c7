// Package precision runs an operator's cases, and compares the outputs with the reference.
// Python makes the numbers in two processes, of which only one loads the operator. All judging is done here.
package precision

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/shell"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// Job is the precision stage of one operator.
type Job struct {
	Head device.Built
	// Base builds the operator at the base revision, if that has cases. It is called only when one has failed, and may be or return nil.
	Base func() *device.Built
	Seed int64
	// Only lists the IDs of the cases to run; empty means all.
	Only []string
	// AllowFew lifts the minimum number of cases and the need for every dtype, for an operator that owes only the cases that it has.
	AllowFew bool
	// Binding is a changed source that calls the operator, which cases that pass it by say nothing of; or it is empty.
	Binding string
	Options device.Options
	// Report, if not nil, is given the hazards that the cases met.
	Report func([]inspect.Finding)
}

// Run runs the job. Whatever goes wrong is in the result, which is then no pass.
func Run(ctx context.Context, job Job) outcome.Precision {
	op := job.Head.Operator
	precision := outcome.Precision{Mode: op.Settings().Precision.Mode, Partial: len(job.Only) > 0}
	if !op.Cases().Readable() {
		precision.Stage = unreadable(job.Head)
		return precision
	}
	g, err := newGrader(ctx, job.Head, job.Options, op.Name+"-precision")
	if err != nil {
		precision.Stage = diagnose.Runner(message.New("Python could not start"), err)
		return precision
	}
	defer g.Close()
	precision.Stage = g.open(ctx)
	if precision.Status != result.Pass {
		return precision
	}
	cases, err := choose(g.Cases, job.Only)
	if err != nil {
		precision.Stage = outcome.Stage{Status: result.Error, Reason: message.Of(err)}
		return precision
	}

	run := &runner{Grader: g, tested: worker.NewTested(g.setup), seed: job.Seed}
	defer run.tested.Close()
	if err := run.tested.Open(ctx); err != nil {
		precision.Stage, precision.Total = g.trouble(message.New("the operator could not be loaded"), err), len(cases)
		return precision
	}
	outcomes, stopped := run.all(ctx, cases, job.Options.Progress)
	if stopped == nil {
		run.markUncounted(ctx, op, outcomes)
	}
	run.tested.Close() // the base needs the device
	if stopped == nil {
		markAlreadyFailing(ctx, job, g, outcomes)
	}

	if job.Report != nil {
		job.Report(hazards(op, outcomes))
	}
	all := summary{outcomes: outcomes, listing: g.Listing, stopped: stopped, document: op.Cases().Path(), partial: precision.Partial}
	all.mayBeFew = job.AllowFew || all.partial
	precision.Stage = all.stage()
	precision.Warnings = append(precision.Warnings, unusedTolerances(op, outcomes)...)
	if g.Direct {
		precision.Stage = withoutBinding(precision.Stage, op, job.Binding)
	}
	precision.Total, precision.Passed = len(all.counted()), len(all.with(result.Pass))
	for _, out := range all.listed() {
		if out.Status != result.Pass {
			out.Reproduce = fmt.Sprintf("opdev-action run --op %s --device %s --case %s --seed %d", shell.Quote(op.Name), job.Head.Runtime.Device, out.ID, job.Seed)
		}
		precision.Cases = append(precision.Cases, out.Case)
	}
	return precision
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
		d.Message, d.Remedy = message.New("the test-case document cannot be read: %s", err.Error()), message.New("Save it as UTF-8 text that can be read.")
	}
	return outcome.Stage{Status: result.Error, Reason: message.New("%s (%s)", d.Message, path), Diagnosis: d}
}

func choose(cases []worker.Case, only []string) ([]worker.Case, error) {
	if len(only) == 0 {
		return cases, nil
	}
	ids := xslices.Map(cases, func(c worker.Case) string { return c.ID })
	for _, id := range only {
		if !slices.Contains(ids, id) {
			return nil, message.Errorf("the test-case document has no case %q; the nearest is %q", id, naming.Nearest(id, ids))
		}
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c worker.Case) bool { return !slices.Contains(only, c.ID) }), nil
}

// runner takes cases through the reference and the operator.
type runner struct {
	*Grader
	tested *worker.Tested
	seed   int64
}

// all runs the cases. If the runner itself fails, it returns that too, and the rest are not run.
func (r *runner) all(ctx context.Context, cases []worker.Case, progress func(string, ...any)) (outcomes []graded, stopped *outcome.Stage) {
	pace := newPace(progress, r.setup.Spec.Name, len(cases))
	outcomes = xslices.Map(cases, graded{Case: outcome.Case{Status: result.Error, Reason: message.New("not run")}, kind: postponed}.of)
	// The first round starts each kernel that is not compiled yet and goes on, so that they are compiled side by side.
	for _, hurried := range []bool{true, false} {
		for i, c := range cases {
			if stopped != nil || outcomes[i].kind != postponed {
				continue
			}
			out := r.one(ctx, c, hurried)
			if out.kind == postponed && ctx.Err() == nil {
				continue
			}
			outcomes[i] = out
			pace.step(out)
			if ctx.Err() != nil {
				stopped = &outcome.Stage{Status: result.Error, Reason: message.New("interrupted")}
			} else if out.Diagnosis != nil && out.Diagnosis.Fault == result.FaultRunner {
				stopped = &outcome.Stage{Status: result.Error, Reason: out.Reason, Diagnosis: out.Diagnosis}
			}
		}
	}
	r.settleRejections(outcomes)
	return outcomes, stopped
}

func (r *runner) one(ctx context.Context, c worker.Case, hurried bool) graded {
	var ran record
	out := r.grade(ctx, c, r.seed, func(inputs worker.Inputs, golden []worker.Tensor) ([]worker.Tensor, *graded) {
		poison := xslices.Map(withRole(golden, worker.Returned), func(tensor worker.Tensor) int64 { return tensor.Size })
		actual, seen, err := r.tested.Call(ctx, inputs, poison, hurried)
		ran = newRecord(seen, inputs, golden)
		if err == nil {
			return actual, nil
		}
		out := gradedAs(r.trouble(message.New("the operator failed"), err), died)
		if problem, ok := errors.AsType[*worker.Problem](err); ok {
			out.kind, out.tensors = raised, len(inputs.Tensors)
			// Without a sign of the device, the exception is the host's own check of its arguments.
			refused := problem.Kind == worker.Refusal || mayBeAboutInputs(problem) && diagnose.IsPlainException(out.Diagnosis)
			if r.Template != "" && refused && out.Status == result.Fail {
				out.kind = rejected
			}
			if problem.Kind == worker.Compiling {
				out.kind = postponed
			}
			out = excused(r.operator, out, *problem)
		}
		return nil, &out
	})
	return r.weighFindings(out.having(ran))
}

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
