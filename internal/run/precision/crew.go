package precision

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

const (
	// elementsAtOnce bounds the memory that running side by side adds. A case with more runs alone.
	elementsAtOnce = 1 << 26
	// casesPerRunner is the least for which it pays to start two more processes.
	casesPerRunner = 4
)

// crew is the runners of one operator: enough for every core on the CPU, and one on a chip.
type crew struct {
	// runner is the first, which is always there.
	*runner
	others  []*runner
	job     Job
	room    *semaphore.Weighted
	pace    *pace
	witness witness
}

// openCrew starts the reference, which lists the cases. Where it cannot, the crew is nil and the stage says why.
func openCrew(ctx context.Context, job Job, logSuffix string) (*crew, outcome.Stage) {
	op := job.Head.Operator
	if !job.Head.Cases().Readable() {
		return nil, unreadable(job.Head)
	}
	g, err := newGrader(ctx, job.Head, job.Options, op.Name+logSuffix)
	if err != nil {
		return nil, diagnose.Runner(message.New("Python could not start"), err)
	}
	stage := g.open(ctx)
	if stage.Status != result.Pass {
		g.Close()
		return nil, stage
	}
	first := &runner{Grader: g, tested: worker.NewTested(g.setup), seed: job.Seed}
	c := &crew{runner: first, job: job, room: semaphore.NewWeighted(elementsAtOnce), pace: newPace(job.Options.Progress, op.Name)}
	c.witness.head = c
	return c, stage
}

func (c *crew) close() {
	c.dismiss()
	c.Close()
}

// mostRunners is more than there are cores, since a runner's three processes take turns and leave gaps.
func mostRunners() int { return runtime.GOMAXPROCS(0) * 3 / 2 }

// each calls do for each position, in order as far as the runners go, until that returns false.
func (c *crew) each(ctx context.Context, count int, do func(r *runner, i int) bool) {
	for c.setup.Runtime.Device == result.CPU && len(c.others)+1 < min(mostRunners(), count/casesPerRunner) {
		other, err := c.colleague()
		if err != nil {
			break // the first can do all
		}
		c.others = append(c.others, other)
	}
	var (
		next    atomic.Int64
		stopped atomic.Bool
		group   sync.WaitGroup
	)
	work := func(r *runner) {
		for !stopped.Load() && ctx.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= count {
				return
			}
			if !do(r, i) {
				stopped.Store(true)
			}
		}
	}
	for _, other := range c.others {
		group.Go(func() { work(other) })
	}
	work(c.runner)
	group.Wait()
}

// turns divides the positions of cases into what a runner takes at a time. A document's cases of one shape stay
// together, so that a host which keeps something for each shape gives the same result on any number of cores.
func (c *crew) turns(cases []worker.Case) [][]int {
	positions := make([]int, len(cases))
	for i := range positions {
		positions[i] = i
	}
	return xslices.GroupBy(positions, func(i int) string {
		if cases[i].File != "" || c.setup.Runtime.Device != result.CPU {
			return cases[i].ID
		}
		return fmt.Sprint(cases[i].Shape)
	})
}

// colleague returns a runner whose processes start when it is first used.
func (c *crew) colleague() (*runner, error) {
	built := c.job.Head
	built.Host = c.setup.Host
	g, err := newGrader(context.Background(), built, c.job.Options, built.Operator.Name+"-precision") // it starts no host
	if err != nil {
		return nil, err
	}
	g.Listing, g.reference = c.Listing, worker.NewReference(g.setup)
	return &runner{Grader: g, tested: worker.NewTested(g.setup), seed: c.seed, largest: c.largest}, nil
}

// within calls do once there is room for the case's tensors.
func (c *crew) within(ctx context.Context, one worker.Case, do func()) {
	size := min(max(one.Elements, design.Count(one.Shape)), elementsAtOnce)
	if c.room.Acquire(ctx, size) == nil {
		defer c.room.Release(size)
		do()
	}
}

// dismiss ends the processes that have loaded the operator, and the references of all but the first runner.
func (c *crew) dismiss() {
	c.tested.Close()
	c.witness.close()
	for _, other := range c.others {
		other.tested.Close()
		other.Close()
	}
	c.others = nil
}
