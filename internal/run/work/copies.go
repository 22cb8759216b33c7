package work

import (
	"cmp"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// goodCopy is the size that the vendor asks for.
const goodCopy = 16 << 10

func meanBytes(line worker.WorkLine) int64 { return line.Tally.Amount / max(1, line.Tally.Calls) }

// mergeable returns the test for small copies of which a core makes several, to places that one copy could reach.
func (l launch) mergeable() func(worker.WorkLine) bool {
	cores := int64(l.crew().working)
	return func(line worker.WorkLine) bool {
		return isCopy(line) && meanBytes(line) < goodCopy*3/4 && line.Tally.Calls >= 4*cores && 2*line.Regular >= line.Tally.Calls
	}
}

func smallCopies(l launch) *hint {
	c, mergeable := l.crew(), l.mergeable()
	small := l.lines(mergeable)
	if len(small) == 0 {
		return nil
	}
	// A tile that fills UB cannot grow, however little of that is copied.
	worst := heaviestOf(small)
	isOfLargeTile := func(line worker.WorkLine) bool {
		return isCopy(line) && 2*line.Tally.Calls >= worst.Tally.Calls && meanBytes(line) > goodCopy/8
	}
	if !c.isCube && 2*l.UB > l.chip.UB && slices.ContainsFunc(l.Lines, isOfLargeTile) {
		return nil
	}
	// Larger tiles take fewer instructions too.
	larger := l.with(on(worker.Vector), func(line *worker.WorkLine) { line.Tally.Calls /= 2 })
	return &hint{
		line: worst,
		said: message.New("this moves %s in %d copies of %s", l.traffic(worst).Name, worst.Tally.Calls, message.Bytes(meanBytes(worst))),
		remedy: l.remedy(message.New("move 16 KiB or more at once: take a larger tile or several rows, or use one copy with a stride"),
			message.New("move 16 KiB or more at once: take a larger block, or several rows in one")),
		mended: larger.with(mergeable, func(line *worker.WorkLine) {
			t := &line.Tally
			fewer := min(2*goodCopy/max(1, meanBytes(*line)), t.Calls/int64(c.working))
			spare := spareSpans(*t) / fewer
			t.Calls, t.Pieces = t.Calls/fewer, max(1, t.Pieces/fewer)
			t.Spans = min(t.Spans, aligned(*t)+spare)
		}),
	}
}

// aligned counts the lines of 512 bytes that copies need.
func aligned(t worker.Tally) int64 { return t.Pieces * ((t.Amount/max(1, t.Pieces) + span - 1) / span) }

func unalignedCopies(l launch) *hint {
	// Larger copies mend that too.
	if smallCopies(l) != nil {
		return nil
	}
	isUnaligned := func(line worker.WorkLine) bool {
		t := line.Tally
		return isCopy(line) && t.Pieces > 0 && t.Amount >= span*t.Pieces*7/8 && 2*spareSpans(t) >= t.Pieces
	}
	lines := l.lines(isUnaligned)
	if len(lines) == 0 {
		return nil
	}
	worst := heaviestOf(lines)
	return &hint{
		line: worst,
		said: message.New("this moves %s in ranges of %s, of which %.0f%% do not start on 512 bytes", l.traffic(worst).Name,
			message.Bytes(worst.Tally.Amount/worst.Tally.Pieces), 100*share(ratio(spareSpans(worst.Tally), worst.Tally.Pieces))),
		remedy: message.New("make each core's share and each tile a multiple of 512 bytes; where the rows are not, copy whole rows together, or pad them"),
		mended: l.with(isUnaligned, func(line *worker.WorkLine) { line.Tally.Spans = aligned(line.Tally) }),
	}
}

func repeatedReads(l launch) *hint {
	// A product reads its operands again and again, and only the distance is its author's choice.
	multiplies := slices.ContainsFunc(l.Lines, on(worker.Cube))
	isRepeated := func(line worker.WorkLine) bool {
		return isLoad(line) && 4*line.Again >= line.Tally.Amount && line.Again > 0 && (!multiplies && 2*between(line) <= l.chip.UB || l.isLate(line))
	}
	lines := l.lines(isRepeated)
	if len(lines) == 0 {
		return nil
	}
	worst := slices.MaxFunc(lines, func(a, b worker.WorkLine) int { return cmp.Compare(a.Again, b.Again) })
	t := l.traffic(worst)
	h := &hint{line: worst, mended: l}
	if l.isLate(worst) {
		h.said = message.New("each byte of %s is read %.1f times, and the cores load %s in between, more than L2 holds", t.Name, ratio(t.Read, t.DistinctRead),
			message.Bytes(between(worst)*int64(len(l.Cores))))
		h.remedy, h.mended.nearReads = message.New("cut the data into slices that fit in L2, and finish with one before the next"), true
		return h
	}
	h.said = message.New("each byte of %s is read %.1f times: this loads %s that its core has just loaded", t.Name, ratio(t.Read, t.DistinctRead), message.Bytes(worst.Again))
	h.remedy = l.remedy(message.New("load it once and keep it in UB, outside the loop if it does not change"), message.New("load it once and keep the value, outside the loop if it does not change"))
	h.mended = l.with(isRepeated, func(line *worker.WorkLine) { line.Tally = scaled(line.Tally, 1-ratio(line.Again, line.Tally.Amount)) })
	return h
}

func scaled(t worker.Tally, by float64) worker.Tally {
	part := func(n int64) int64 { return int64(by * float64(n)) }
	return worker.Tally{Calls: part(t.Calls), Amount: part(t.Amount), Pieces: part(t.Pieces), Spans: part(t.Spans)}
}

func roundTrip(l launch) *hint {
	// Cube and vector cores can share data in no other way, and nor can cores that meet at SyncAll.
	if slices.ContainsFunc(l.Lines, on(worker.Cube)) || l.MeetsOthers {
		return nil
	}
	for _, line := range l.lines(isLoad) {
		t := l.traffic(line)
		// What is stored twice is being added up there.
		if !t.StoredFirst || 2*t.DistinctRead < t.DistinctWritten || 4*t.Written > 5*t.DistinctWritten {
			continue
		}
		mended := l.with(func(other worker.WorkLine) bool { return other.Tensor == line.Tensor }, func(other *worker.WorkLine) { other.Tally = worker.Tally{} })
		mended.withoutTensor = line.Tensor
		return &hint{
			line: line, mended: mended, said: message.New("this loads %s of %s that the kernel itself has stored", message.Bytes(line.Tally.Amount), t.Name),
			remedy: message.New("do both steps on each tile while it is in UB"),
		}
	}
	return nil
}

func cachedStream(l launch) *hint {
	streamed := l.streamed()
	lines := l.lines(func(line worker.WorkLine) bool {
		return isLoad(line) && slices.ContainsFunc(streamed, func(t worker.Traffic) bool { return t.Name.Equal(l.traffic(line).Name) })
	})
	if len(lines) == 0 {
		return nil
	}
	worst, mended := heaviestOf(lines), l
	mended.uncached = true
	return &hint{
		line: worst, mended: mended,
		said:   message.New("this reads %s of %s once, through an L2 cache of %s", message.Bytes(l.traffic(worst).Read), l.traffic(worst).Name, message.Bytes(l.chip.L2)),
		remedy: message.New("for cases of this size, call SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE) on the inputs that are read once"),
	}
}

func sameAddresses(l launch) *hint {
	cores, mended := l.inStep(), l
	if len(cores) == 0 {
		return nil
	}
	mended.staggered = true
	return &hint{
		line: heaviestOf(l.lines(on(worker.Load))), mended: mended,
		said:   message.New("%d cores load the same %s in the same order", len(cores), message.Bytes(cores[0].Pipes[worker.Load].Amount)),
		remedy: message.New("let each core start at another tile, or give each its own part"),
	}
}
