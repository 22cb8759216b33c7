package pipeline

import (
	"context"
	"path/filepath"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

func (o *operatorRun) hasBase() bool { return o.plan.Base != "" && o.hasEarlier() }

// hasEarlier reports whether the operator had code at the base or, without one, had other code at the head commit.
func (o *operatorRun) hasEarlier() bool {
	before := o.planned.Before
	return !o.isTuning && before != nil && before.HasCode() && !before.Loose && (o.plan.Base != "" || o.Change.Touches(o.planned.Head))
}

// unlessAtBase keeps a change from being blamed for what the CPU device cannot compile at the base either.
// The vendor's compiler may well take it, and the NPU build is there to say.
func (o *operatorRun) unlessAtBase(ctx context.Context, build outcome.Stage, like device.Target) outcome.Stage {
	if o.Device != result.CPU || build.Status != result.Fail || !o.hasBase() || o.planned.Head.IsTriton() {
		return build
	}
	_, was := o.buildBase(ctx, like)
	compiled := was.Diagnosis != nil && was.Diagnosis.Log != ""
	if was.Status != result.Fail && (was.Status != result.Unsupported || !compiled) {
		return build
	}
	build.Status, build.Reason = result.Unsupported, message.New("it does not compile for the CPU at the base either: %s", build.Diagnosis.Message)
	build.Diagnosis.Fault, build.Diagnosis.Remedy = result.FaultUnknown, message.New("run this operator with --device npu")
	return build
}

// buildBase builds as much of the operator at the base revision as `like` asks for.
func (o *operatorRun) buildBase(ctx context.Context, like device.Target) (*device.Built, outcome.Stage) {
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
	like.Operator, like.Dir = o.planned.Before, o.baseDir
	like.With = o.peers(func(peer *plan.Operator) *project.Operator { return peer.Before })
	o.retry(ctx, &stage, func() { built, stage = o.device.Build(ctx, like) })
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
