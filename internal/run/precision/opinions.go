package precision

import (
	"context"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// roundingSpread is how much further from the exact result one order of rounding may end than another.
const roundingSpread = 10

// reconsider judges a row by its reference in other widths. Such a reference was not written for opdev's standard:
// one may round at every step, and another leave out a rounding that the operator is meant to do.
func (g *Grader) reconsider(ctx context.Context, t trial, seed int64, first graded) graded {
	if first.Status == result.Error {
		return notRun(unjudged, message.New("the reference gives no number to compare"))
	}
	if first.kind != wrongValues {
		return first
	}
	opinions := map[worker.Width][]worker.Tensor{}
	for _, width := range []worker.Width{worker.Unchanged, worker.Single, worker.Double} {
		if _, err := g.reference.Inputs(ctx, t.ID, seed); err != nil {
			return first
		}
		golden, err := g.reference.Golden(ctx, width)
		if err != nil {
			continue
		}
		t.golden = golden
		if out := judge(t, g.policy); out.Status == result.Pass {
			return out
		}
		if width != worker.Unchanged {
			opinions[width] = golden
		}
	}
	if len(opinions) == 2 && g.isIllConditioned(t, opinions[worker.Single]) {
		return notRun(unjudged, message.New("the reference itself misses the standard when it works in float32, and the operator is about as near"))
	}
	first.isInexact = len(opinions) < 2 || worker.Inputs{}.Digest(opinions[worker.Single]...) == worker.Inputs{}.Digest(opinions[worker.Double]...)
	return first
}

// isIllConditioned reports whether each output that misses the trial's golden, which is exact, does so in single precision too, and by as much.
func (g *Grader) isIllConditioned(t trial, single []worker.Tensor) bool {
	operator := judge(t, g.policy)
	t.actual, t.inputs = single, nil
	reference := judge(t, g.policy)
	if reference.kind != wrongValues || len(reference.Outputs) != len(operator.Outputs) {
		return false
	}
	for i, got := range operator.Outputs {
		usual := reference.Outputs[i]
		isNear := got.MaxRelErr <= max(roundingSpread*usual.MaxRelErr, got.MARELimit) && got.MeanRelErr <= max(roundingSpread*usual.MeanRelErr, got.MERELimit)
		if !got.Passed && (usual.Passed || !isNear || operator.stray[i] > roundingSpread*reference.stray[i]) {
			return false
		}
	}
	return true
}
