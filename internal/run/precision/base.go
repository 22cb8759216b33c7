package precision

import (
	"cmp"
	"context"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// jitter is how much larger an error may be and still be the same one; a sum over cores has no fixed order.
const jitter = 1.01

// markAlreadyFailing tries the failing cases at the base, under the base's own document. A case that the change
// adds or edits is never old. Where the base cannot be tried, all go on blocking.
func markAlreadyFailing(ctx context.Context, job Job, head *Grader, outcomes []graded) {
	if !slices.ContainsFunc(outcomes, func(out graded) bool { return out.Status == result.Fail }) {
		return
	}
	run := openEarlier(ctx, job, job.Base, head)
	if run == nil {
		return
	}
	defer run.Close()
	defer run.tested.Close()
	for i := range outcomes {
		if out := &outcomes[i]; run.lists(out.ID) && out.Status == result.Fail {
			// Other inputs or another reference make it another case, whatever its ID.
			was := run.one(ctx, worker.Case{ID: out.ID, Shape: out.Shape, Boundary: out.Boundary, File: out.file}, false)
			out.AlreadyFailing = was.ran.digest == out.ran.digest && failsNoLess(was, *out) && !head.meetsNewFault(was, *out)
		}
	}
}

// openEarlier returns a runner for an earlier revision of the operator, under the head's policy, or nil if that cannot be had.
func openEarlier(ctx context.Context, job Job, build func() *device.Built, head *Grader) *runner {
	if build == nil {
		return nil
	}
	earlier := build()
	if earlier == nil {
		return nil
	}
	built := *earlier
	built.Host, built.Dry = cmp.Or(built.Host, head.setup.Host), head.isDry
	g, err := newGrader(ctx, built, job.Options, built.Operator.Name+"-precision-base")
	if err != nil {
		return nil
	}
	g.policy, g.setup.Limit = head.policy, head.policy.CaseTimeout
	run := &runner{Grader: g, tested: worker.NewTested(g.setup), seed: job.Seed}
	if g.open(ctx).Status != result.Pass || run.tested.Open(ctx) != nil {
		g.Close()
		return nil
	}
	return run
}

// lists reports whether a case, or the one that it is derived from, is among the grader's.
func (g *Grader) lists(id string) bool {
	row, _ := worker.RowOf(id)
	return slices.ContainsFunc(g.Cases, func(c worker.Case) bool { return c.ID == id || c.ID == row })
}

// failsNoLess reports whether a case fails at the base in the same way, and at least as badly.
func failsNoLess(base, head graded) bool {
	if base.kind == rejected {
		base.kind = raised
	}
	if base.Status != result.Fail || base.kind != head.kind || len(base.Outputs) != len(head.Outputs) {
		return false
	}
	if head.kind != wrongValues && !isSameFault(base.Reason, head.Reason) {
		return false
	}
	for i, now := range head.Outputs {
		was := base.Outputs[i]
		if !now.Passed && (was.Passed || float64(now.Wrong) > jitter*float64(was.Wrong) || head.stray[i] > base.stray[i] ||
			now.MaxRelErr > jitter*was.MaxRelErr || now.MeanRelErr > jitter*was.MeanRelErr) {
			return false
		}
	}
	return true
}

// isSameFault compares what two faults say, but for the lines that they name: any edit above moves those.
func isSameFault(before, now message.Message) bool {
	place := message.New("%s:%s", "", "")
	return before.Without(place).Equal(now.Without(place))
}

// meetsNewFault reports whether a case goes on after more errors of some kind than at the base. Its reason has only the first.
func (g *Grader) meetsNewFault(base, head graded) bool {
	more := map[string]int{}
	for _, fault := range base.ran.Findings {
		more[fault.Kind]--
	}
	for _, fault := range head.ran.Findings {
		if more[fault.Kind]++; more[fault.Kind] > 0 && severityOf(g.operator, fault, true) == checks.Error {
			return true
		}
	}
	return false
}
