package pipeline

import (
	"context"
	"time"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/run/precision"
	"github.com/ascend-opdev/opdev/result"
)

// Explore builds one of the plan's operators, and searches for cases that fail or reach new lines.
func Explore(ctx context.Context, job Job, planned *plan.Operator, budget time.Duration) (precision.Exploration, error) {
	opened, err := job.Open(ctx, job.Options)
	if err != nil {
		return precision.Exploration{}, err
	}
	defer opened.Close()
	o := (&run{Job: job, plan: job.Terms.Plan, device: opened}).begin(ctx, planned)
	built, stage := opened.Build(ctx, device.Target{Operator: planned.Head, Dir: job.Dir, Lazy: true})
	if stage.Status != result.Pass {
		return precision.Exploration{Stage: stage}, nil
	}
	o.built = built
	search := o.casesJob()
	search.Before = planned.Head // so that no row is new, and has to run whatever it takes
	return precision.Explore(ctx, search, budget), nil
}
