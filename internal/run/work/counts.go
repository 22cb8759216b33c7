package work

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// Case is one whose work was counted.
type Case struct {
	ID    string
	Shape []int64
	DType string
	// Bytes is the size of its inputs and outputs.
	Bytes int64
	// Launches are not empty. Base has those of the base revision on the same inputs, if that passes the case.
	Launches, Base []worker.Launch
}

// call is the launches of one call.
type call []launch

func callOf(launches []worker.Launch, c chip.Chip) call {
	return xslices.Map(launches, func(l worker.Launch) launch { return launch{Launch: l, chip: c} })
}

// load leaves out the cost of the first launch.
func (c call) load() float64 {
	sum := ofLaunch * float64(len(c)-1)
	for _, l := range c {
		sum += l.load()
	}
	return sum
}

func (c call) heaviest() launch {
	loads := xslices.Map(c, launch.load)
	return c[slices.Index(loads, slices.Max(loads))]
}

// Of returns the counts of an operator's cases, with their comparison and the advice.
func Of(op *project.Operator, cases []Case) *outcome.Work {
	if len(cases) == 0 {
		return nil
	}
	c, places := op.Settings().Chip(), placesOf(op)
	work := &outcome.Work{Advice: advise(op, cases)}
	for _, one := range cases {
		now := callOf(one.Launches, c)
		heaviest := now.heaviest()
		counted := outcome.CaseWork{ID: one.ID, Shape: one.Shape, DType: one.DType, Counts: now.counts(one.Bytes), Cores: heaviest.pipeWork()}
		for _, buffer := range heaviest.Buffers {
			at, _ := places.own(buffer.Place)
			counted.Buffers = append(counted.Buffers, result.Buffer{Path: at.Path, Line: at.Line, Start: buffer.Start, Bytes: buffer.Bytes})
		}
		slices.SortFunc(counted.Buffers, func(a, b result.Buffer) int { return cmp.Compare(a.Start, b.Start) })
		if len(one.Base) > 0 {
			before := callOf(one.Base, c)
			counted.Base = new(before.counts(one.Bytes))
			counted.Change, counted.MoreWork = compare(before, now, one.Bytes)
		}
		work.Cases = append(work.Cases, counted)
	}
	return work
}

func (c call) counts(caseBytes int64) result.Counts {
	counts := result.Counts{Launches: len(c), Instructions: map[string]int64{}}
	var copied worker.Tally
	var spare int64
	for _, l := range c {
		for _, t := range l.Tensors {
			// The high-level Matmul's loads are not counted, but it reads each byte at least once.
			read := t.Read
			if l.isModelled() {
				read = max(read, t.DistinctRead)
			}
			counts.BytesMoved += read + t.Written
			counts.LeastBytes += min(read, t.DistinctRead) + t.DistinctWritten
		}
		for _, line := range l.lines(isCopy) {
			copied, spare = copied.Plus(line.Tally), spare+spareSpans(line.Tally)
		}
		for _, core := range l.Cores {
			counts.Barriers += core.Barriers
			counts.VectorRepeats += core.Pipes[worker.Vector].Amount
			for pipe, t := range core.Pipes {
				counts.Instructions[string(pipe)] += t.Calls
			}
		}
	}
	counts.LeastBytes, counts.ScalarAccesses = min(counts.LeastBytes, caseBytes), counts.Instructions[string(worker.Scalar)]
	delete(counts.Instructions, string(worker.Scalar))
	counts.Copies, counts.CopyBytes, counts.Unaligned = copied.Calls, copied.Amount/max(1, copied.Calls), share(ratio(spare, copied.Pieces))

	heaviest := c.heaviest()
	crew := heaviest.crew()
	counts.UBBytes, counts.UBSize = heaviest.reservedUB(), heaviest.chip.UB
	counts.Cores, counts.ChipCores, counts.Balance = crew.working, crew.onChip, share(crew.balance())
	if overlap, isKnown := heaviest.meanOverlap(); isKnown {
		counts.Overlap = new(share(overlap))
	}
	return counts
}

func share(x float64) float64 { return math.Round(100*min(1, x)) / 100 }

func (c crew) balance() float64 { return ratio(c.sum, c.busiest*float64(c.working)) }

func (l launch) reservedUB() int64 {
	top := l.UB
	for _, buffer := range l.Buffers {
		top = max(top, buffer.Start+buffer.Bytes)
	}
	return top
}

// meanOverlap is that of the busiest kind of core.
func (l launch) meanOverlap() (mean float64, isKnown bool) {
	var sum, cores float64
	isCube := l.crew().isCube
	for _, core := range l.Cores {
		if share, isKnown := l.overlap(core); isKnown && core.IsCube == isCube {
			sum, cores = sum+share, cores+1
		}
	}
	return ratio(sum, cores), cores > 0
}

func (l launch) pipeWork() (all []result.PipeWork) {
	for _, cores := range xslices.GroupBy(l.Cores, func(core worker.Core) bool { return core.IsCube }) {
		onChip := l.chip.VectorCores
		if cores[0].IsCube {
			onChip = l.chip.CubeCores
		}
		for _, pipe := range pipes {
			amounts := make([]int64, max(onChip, len(cores)))
			for i, core := range cores {
				if amounts[i] = core.Pipes[pipe].Amount; pipe == worker.Scalar {
					amounts[i] = core.Pipes[pipe].Calls
				}
			}
			if slices.Max(amounts) > 0 {
				all = append(all, result.PipeWork{Pipe: string(pipe), Cube: cores[0].IsCube, Amounts: amounts})
			}
		}
	}
	return all
}
