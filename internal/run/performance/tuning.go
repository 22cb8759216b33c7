package performance

import (
	"context"
	"math"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// purpose is why an operator is timed. Policy applies only to the gate.
type purpose int

const (
	gating purpose = iota
	diagnosing
	// racing needs no native operator.
	racing
)

// Diagnose profiles an operator, and finds what limits its slowest case.
func Diagnose(ctx context.Context, bench device.Bench, built device.Built, seed int64) (outcome.Performance, Bound) {
	r := newRun(bench, built, seed)
	r.purpose = diagnosing
	measured := r.profile(ctx, built, nil, leastCases)
	return measured, r.bound
}

// Race times a candidate. With a rival, its Trend compares the two by the standard of the regression gate.
func Race(ctx context.Context, bench device.Bench, candidate device.Built, rival *device.Built, seed int64) outcome.Performance {
	r := newRun(bench, candidate, seed)
	r.purpose = racing
	return r.profile(ctx, candidate, rival, leastCases)
}

// Ratio is the geometric mean of one set of times over another, in the cases that both have. It is 0 if there is none.
func Ratio(these, those []result.Timing) float64 {
	var logs []float64
	for _, t := range these {
		if other := xslices.Find(those, func(other result.Timing) bool { return other.ID == t.ID }); other.OperatorUS > 0 {
			logs = append(logs, math.Log(t.OperatorUS/other.OperatorUS))
		}
	}
	if len(logs) == 0 {
		return 0
	}
	return tidy(math.Exp(mean(logs)))
}
