package ci

import (
	"regexp"
	"strings"

	"github.com/ascend-opdev/opdev/internal/run/plan"
)

// PinnedWork is WorkOf for a job that may be in a merge queue. The entries ahead may be merged before a job starts, which would move its base.
func (j *Job) PinnedWork(p *plan.Plan) Work {
	work := WorkOf(p)
	if j.QueueBranch != "" && p.Base != j.Base {
		work.Base = p.Base
	}
	return work
}

// pinned puts a base into a shard's ID, which is all that every workflow passes from the matrix to its job.
func pinned(shard, base string) string {
	if base == "" {
		return shard
	}
	return shard + "@" + base
}

// Unpin splits what the matrix gives as a shard into the ID and the base, if it has one.
func Unpin(shard string) (id, base string) {
	id, base, _ = strings.Cut(shard, "@")
	return id, base
}

var queuedSubject = regexp.MustCompile(`^Merge pull request #(\d+) |\(#(\d+)\)$`)

// PullOf returns the pull request that GitHub names in the subject of a merge or a squashed commit, or 0.
func PullOf(subject string) int {
	match := queuedSubject.FindStringSubmatch(subject)
	if match == nil {
		return 0
	}
	return int(number(match[1] + match[2]))
}
