package pipeline

import (
	"context"
	"path/filepath"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

func (o *operatorRun) hasBase() bool {
	before := o.planned.Before
	return o.plan.Base != "" && before != nil && before.HasCode() && !before.Loose
}

func (o *operatorRun) buildBase(ctx context.Context) (*device.Built, outcome.Stage) {
	if o.baseDir == "" {
		dir := filepath.Join(o.Options.WorkDir, "base")
		if err := o.ExportBase(dir); err != nil {
			o.Options.Progress("  the base could not be exported: %v", err)
			return nil, diagnose.Runner(message.New("it could not be exported"), err)
		}
		o.baseDir = dir
	}
	o.Options.Progress("  building the base revision")
	var built device.Built
	var stage outcome.Stage
	o.retry(ctx, &stage, func() { built, stage = o.device.Build(ctx, device.Target{Operator: o.planned.Before, Dir: o.baseDir}) })
	if stage.Status != result.Pass {
		o.Options.Progress("  the base does not build: %s", stage.Reason)
		return nil, stage
	}
	return &built, stage
}

// withoutBase is the performance stage where a regression is forbidden and the base did not build.
// The maintainers' label waives a base that is broken, but not a runner that is.
func withoutBase(build outcome.Stage) outcome.Performance {
	ended := outcome.Performance{Regressed: !isRunnersFault(build)}
	ended.Status, ended.Diagnosis = result.Error, build.Diagnosis
	ended.Reason = message.New("the policy forbids a regression, but the base revision does not build here: %s", build.Reason)
	if ended.Regressed {
		ended.Reason = message.New("%s; a maintainer can waive it", ended.Reason)
	}
	return ended
}
