package gate

import (
	"cmp"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// Latest returns the results that no later attempt of their job replaces. A replaced failure is shown to the reviewer:
// a kernel that passes only now and then is wrong.
func Latest(results []*result.Result) (kept []*result.Result, notices []outcome.Notice) {
	for _, res := range results {
		if !slices.ContainsFunc(results, func(other *result.Result) bool { return replaces(other, res) }) {
			kept = append(kept, res)
		} else if res.Verdict == result.VerdictFail && len(res.Reasons) > 0 {
			said := message.New("the job %s was run again after its attempt %d failed: %s", cmp.Or(res.Shard, res.Device), res.Attempt, res.Reasons[0])
			notices = append(notices, outcome.Notice{Message: said})
		}
	}
	return kept, notices
}

func replaces(later, res *result.Result) bool {
	if res.Attempt == 0 || later.Attempt <= res.Attempt || later.Head != res.Head || later.Device != res.Device || later.Shard != res.Shard {
		return false
	}
	if res.Shard != "" {
		return true
	}
	// Without shards, jobs differ in their operators or their chip. One that never reached a chip does not know which it had.
	was, is := res.Environment.Chip, later.Environment.Chip
	return (was == is || was == "" || is == "") &&
		slices.EqualFunc(res.Operators, later.Operators, func(a, b result.Operator) bool { return a.Path == b.Path })
}

// reviewWaivers takes back what a job waived by a label that has since been removed, or by a waiver that has since ended.
func reviewWaivers(op *outcome.Operator, terms Terms) {
	for _, stage := range op.Stages() {
		if stage.Status != result.Waived {
			continue
		}
		again := outcome.Stage{Status: result.Fail}
		terms.Waive(op, outcome.NamedStage{Name: stage.Name, Stage: &again})
		if again.Status != result.Waived {
			stage.Status, stage.Reason = result.Fail, message.New("the waiver that its job applied no longer holds (%s)", stage.Reason)
		}
	}
}
