package pipeline

import (
	"context"
	"time"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// attempts is how often in all a stage is tried when the runner is at fault.
const attempts = 3

// retry calls try, which sets the stage, until the runner is not at fault or the attempts are used up.
func (r *run) retry(ctx context.Context, stage *outcome.Stage, try func()) {
	for attempt := 1; ; attempt++ {
		try()
		if !isRunnersFault(*stage) || r.Device == result.CPU {
			return
		}
		if attempt == attempts {
			stage.Warnings = append(stage.Warnings, message.New("the runner failed in all %d attempts", attempts))
			return
		}
		r.Options.Progress("  the runner is at fault (%s); attempt %d of %d", stage.Diagnosis.Message, attempt+1, attempts)
		select {
		case <-ctx.Done():
			return
		case <-time.After(r.RetryPause):
		}
	}
}

func isRunnersFault(stage outcome.Stage) bool {
	return stage.Status == result.Error && stage.Diagnosis != nil && stage.Diagnosis.Fault == result.FaultRunner
}
