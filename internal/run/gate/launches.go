package gate

import (
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/result"
)

// demandLaunches takes the pass from an operator with a changed kernel that no case launched. A case of any
// operator, on any device, will do, so one shard of several only warns.
func demandLaunches(res *result.Result, p *plan.Plan) {
	type place struct {
		path, name string
		line       int
	}
	launched := map[place]bool{}
	for i := range res.Operators {
		for _, k := range res.Operators[i].Kernels {
			launched[place{k.Path, k.Name, k.Line}] = launched[place{k.Path, k.Name, k.Line}] || k.Launched
		}
	}
	othersMayLaunch := res.Shard != "" && len(p.Shards) > 1
	for i := range res.Operators {
		op := &res.Operators[i]
		op.Precision.Warnings = slices.Clone(op.Precision.Warnings)
		for _, k := range op.Kernels {
			if k.Changed && !launched[place{k.Path, k.Name, k.Line}] {
				notLaunched(op, k, othersMayLaunch)
			}
		}
	}
}

func notLaunched(op *result.Operator, k result.Kernel, othersMayLaunch bool) {
	stage := &op.Precision.Stage
	message := fmt.Sprintf("the kernel %s is new or changed, and no case launches it", k.Name)
	switch {
	case stage.Reason == message: // the job has said it
	case k.Conditional || othersMayLaunch || stage.Status != result.Pass:
		if warning := fmt.Sprintf("%s on this device (%s:%d)", message, k.Path, k.Line); !slices.Contains(stage.Warnings, warning) {
			stage.Warnings = append(stage.Warnings, warning)
		}
	case op.Change == result.ChangeAffected:
		stage.Status, stage.Reason = result.Unverified, message
	default:
		stage.Status, stage.Reason = result.Fail, message
		stage.Diagnosis = &result.Diagnosis{
			Message: message, Path: k.Path, Line: k.Line, Fault: result.FaultChange,
			Remedy: "Add a case that reaches it. If another function launches it, let NPU_CALL call that too and CPU_REF return its results. If nothing uses it, delete it.",
		}
	}
}
