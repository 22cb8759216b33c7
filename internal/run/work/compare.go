package work

import (
	"fmt"
	"math"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// The counts have no noise. This only keeps a longer tiling structure, or the like, from being worth a word.
const leastChange = 1.01

// compare says what a change has done to the counts. One count may be traded for another, so the load says whether that is for the worse.
func compare(before, after call, caseBytes int64) (said message.Message, isMore bool) {
	was, now := before.counts(caseBytes), after.counts(caseBytes)
	var parts []message.Message
	say := func(differs bool, id string, args ...any) {
		if differs {
			parts = append(parts, message.New(id, args...))
		}
	}
	say(differ(was.BytesMoved, now.BytesMoved), "moves %s times the bytes", factor(ratio(now.BytesMoved, was.BytesMoved)))
	say(was.Cores != now.Cores, "%s, was %d", message.Count(now.Cores, "core"), was.Cores)
	say(was.Cores == now.Cores && apart(was.Balance, now.Balance), "the cores' balance is %.0f%%, was %.0f%%", 100*now.Balance, 100*was.Balance)
	say(was.Launches != now.Launches, "launches: %d, was %d", now.Launches, was.Launches)
	say(differ(was.Copies, now.Copies), "%d copies of %s, was %d of %s", now.Copies, message.Bytes(now.CopyBytes), was.Copies, message.Bytes(was.CopyBytes))
	say(apart(was.Unaligned, now.Unaligned), "%.0f%% of the copies are unaligned, was %.0f%%", 100*now.Unaligned, 100*was.Unaligned)
	if was.Overlap != nil && now.Overlap != nil {
		say(apart(*was.Overlap, *now.Overlap), "%.0f%% of the computing can overlap copying, was %.0f%%", 100**now.Overlap, 100**was.Overlap)
	}
	say(differ(was.ScalarAccesses, now.ScalarAccesses), "%d scalar accesses, was %d", now.ScalarAccesses, was.ScalarAccesses)
	say(differ(was.VectorRepeats, now.VectorRepeats), "%d vector repeats, was %d", now.VectorRepeats, was.VectorRepeats)
	for _, pipe := range []worker.Pipe{worker.Vector, worker.Cube} {
		old, calls := instructions(was, pipe), instructions(now, pipe)
		say(differ(old, calls), "%d instructions on %s, was %d", calls, pipe, old)
	}
	say(differ(was.Barriers, now.Barriers), "%d barriers, was %d", now.Barriers, was.Barriers)
	say(differ(before.clashes(), after.clashes()), "%d waits for a bank of UB, was %d", after.clashes(), before.clashes())
	say(differ(before.uncacheable(), after.uncacheable()), "%s are loaded in a way that L2 cannot serve well, was %s", message.Bytes(after.uncacheable()), message.Bytes(before.uncacheable()))
	say(differ(was.UBBytes, now.UBBytes), "%s of UB, was %s", message.Bytes(now.UBBytes), message.Bytes(was.UBBytes))

	// A case that is too small to matter may well be faster on fewer cores.
	matters := after.load() >= leastLoad || float64(now.BytesMoved) > 1.1*float64(was.BytesMoved)
	isExact := !slices.ContainsFunc(slices.Concat(before, after), launch.polls)
	return message.Join("; ", parts...), len(parts) > 0 && matters && isExact && after.load() > leastChange*before.load()
}

func instructions(counts result.Counts, pipe worker.Pipe) int64 {
	return counts.Instructions[string(pipe)]
}

func differ(a, b int64) bool { return float64(max(a, b)) > leastChange*float64(min(a, b)) }

// apart compares two shares.
func apart(a, b float64) bool { return math.Abs(a-b) >= 0.05 }

func factor(x float64) string {
	if math.Abs(x-1) < 0.1 || x < 0.1 {
		return fmt.Sprintf("%.2f", x)
	}
	return fmt.Sprintf("%.1f", x)
}

func (c call) clashes() (sum int64) {
	for _, l := range c {
		sum += total(l.Lines).Clashes
	}
	return sum
}

// uncacheable counts the bytes that are read again too late, that stream through the cache, or that many cores ask for at once.
func (c call) uncacheable() (bytes int64) {
	for _, l := range c {
		for _, line := range l.lines(l.isLate) {
			bytes += line.Again
		}
		for _, t := range l.streamed() {
			bytes += t.Read
		}
		for _, core := range l.inStep() {
			bytes += core.Pipes[worker.Load].Amount
		}
	}
	return bytes
}
