package pipeline

import (
	"context"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// settleCaseData keeps data that was not written for opdev from stopping an old operator where it cannot be run,
// and tells the profiler which cases can.
func (o *operatorRun) settleCaseData(ctx context.Context) {
	ended := &o.out.Precision
	isOld := o.planned.Inherited || o.planned.Legacy
	cannotRun := ended.Status == result.Error && !isRunnersFault(ended.Stage) || ended.Status == result.Unsupported
	if cannotRun && isOld && ctx.Err() == nil {
		ended.Status, ended.Reason = result.Unverified, message.New("its case data cannot be run: %s", ended.Reason)
	}
	o.built.Chosen = []worker.Case{}
	for _, c := range ended.Cases {
		o.built.Chosen = append(o.built.Chosen, worker.Case{
			ID: c.ID, Category: c.Category, Description: c.Description.String(), Shape: c.Shape, DType: c.DType, Boundary: c.Boundary, File: o.planned.Head.Cases().Path(),
		})
	}
	// The build left the kernel to the cases, so without any nothing has compiled it.
	if ended.Passed == 0 && ended.Status == result.Unverified && o.built.Late != nil {
		target := o.built.Target
		target.Lazy = false
		if _, stage := o.device.Build(ctx, target); stage.Status != result.Pass {
			o.endBuildAnew(o.unlessAtBase(ctx, stage, target))
		}
	}
}
