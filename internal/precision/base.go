package precision

import (
	"cmp"
	"context"
	"slices"

	"github.com/ascend-opdev/opdev/internal/worker"
	"github.com/ascend-opdev/opdev/result"
)

// jitter is how much larger an error may be and still be the same one; a sum over cores has no fixed order.
const jitter = 1.01

// markAlreadyFailing tries the failing cases at the base. Where that cannot be done, they go on blocking.
func markAlreadyFailing(ctx context.Context, job Job, head *Grader, outcomes []outcome) {
	if job.Base == nil || !slices.ContainsFunc(outcomes, func(out outcome) bool { return out.Status == result.Fail }) {
		return
	}
	base := job.Base()
	if base == nil {
		return
	}
	built := *base
	built.Host = cmp.Or(built.Host, head.setup.Host)
	g, err := newGrader(ctx, built, job.Options, base.Operator.Name+"-precision-base")
	if err != nil {
		return
	}
	defer g.Close()
	g.policy, g.setup.Limit = head.policy, head.policy.CaseTimeout
	// The base is judged by its own reference where it has one. Against a reference that the change rewrote,
	// it would fail more than any mistake of the change's.
	entries := &head.setup.Spec.Document
	if !base.Operator.HasRunnableCases() || g.open(ctx, entries).Status != result.Pass && lacksReference(ctx, g) {
		g.setup.Spec.Document = *entries
		if g.open(ctx, nil).Status != result.Pass {
			return
		}
	}
	run := &runner{Grader: g, tested: worker.NewTested(g.setup), seed: job.Seed}
	defer run.tested.Close()
	if len(g.Cases) == 0 || run.tested.Open(ctx) != nil {
		return
	}
	for i := range outcomes {
		out := &outcomes[i]
		at := slices.IndexFunc(g.Cases, func(c worker.Case) bool { return c.ID == out.ID })
		if out.Status == result.Fail && at >= 0 {
			out.AlreadyFailing = failsNoLess(run.one(ctx, g.Cases[at]), *out)
		}
	}
}

// lacksReference reports whether the base's document cannot even run its own cases.
func lacksReference(ctx context.Context, g *Grader) bool {
	own := worker.NewReference(g.setup, nil)
	defer own.Close()
	_, err := own.Open(ctx)
	return err != nil
}

// failsNoLess reports whether a case fails at the base in the same way, and at least as badly.
func failsNoLess(base, head outcome) bool {
	if base.kind == rejected {
		base.kind = raised
	}
	if base.Status != result.Fail || base.kind != head.kind || len(base.Outputs) != len(head.Outputs) {
		return false
	}
	if head.kind != wrongValues && base.Reason != head.Reason {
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
