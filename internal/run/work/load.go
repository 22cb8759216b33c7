// Package work turns what the CPU device has counted into figures, advice and a comparison with the base.
package work

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// A load weighs counts against each other, to rank advice and to tell more work from less. Its unit is about a cycle of an
// Atlas A2, from the vendor's tables and samples. It can be wrong by a factor of two, so it is never shown.
const (
	ofLaunch, ofBlock = 4000, 400
	// ofWait is the time to a load's first byte, which overlap hides.
	ofCopy, ofWait, ofSpan  = 24, 200, 4
	ofVector, ofProduct     = 16, 64
	ofScalar, ofBarrier     = 12, 4
	coreBytes, memoryBytes  = 64, 865 // in one unit
	fromCache, streamedLoss = 0.25, 0.3
	// leastLoad is that of a case that matters.
	leastLoad = 3000

	span, repeat = 512, 256
)

// slowCalls has the cost of a repeat, for the calls that take more than one unit.
var slowCalls = map[string]float64{
	"Exp": 3, "Ln": 3, "Sqrt": 3, "Rsqrt": 3, "Div": 3, "Reciprocal": 3,
	"ReduceSum": 7, "ReduceMax": 7, "ReduceMin": 7, "WholeReduceSum": 7, "WholeReduceMax": 7, "WholeReduceMin": 7,
	"Sigmoid": 9, "Silu": 9, "Swish": 9, "Tanh": 12, "Gelu": 12, "Erf": 24, "Sin": 24, "Cos": 24, "Power": 24,
	"Gather": 12, "Sort32": 32, "MrgSort": 32,
}

// launch is one as it was counted, or as it would be after a change.
type launch struct {
	worker.Launch
	chip chip.Chip
	// The changes that are not in the lines.
	spread, overlapped, looped, nearReads, uncached, staggered bool
	withoutTensor                                              int
}

func tallyLoad(pipe worker.Pipe, t worker.Tally, ofRepeat float64) float64 {
	calls, amount := float64(t.Calls), float64(t.Amount)
	switch pipe {
	case worker.Vector:
		return ofVector*calls + max(ofRepeat*amount, amount+float64(t.Clashes))
	case worker.Cube:
		return ofProduct*calls + amount
	case worker.Scalar:
		return ofScalar * (calls + float64(t.Pieces))
	case worker.ToL0:
		return ofBarrier*calls + amount/repeat
	case worker.AllPipes:
		return 0
	}
	return ofCopy*calls + amount/coreBytes + ofSpan*float64(t.Spans) + float64(t.Pieces)
}

func lineLoad(line worker.WorkLine) float64 {
	return tallyLoad(line.Pipe, line.Tally, cmp.Or(slowCalls[line.API.String()], 1))
}

func isCopy(line worker.WorkLine) bool { return line.Tensor > 0 && line.Pipe != worker.Scalar }

func isLoad(line worker.WorkLine) bool { return line.Tensor > 0 && line.Pipe == worker.Load }

func on(pipe worker.Pipe) func(worker.WorkLine) bool {
	return func(line worker.WorkLine) bool { return line.Pipe == pipe }
}

func total(lines []worker.WorkLine) (sum worker.Tally) {
	for _, line := range lines {
		sum = sum.Plus(line.Tally)
	}
	return sum
}

func (l launch) lines(keep func(worker.WorkLine) bool) []worker.WorkLine {
	return xslices.Filter(l.Lines, keep)
}

func (l launch) traffic(line worker.WorkLine) worker.Traffic {
	return xslices.At(l.Tensors, line.Tensor-1)
}

func (l launch) isModelled() bool {
	return slices.ContainsFunc(l.Lines, func(line worker.WorkLine) bool { return line.Modelled })
}

// polls reports whether a core waits for another by reading a flag. How often it does so is an accident of the emulator.
func (l launch) polls() bool {
	const leastRounds = 512
	return slices.ContainsFunc(l.Lines, func(line worker.WorkLine) bool {
		stores := total(l.lines(func(other worker.WorkLine) bool { return other.Tensor == line.Tensor && other.Pipe == worker.Store }))
		return line.Still >= max(leastRounds, 4*stores.Calls) && line.Pipe != worker.Store && l.traffic(line).Written > 0
	})
}

// spareSpans counts the lines of 512 bytes that copies reach only because they do not start on one.
func spareSpans(t worker.Tally) int64 { return max(0, t.Spans-aligned(t)) }

// overlap is the share of a core's computing, or without any of its stores, that may run while it loads.
func (l launch) overlap(core worker.Core) (share float64, isKnown bool) {
	computing, storing := core.Pipes[worker.Vector].Calls+core.Pipes[worker.Cube].Calls, core.Pipes[worker.Store].Calls
	switch {
	case l.overlapped || l.Triton != nil && l.Triton.Multibuffer:
		return 1, true
	case l.Triton != nil:
		return 0, true
	case l.isModelled() || core.Pipes[worker.Load].Calls == 0 || computing+storing == 0:
		return 1, false
	case computing > 0:
		return min(1, float64(core.ComputingBeside)/float64(computing)), true
	}
	return min(1, float64(core.StoringBeside)/float64(storing)), true
}

// coreLoads deals the load of the lines out to the cores, by their shares of each pipe.
func (l launch) coreLoads() []float64 {
	ofLines, ofCores := map[worker.Pipe]float64{}, map[worker.Pipe]float64{}
	for _, line := range l.Lines {
		ofLines[line.Pipe] += lineLoad(line)
	}
	var loads int64
	for _, core := range l.Cores {
		loads += core.Pipes[worker.Load].Calls
		for pipe, t := range core.Pipes {
			ofCores[pipe] += tallyLoad(pipe, t, 1)
		}
	}
	waits := ofWait * ratio(total(l.lines(on(worker.Load))).Calls, loads)
	return xslices.Map(l.Cores, func(core worker.Core) float64 {
		inTurn, atOnce := waits*float64(core.Pipes[worker.Load].Calls), 0.0
		for _, pipe := range pipes {
			load := tallyLoad(pipe, core.Pipes[pipe], 1) * ratio(ofLines[pipe], ofCores[pipe])
			inTurn, atOnce = inTurn+load, math.Hypot(atOnce, load)
		}
		// Once most instructions overlap, the rest are the first tile and the last.
		share, _ := l.overlap(core)
		share = min(1, 2*share)
		return share*atOnce + (1-share)*inTurn + ofBarrier*float64(core.Barriers)
	})
}

var pipes = []worker.Pipe{worker.Load, worker.ToL0, worker.Cube, worker.Fixpipe, worker.Vector, worker.Scalar, worker.Store}

func ratio[T int | int64 | float64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// crew is the cores of the busiest one's kind.
type crew struct {
	isCube bool
	// working leaves out the cores that only look at their tiling.
	working, onChip int
	busiest, sum    float64
}

func (l launch) crew() (c crew) {
	l.overlapped = true // or a core with one tile would seem busier than one with two
	loads := l.coreLoads()
	if len(loads) == 0 {
		return c
	}
	c.busiest = slices.Max(loads)
	c.isCube, c.onChip = l.Cores[slices.Index(loads, c.busiest)].IsCube, max(l.chip.VectorCores, l.chip.CubeCores)
	if c.isCube {
		c.onChip = l.chip.CubeCores
	}
	for i, core := range l.Cores {
		_, hasScalars := core.Pipes[worker.Scalar]
		works := len(core.Pipes) > 1 || len(core.Pipes) == 1 && (!hasScalars || loads[i] > c.busiest/8)
		if core.IsCube == c.isCube && works {
			c.working, c.sum = c.working+1, c.sum+loads[i]
		}
	}
	return c
}

// between is the bytes that a core loads, on average, before a line loads some again.
func between(line worker.WorkLine) int64 { return line.Since / max(1, line.Again) << 10 }

func (l launch) isLate(line worker.WorkLine) bool {
	return l.overflowsCache() && between(line)*int64(len(l.Cores)) > l.chip.L2
}

func (l launch) overflowsCache() bool {
	var distinct int64
	for _, t := range l.Tensors {
		distinct += max(t.DistinctRead, t.DistinctWritten)
	}
	return l.chip.L2 > 0 && distinct > l.chip.L2
}

// streamed returns the tensors that are read once, through a cache that the launch overflows.
func (l launch) streamed() []worker.Traffic {
	if l.uncached || l.Triton != nil || !l.overflowsCache() {
		return nil
	}
	return xslices.Filter(l.Tensors, func(t worker.Traffic) bool {
		return !t.Uncached && t.Written == 0 && t.Read > l.chip.L2/8 && t.Read < t.DistinctRead*5/4
	})
}

// inStep returns the largest group of cores that load the same addresses in the same order.
func (l launch) inStep() []worker.Core {
	const fewest, leastLoads = 8, 16
	loading := xslices.Filter(l.Cores, func(core worker.Core) bool { return core.Path != 0 && core.Pipes[worker.Load].Calls >= leastLoads })
	groups := xslices.GroupBy(loading, func(core worker.Core) uint64 { return core.Path })
	if l.staggered {
		return nil
	}
	return xslices.Find(groups, func(group []worker.Core) bool { return len(group) >= fewest })
}

// memoryLoad is that of the memory which all cores share.
func (l launch) memoryLoad() float64 {
	var bytes float64
	for i, t := range l.Tensors {
		if i+1 != l.withoutTensor {
			bytes += (1 - fromCache) * float64(t.DistinctRead+t.DistinctWritten)
		}
	}
	for _, line := range l.lines(isCopy) {
		bytes += fromCache*float64(line.Tally.Amount) + float64(min(span*spareSpans(line.Tally), line.Tally.Amount))
		if l.isLate(line) && !l.nearReads {
			bytes += (1 - fromCache) * float64(line.Again)
		}
	}
	for _, t := range l.streamed() {
		bytes += streamedLoss * float64(t.Read)
	}
	for _, core := range l.inStep() {
		bytes += (1 - fromCache) * float64(core.Pipes[worker.Load].Amount)
	}
	return bytes / memoryBytes
}

// load leaves out the launch's own cost.
func (l launch) load() float64 {
	c := l.crew()
	busiest := map[bool]float64{}
	for i, load := range l.coreLoads() {
		busiest[l.Cores[i].IsCube] = max(busiest[l.Cores[i].IsCube], load)
	}
	if l.spread {
		busiest[c.isCube] *= ratio(c.sum, c.busiest*float64(c.onChip))
	}
	load := math.Hypot(math.Hypot(busiest[true], busiest[false]), l.memoryLoad())
	if rounds := ratio(l.Blocks, int64(c.onChip)); rounds > 1 && !l.looped {
		load += ofBlock * (rounds - 1)
	}
	return load
}
