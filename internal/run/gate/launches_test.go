package gate

import (
	"testing"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/result"
)

func TestAChangedKernelMustBeLaunched(t *testing.T) {
	type edit func(*outcome.Result, *result.Kernel, *Terms)
	for name, c := range map[string]struct {
		edit     edit
		status   result.Status
		warnings int
	}{
		"by no case":      {func(*outcome.Result, *result.Kernel, *Terms) {}, result.Fail, 0},
		"by a case":       {func(_ *outcome.Result, k *result.Kernel, _ *Terms) { k.Launched = true }, result.Pass, 0},
		"it is unchanged": {func(_ *outcome.Result, k *result.Kernel, _ *Terms) { k.Changed = false }, result.Pass, 0},
		"it is under #if": {func(_ *outcome.Result, k *result.Kernel, _ *Terms) { k.Conditional = true }, result.Pass, 1},
		"by another operator's case": {func(res *outcome.Result, k *result.Kernel, _ *Terms) {
			other := passing("other")
			other.Kernels = []result.Kernel{{Name: k.Name, Path: k.Path, Line: k.Line, Launched: true}}
			res.Operators = append(res.Operators, other)
		}, result.Pass, 0},
		"the operator is only affected": {func(res *outcome.Result, _ *result.Kernel, _ *Terms) { res.Operators[0].Change = result.ChangeAffected }, result.Unverified, 0},
		"in the only shard": {func(res *outcome.Result, _ *result.Kernel, terms *Terms) {
			res.Shard, terms.Plan.Shards = "npu", make([]plan.Shard, 1)
		}, result.Fail, 0},
		"in one shard of two": {func(res *outcome.Result, _ *result.Kernel, terms *Terms) {
			res.Shard, terms.Plan.Shards = "npu", make([]plan.Shard, 2)
		}, result.Pass, 1},
	} {
		t.Run(name, func(t *testing.T) {
			res, terms := &outcome.Result{Operators: []outcome.Operator{passing("norm")}}, newTerms()
			res.Operators[0].Kernels = []result.Kernel{{Name: "backward", Path: "ops/norm/norm.py", Line: 9, Changed: true}}
			c.edit(res, &res.Operators[0].Kernels[0], &terms)
			Decide(res, terms)
			Decide(res, terms) // as the gate does with a job's result
			got := res.Operators[0].Precision
			if got.Status != c.status || len(got.Warnings) != c.warnings || (res.Verdict == result.VerdictFail) != (c.status == result.Fail) {
				t.Errorf("%s with %+v", res.Verdict, got.Stage)
			}
		})
	}
}
