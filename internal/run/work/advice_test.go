package work

import (
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const mib = 1 << 20

// streaming is a launch that loads, computes and stores so many bytes in tiles of 32 KiB, on all cores and with overlap.
func streaming(bytes int64, edit func(*worker.Launch)) call {
	copies := worker.Tally{Calls: bytes >> 15, Amount: bytes, Pieces: bytes >> 15, Spans: bytes / span}
	l := worker.Launch{
		Blocks: 48, Cores: make([]worker.Core, 48), UB: 128 << 10,
		Lines: []worker.WorkLine{
			{Pipe: worker.Load, Tensor: 1, Tally: copies}, {Pipe: worker.Store, Tensor: 2, Tally: copies},
			{Pipe: worker.Vector, API: message.Verbatim("Add"), Tally: worker.Tally{Calls: copies.Calls, Amount: bytes / repeat}},
		},
		Tensors: []worker.Traffic{{Name: message.Verbatim("x"), Read: bytes, DistinctRead: bytes}, {Written: bytes, DistinctWritten: bytes}},
	}
	if edit != nil {
		edit(&l)
	}
	for i := range l.Cores {
		core := &l.Cores[i]
		core.Pipes, core.ComputingBeside = map[worker.Pipe]worker.Tally{}, bytes
		for _, line := range l.Lines {
			core.Pipes[line.Pipe] = core.Pipes[line.Pipe].Plus(scaled(line.Tally, 1/float64(len(l.Cores))))
		}
	}
	return callOf([]worker.Launch{l}, chip.Default())
}

// The rules that a real kernel shows in the tests of tune are not repeated here.
func TestEachRemedyEndsItsAdvice(t *testing.T) {
	for rule, slow := range map[string]struct {
		bytes int64
		edit  func(*worker.Launch)
	}{
		"many-blocks":   {24 * mib, func(l *worker.Launch) { l.Blocks = 4096 }},
		"short-vectors": {24 * mib, func(l *worker.Launch) { l.Lines[2].Tally = worker.Tally{Calls: mib / 2, Amount: mib / 2} }},
		"bank-conflicts": {24 * mib, func(l *worker.Launch) {
			l.Lines[2].Tally.Amount *= 8
			l.Lines[2].Tally.Clashes = 7 * l.Lines[2].Tally.Amount
		}},
		"unaligned-copies": {24 * mib, func(l *worker.Launch) { l.Lines[0].Tally.Pieces, l.Lines[0].Tally.Spans = 24*mib/span, 48*mib/span }},
		"cached-stream":    {120 * mib, nil},
		"small-products": {24 * mib, func(l *worker.Launch) {
			l.Blocks, l.Cores, l.Lines[2] = 24, slices.Repeat([]worker.Core{{IsCube: true}}, 24), worker.WorkLine{Pipe: worker.Cube, Tally: worker.Tally{Calls: mib, Amount: 32 * mib}}
		}},
		"same-addresses": {24 * mib, func(l *worker.Launch) {
			l.Cores, l.Tensors[0].DistinctRead = slices.Repeat([]worker.Core{{Path: 7}}, 48), mib/2
		}},
		"round-trip": {24 * mib, func(l *worker.Launch) {
			l.Tensors = append(l.Tensors, worker.Traffic{StoredFirst: true, Read: 24 * mib, DistinctRead: 24 * mib, Written: 24 * mib, DistinctWritten: 24 * mib})
			l.Lines = append(l.Lines, worker.WorkLine{Pipe: worker.Load, Tensor: 3, Tally: l.Lines[0].Tally}, worker.WorkLine{Pipe: worker.Store, Tensor: 3, Tally: l.Lines[0].Tally})
		}},
		"repeated-reads": {240 * mib, func(l *worker.Launch) {
			l.Tensors[0].DistinctRead, l.Lines[0].Again, l.Lines[0].Since = 120*mib, 120*mib, 120*mib*8192
		}},
	} {
		t.Run(rule, func(t *testing.T) {
			now := streaming(slow.bytes, slow.edit)
			if got := xslices.Map(now.advice(), func(a advice) string { return a.rule }); !slices.Equal(got, []string{"tuning/" + rule}) {
				t.Fatalf("got %q", got)
			}
			mended := call{now.advice()[0].mended}
			if left := mended.advice(); len(left) > 0 {
				t.Errorf("after the remedy: %+v", left[0].rule)
			}
			if mended.load() >= now.load() {
				t.Error("the remedy gains nothing")
			}
		})
	}
	if got := streaming(24*mib, nil).advice(); len(got) > 0 {
		t.Errorf("a tuned kernel gets %s", got[0].rule)
	}
}

func TestAComparisonGoesBothWays(t *testing.T) {
	once := streaming(24*mib, nil)
	thrice := streaming(24*mib, func(l *worker.Launch) { l.Tensors[0].Read, l.Lines[0].Tally = 72*mib, scaled(l.Lines[0].Tally, 3) })
	if said, isMore := compare(once, thrice, 48*mib); !isMore || !strings.HasPrefix(said.String(), "moves 2.0 times the bytes") {
		t.Error(said, isMore)
	}
	if said, isMore := compare(thrice, once, 48*mib); isMore || !strings.HasPrefix(said.String(), "moves 0.5 times the bytes") {
		t.Error(said, isMore)
	}
	if said, isMore := compare(once, once, 48*mib); isMore || !said.IsZero() {
		t.Error(said, isMore)
	}
}

func TestWhatIsNotWorthAdvice(t *testing.T) {
	oneCore := func(l *worker.Launch) { l.Blocks, l.Cores = 1, l.Cores[:1] }
	polling := func(l *worker.Launch) {
		oneCore(l)
		l.Tensors = append(l.Tensors, worker.Traffic{Read: 48000, Written: 48})
		l.Lines = append(l.Lines, worker.WorkLine{Pipe: worker.Load, Tensor: 3, Still: 999, Tally: worker.Tally{Calls: 1000, Amount: 48000}})
	}
	if len(streaming(mib, oneCore).advice()) == 0 {
		t.Fatal("a megabyte on one core gets no advice")
	}
	for name, c := range map[string]call{"a small case": streaming(160<<10, oneCore), "a kernel that polls": streaming(mib, polling)} {
		if got := c.advice(); len(got) > 0 {
			t.Errorf("%s gets %s", name, got[0].rule)
		}
	}
}
