package performance

import (
	"fmt"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// gate applies the policy to the table. A failure comes before what could not be checked.
func (r *run) gate(againstBase bool, verdict comparison) error {
	required := r.settings.Performance.MinSpeedup
	var slower, unmatched []string
	for _, t := range r.Cases {
		if t.Trend == result.Slower {
			slower = append(slower, fmt.Sprintf("%s (%+.0f%%)", t.ID, 100*(t.OperatorUS/t.BaseUS-1)))
		}
		if t.Speedup == 0 {
			unmatched = append(unmatched, t.ID)
		}
	}
	tune := message.New("see the table and its conclusions for where the time goes; opdev-action tune %s says what to change", r.op.Name)
	switch {
	case required > 0 && len(unmatched) == 0 && r.Speedup < required:
		return halt(result.Fail, tune, "the speed-up over the baseline is %.3gx, and policy requires %gx", r.Speedup, required)
	case verdict.trend == result.Slower:
		r.Regressed = required == 0 || len(unmatched) == 0
		return halt(result.Fail, tune, "it is slower than the base revision on %s; over all cases the change is %+.1f%%", message.First(brief(slower), message.New("every case")), 100*(verdict.ratio-1))
	case required > 0 && len(unmatched) > 0:
		return halt(result.Error, message.New("write an NPU_BASELINE that runs on the device, or set performance.min_speedup to 0 for this operator in an override"),
			"policy requires a speed-up of %gx, but there is no baseline for %s", required, brief(unmatched))
	case againstBase && len(verdict.cases) == 0:
		r.Regressed = true
		return halt(result.Error, message.New("keep some cases that the base can run, or have a maintainer waive the performance check"),
			"the base revision ran none of the cases, so a regression cannot be ruled out: %s", r.cases[0].lacks[previous])
	case verdict.trend == result.TooNoisy:
		r.Regressed = true
		return halt(result.Error, message.New("use a device that nothing else is using, or raise performance.timed_calls"),
			"the times are too noisy to rule out a regression: %+.1f%% against the base revision, give or take %.1f%%", 100*(verdict.ratio-1), 100*verdict.margin)
	}
	return nil
}
