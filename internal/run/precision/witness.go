package precision

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// mostConfirmed is how many rows that no longer serve are run at the earlier revision. One that passes there is enough to fail the change.
const mostConfirmed = 30

// witness is the operator as it was before the change. A row that passed there is meant for it, whatever else speaks against that.
type witness struct {
	head   *crew
	opened bool
	// runner is nil where there is no such operator, or it does not build.
	*runner
}

func (w *witness) passes(ctx context.Context, c worker.Case) (passes, ran bool) {
	was, ran := w.run(ctx, c)
	return was.Status == result.Pass, ran
}

func (w *witness) run(ctx context.Context, c worker.Case) (out graded, ran bool) {
	if !w.opened {
		w.opened, w.runner = true, openEarlier(ctx, w.head.job, w.head.job.Earlier, w.head.Grader)
	}
	if w.runner == nil || !w.lists(c.ID) {
		return out, false
	}
	if w.setup.Runtime.Device != result.CPU { // a chip serves one process at a time
		w.head.tested.Close()
		defer w.tested.Close()
	}
	if c.File != "" {
		was := w.prospect(ctx, c)
		if c = was.Case; was.ended != nil {
			return out, false
		}
	}
	return w.one(ctx, c, false), true
}

func (w *witness) close() {
	if w.runner != nil {
		w.tested.Close()
		w.Close()
	}
	w.opened, w.runner = false, nil
}

// confirmed lifts the doubt from a variation of a row that fails, if it passed before the change.
func (w *witness) confirmed(ctx context.Context, out graded) graded {
	if !isSuspect(out) || out.isRefusal {
		return out
	}
	if passed, _ := w.passes(ctx, worker.Case{ID: out.ID, File: out.file}); passed {
		out.doubt, out.Reason = message.None, message.New("%s; it passed before this change", out.Reason)
	}
	return out
}

// isSuspect reports whether a case fails, and may not be meant for the kernel.
func isSuspect(out graded) bool {
	return out.Status == result.Fail && out.unrun == 0 && !out.doubt.IsZero()
}

func unsure(suspect graded) message.Message {
	return message.New("%s does not match, and that need not be the kernel's fault, since %s: %s", suspect.ID, suspect.doubt, suspect.Reason)
}

// batch is the cases of one file that share a doubt.
type batch struct{ file, doubt string }

func (out graded) batch() batch { return batch{out.file, out.doubt.String()} }

// settleDoubts sets aside each batch with a case that fails and may not be meant for the kernel, unless such a case passed before the change.
func (r *rowRun) settleDoubts(ctx context.Context) {
	passedBefore := func(out graded) bool {
		passed, _ := r.witness.passes(ctx, r.started[out.ID].Case)
		return passed
	}
	for _, suspects := range xslices.GroupBy(xslices.Filter(r.outcomes, isSuspect), graded.batch) {
		if first := suspects[0]; r.trusted[first.batch()] || slices.ContainsFunc(suspects, passedBefore) {
			r.trusted[first.batch()] = true
		} else {
			r.doubted[first.batch()] = unsure(first)
		}
	}
	for i := range r.outcomes {
		if out := &r.outcomes[i]; out.unrun == 0 && !r.doubted[out.batch()].IsZero() {
			out.unrun, out.Reason = doubted, r.doubted[out.batch()]
		}
	}
	r.rest = r.unlessDoubted(r.rest)
}

// unlessDoubted returns those of the cases that are not set aside, and ends the other rows.
func (r *rowRun) unlessDoubted(cases []prospect) []prospect {
	return slices.DeleteFunc(cases, func(one prospect) bool {
		reason := r.doubted[batch{one.File, one.doubt.String()}]
		if !reason.IsZero() && !isDerived(one) {
			r.outcomes = append(r.outcomes, notRun(doubted, reason).of(one.Case))
		}
		return !reason.IsZero()
	})
}

// settleUnrun fails the rows that the change has put out of use, and those that it adds for this chip and the operator refuses.
func (r *rowRun) settleUnrun(ctx context.Context) {
	op, before := r.operator, r.job.Before
	// Building the earlier revision takes minutes on a runner, so it is asked only where the change can have done this.
	mayHaveChanged := before != nil && !slices.Equal(deciding(op), deciding(before))
	confirmed := 0
	for i := range r.outcomes {
		out := &r.outcomes[i]
		switch {
		case out.unrun == refused && r.adds(out.ID) && out.doubt.IsZero() && !mayBeForAnotherChip(op):
			out.unrun = 0
		case out.unrun == 0 || out.unrun == doubted || !mayHaveChanged || r.adds(out.ID) || out.Derived || confirmed >= mostConfirmed:
		default:
			passed, ran := r.witness.passes(ctx, worker.Case{ID: out.ID, File: out.file})
			if ran {
				confirmed++
			}
			if passed {
				out.Status, out.unrun, out.Reason = result.Fail, 0, message.New("it passed before this change, and now cannot run: %s", out.Reason)
			}
		}
	}
}

// deciding returns the texts that decide whether a row is taken: those of the host, of the references and of what they import.
func deciding(op *project.Operator) []string {
	files := xslices.Filter(slices.Concat(op.Sources(), op.Dependencies()), func(name string) bool {
		return !strings.Contains("/"+name, "/op_kernel/") || strings.Contains(path.Base(name), "til")
	})
	files = slices.Concat(files, xslices.Filter(op.Cases().Files(), project.IsPython), op.CaseImports())
	return xslices.Map(files, op.Project.Content)
}

// mayBeForAnotherChip reports whether the operator has kernels for chips of different designs, so that a row need not suit this one.
func mayBeForAnotherChip(op *project.Operator) bool {
	return slices.ContainsFunc(op.OpDefs().Units(), func(unit string) bool {
		family := chip.FamilyOfUnit(unit)
		return family != chip.A2 && family != chip.A3
	})
}
