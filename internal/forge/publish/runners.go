package publish

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/result"
)

// leastWait tells a job that found no runner from one that a newer run cancelled while it queued.
const leastWait = 30 * time.Minute

// FindUntaken puts into a plan which of its NPU jobs gave no result because no runner took them.
func (s *Session) FindUntaken(ctx context.Context, p *plan.Plan, results []*result.Result) {
	missing := slices.DeleteFunc(ci.WorkOf(p).NPU, func(job ci.NPUJob) bool {
		return slices.ContainsFunc(results, func(res *result.Result) bool { return res.Shard == job.Shard })
	})
	if len(missing) == 0 || !s.InCI() || s.Named || s.offline != nil {
		return
	}
	untaken, _ := s.publisher.untaken(ctx) // the gate then gives every possible cause
	p.Untaken = map[string][]string{}
	for _, job := range untaken {
		// The names end in "npu (SHARD)" on GitHub, and in "opdev-npu SHARD" on GitLab.
		shard, _ := ci.Unpin(strings.TrimSuffix(job.Name[strings.LastIndexAny(job.Name, " (")+1:], ")"))
		_, isPlanned := p.Shard(shard)
		if isPlanned && (job.Waited >= leastWait || s.CI == ci.GitLabCI) {
			p.Untaken[shard] = job.Labels
		}
	}
}

// wasCancelled reports whether the workflow says that a job was cancelled. GitHub also cancels one that finds no runner, and no run replaces that.
func (s *Session) wasCancelled(p *plan.Plan) bool {
	return s.getenv("OPDEV_CANCELLED") == "true" && len(p.Untaken) == 0
}
