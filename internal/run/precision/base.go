package precision

import (
	"cmp"
	"context"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/result"
)

// jitter is how much larger an error may be and still be the same one; a sum over cores has no fixed order.
const jitter = 1.01

// markAlreadyFailing tries the failing cases at the base, under the base's own document. A case that the change
// adds or edits is never old. Where the base cannot be tried, all go on blocking.
func markAlreadyFailing(ctx context.Context, job Job, head *Grader, outcomes []graded) {
	if job.Base == nil || !slices.ContainsFunc(outcomes, func(out graded) bool { return out.Status == result.Fail }) {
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
	if g.open(ctx).Status != result.Pass {
		return
	}
	shared := map[string]worker.Case{}
	for _, c := range g.Cases {
		shared[c.ID] = c
	}
	run := &runner{Grader: g, tested: worker.NewTested(g.setup), seed: job.Seed}
	defer run.tested.Close()
	if run.tested.Open(ctx) != nil {
		return
	}
	for i := range outcomes {
		out := &outcomes[i]
		if c, had := shared[out.ID]; had && out.Status == result.Fail {
			// Other inputs or another reference make it another case, whatever its ID.
			was := run.one(ctx, c, false)
			out.AlreadyFailing = was.ran.digest == out.ran.digest && failsNoLess(was, *out)
		}
	}
}

// failsNoLess reports whether a case fails at the base in the same way, and at least as badly.
func failsNoLess(base, head graded) bool {
	if base.kind == rejected {
		base.kind = raised
	}
	if base.Status != result.Fail || base.kind != head.kind || len(base.Outputs) != len(head.Outputs) {
		return false
	}
	if head.kind != wrongValues && !base.Reason.Equal(head.Reason) {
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
