package work

import (
	"cmp"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

func scalarLoop(l launch) *hint {
	lines := l.lines(on(worker.Scalar))
	if len(lines) == 0 {
		return nil
	}
	// An index for each copy, or a sum for each row, is no loop over elements.
	const leastRounds = 64
	worst, scalars := heaviestOf(lines), total(lines).Calls
	if l.rounds(worst) < leastRounds || scalars < 2*(total(l.Lines).Calls-scalars) {
		return nil
	}
	return &hint{
		line: worst, said: message.New("this line takes %d single elements, and the kernel %d in all", worst.Tally.Calls, scalars),
		remedy: l.remedy(message.New("use a vector call on the whole tile, such as Add, Select, Gather or Brcb"), message.New("load and compute a block of elements at once, with tl.arange")),
		mended: l.with(on(worker.Scalar), func(line *worker.WorkLine) { line.Tally = scaled(line.Tally, 1.0/16) }),
	}
}

func shortVectors(l launch) *hint {
	isShort := func(line worker.WorkLine) bool {
		return line.Pipe == worker.Vector && line.Tally.Amount <= 2*line.Tally.Calls
	}
	lines := l.lines(isShort)
	// Small tiles are the cause then, and get their own advice.
	if len(lines) == 0 || smallCopies(l) != nil {
		return nil
	}
	worst := heaviestOf(lines)
	if worst.Tally.Calls < 4*total(l.lines(isCopy)).Calls {
		return nil
	}
	return &hint{
		line: worst, said: message.New("this calls %s %d times, with %.1f repeats of 256 bytes in each", worst.API, worst.Tally.Calls, ratio(worst.Tally.Amount, worst.Tally.Calls)),
		remedy: message.New("take many rows in one call, with a repeat count and strides"),
		mended: l.with(isShort, func(line *worker.WorkLine) { line.Tally.Calls /= 8 }),
	}
}

func smallProducts(l launch) *hint {
	// A product of 128 x 256 x 64 in float16 fills the Cube's memories.
	const fullProduct = 512
	isSmall := func(line worker.WorkLine) bool {
		return line.Pipe == worker.Cube && line.Tally.Amount <= fullProduct/8*line.Tally.Calls && l.rounds(line) >= 16
	}
	lines := l.lines(isSmall)
	if len(lines) == 0 {
		return nil
	}
	worst := heaviestOf(lines)
	return &hint{
		line: worst, said: message.New("the Cube unit makes %d products of %d fractal steps, where one can have %d", worst.Tally.Calls, worst.Tally.Amount/worst.Tally.Calls, fullProduct),
		remedy: message.New("take larger tiles, such as 128 x 256 x 64 in float16, as far as the shape allows"),
		mended: l.with(isSmall, func(line *worker.WorkLine) { line.Tally.Calls /= 4 }),
	}
}

func bankConflicts(l launch) *hint {
	lines := l.lines(func(line worker.WorkLine) bool { return line.Tally.Clashes > 0 })
	if len(lines) == 0 {
		return nil
	}
	worst := slices.MaxFunc(lines, func(a, b worker.WorkLine) int { return cmp.Compare(a.Tally.Clashes, b.Tally.Clashes) })
	remedy := message.New("put the two sources an odd multiple of 256 bytes apart, and the destination a multiple of 256 bytes from each")
	if worst.Tally.Clashes > worst.Tally.Amount {
		remedy = message.New("pad each row by 32 bytes, so that the block stride is odd")
	}
	return &hint{
		line: worst, remedy: remedy,
		said:   message.New("each repeat of this %s takes %.1f turns, since its blocks share banks of UB", worst.API, 1+ratio(worst.Tally.Clashes, worst.Tally.Amount)),
		mended: l.with(on(worker.Vector), func(line *worker.WorkLine) { line.Tally.Clashes = 0 }),
	}
}

func noOverlap(l launch) *hint {
	const leastTiles = 3
	loads := l.lines(isLoad)
	overlap, isKnown := l.meanOverlap()
	if len(loads) == 0 || !isKnown || overlap > 0.2 {
		return nil
	}
	h := &hint{line: heaviestOf(loads), mended: l}
	tiles := l.rounds(h.line)
	if tiles < leastTiles {
		return nil
	}
	h.mended.overlapped = true
	h.said = message.New("each core loads %d tiles here, and only %.0f%% of its work can run during a load", tiles, 100*overlap)
	h.remedy = l.remedy(message.New("give each queue two buffers, or take turns with two tensors and their own events; halve the tile if UB is full"),
		message.New("launch it with multibuffer=True, and halve the block if UB is full"))
	if l.Triton == nil && total(l.lines(on(worker.Scalar))).Calls >= h.line.Tally.Calls {
		h.remedy = message.New("load the next tile into a second buffer before computing this one: while the scalar unit waits for a value, it starts no copy")
	}
	for _, barrier := range l.lines(on(worker.AllPipes)) {
		if 2*barrier.Tally.Calls >= h.line.Tally.Calls {
			h.line, h.said = barrier, message.New("this stops all pipes %d times on each core, and only %.0f%% of the work can run during a load", l.rounds(barrier), 100*overlap)
			h.remedy = message.New("order only the pipes that share data, with queues or events, and give each queue two buffers")
			break
		}
	}
	return h
}
