package precision

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/run/work"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// mostCounted is how many dtypes have their largest case reported.
const mostCounted = 3

// largest keeps the cost of counting to the cases that may turn out to be the largest of their dtype. When nil, it counts none.
type largest struct {
	mu      sync.Mutex
	byDType map[string]int64
}

func (l *largest) mayBe(dtype string, bytes int64) bool {
	if l == nil {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return bytes >= l.byDType[dtype]
}

func (l *largest) note(out graded) {
	if l == nil || !out.showsWork() || out.Boundary {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byDType[out.DType] = max(l.byDType[out.DType], out.ran.bytes)
}

func (out graded) showsWork() bool { return out.counts() && len(out.ran.Work) > 0 }

func bytesOf(tensors ...[]worker.Tensor) (bytes int64) {
	for _, tensor := range slices.Concat(tensors...) {
		bytes += tensor.Size
	}
	return bytes
}

// counted returns the work of the largest case of each dtype, with that of the base if the job asks for it.
func (c *crew) counted(ctx context.Context, outcomes []graded) []work.Case {
	outcomes = xslices.Filter(outcomes, graded.showsWork)
	if ordinary := xslices.Filter(outcomes, func(out graded) bool { return !out.Boundary }); len(ordinary) > 0 {
		outcomes = ordinary
	}
	slices.SortStableFunc(outcomes, func(a, b graded) int { return cmp.Compare(b.ran.bytes, a.ran.bytes) })
	groups := xslices.GroupBy(outcomes, func(out graded) string { return out.DType })
	var base *runner
	if len(groups) > 0 && c.job.CountsBase {
		if earlier := openEarlier(ctx, c.job, c.job.Base, c.Grader); earlier != nil {
			defer earlier.Close()
			defer earlier.tested.Close()
			// The base gets the head's inputs, so that the two do the same job.
			base = &runner{Grader: c.Grader, tested: earlier.tested, seed: c.seed}
		}
	}
	return xslices.Map(groups[:min(len(groups), mostCounted)], func(group []graded) work.Case {
		out := group[0]
		counted := work.Case{ID: out.ID, Shape: out.Shape, DType: out.DType, Bytes: out.ran.bytes, Launches: out.ran.Work}
		if base != nil {
			base.largest = &largest{byDType: map[string]int64{}}
			if was := base.one(ctx, worker.Case{ID: out.ID, Shape: out.Shape, DType: out.DType, Boundary: out.Boundary, File: out.file}, false); was.showsWork() {
				counted.Base = was.ran.Work
			}
		}
		return counted
	})
}
