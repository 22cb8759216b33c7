package precision

import (
	"context"
	"errors"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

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
