package performance

import (
	"context"
	"errors"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// side is one of the things that are timed on a case.
type side int

const (
	operator side = iota
	baseline
	// previous is the operator at the base revision.
	previous
	sideCount
)

// block is the calls of one side on one case.
type block struct {
	*timedCase
	side side
}

func (b block) name() message.Message {
	switch b.side {
	case baseline:
		return message.New("the baseline of %s", b.ID)
	case previous:
		return message.New("the base revision on %s", b.ID)
	}
	return message.Verbatim(b.ID)
}

// noBaseline is what a case lacks whose document says that there is no native operator.
var noBaseline = message.New("NPU_BASELINE is None")

// measure times the sides on every case: in one session if its launches can be told apart, else in one session each.
func (r *run) measure(ctx context.Context, subject revision, sides []side) error {
	var blocks []block
	for _, c := range r.cases {
		for _, s := range sides {
			blocks = append(blocks, block{c, s})
		}
	}
	if !r.separate {
		err := r.measureTogether(ctx, subject, blocks)
		doubt, isUnsure := errors.AsType[uncertain](err)
		if !isUnsure {
			return err
		}
		r.separate, r.unmarked = true, !doubt.rowsLost
		r.warn("each case had a session of its own, since in a shared one %s", doubt.reason)
	}
	for _, b := range blocks {
		err := r.measureTogether(ctx, subject, []block{b})
		if doubt, isUnsure := errors.AsType[uncertain](err); isUnsure && b.side != baseline {
			r.Regressed = b.side == previous
			return halt(result.Error, message.New("look at the capture in the output folder's captures/; `opdev-action doctor` tries the profiler on a native operator"),
				"the launches of %s cannot be assigned to its calls: %s", b.name(), doubt.reason)
		} else if isUnsure {
			b.lacks[b.side] = doubt.reason
		} else if err != nil {
			return err
		}
	}
	return nil
}

// measureTogether runs the blocks in one session. One that is optional and kills the process is left out of another try.
func (r *run) measureTogether(ctx context.Context, subject revision, blocks []block) error {
	blocks = slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return !b.lacks[b.side].IsZero() })
	if len(blocks) == 0 {
		return nil
	}
	s, err := r.runSession(ctx, subject, blocks)
	if err != nil {
		return err
	}
	if !s.succeeded(len(blocks)) {
		failure := r.unfinished(s, subject, blocks)
		if last, ok := s.lastBegun(blocks); ok && !s.record.Complete && last.side != operator && failure.Status == result.Fail {
			last.lacks[last.side] = failure.Diagnosis.Message
			return r.measureTogether(ctx, subject, blocks)
		}
		return failure
	}
	if again, err := r.checkFallbacks(s, blocks); err != nil {
		return err
	} else if again {
		return r.measureTogether(ctx, subject, blocks)
	}
	for i, b := range blocks {
		if err := r.noteLack(b, s.record.Blocks[i]); err != nil {
			return err
		}
	}
	if r.separate && !blocks[0].lacks[blocks[0].side].IsZero() {
		return nil
	}
	calls, err := r.readCalls(s)
	if err != nil {
		return err
	}
	for i, b := range blocks {
		if b.lacks[b.side].IsZero() {
			b.sessions[b.side] = append(b.sessions[b.side], calls[i])
			b.outputs = append(b.outputs, s.record.Blocks[i].Outputs...)
		}
	}
	return nil
}

// noteLack notes why a block has no time, if it has none.
func (r *run) noteLack(b block, record worker.BlockRecord) error {
	if record.Absent {
		for _, c := range r.cases {
			c.lacks[baseline] = noBaseline
		}
	}
	if record.Skipped.IsZero() {
		return nil
	}
	// Trouble with the runner must not take a case out of the comparison with the base.
	if d := diagnose.Log(record.Skipped.String(), ""); b.side == previous && d.Fault == result.FaultRunner {
		return stop{diagnose.Stage(message.New("%s could not run", b.name()), d)}
	}
	b.lacks[b.side] = record.Skipped
	return nil
}
