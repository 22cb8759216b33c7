package performance

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/run/precision"
)

// surveyBatch is how many cases one session looks at. It bounds the inputs that lie on the disk.
const surveyBatch = 64

// testify tells the witness what the timed cases launched. While it waits for a kernel, the other cases are
// profiled too, once each: the timed ones are the largest, and a kernel for small shapes is not among them.
func (r *run) testify(ctx context.Context, head device.Built) error {
	if head.Witness == nil {
		return nil
	}
	r.tell(head.Witness)
	rest := slices.DeleteFunc(slices.Clone(r.grader.Cases), func(c worker.Case) bool {
		return slices.Contains(head.Failing, c.ID) || slices.ContainsFunc(r.cases, func(timed *timedCase) bool { return timed.ID == c.ID })
	})
	for batch := range slices.Chunk(rest, surveyBatch) {
		if !head.Witness.Waiting() {
			break
		}
		if err := r.survey(ctx, batch, head.Witness); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) survey(ctx context.Context, cases []worker.Case, witness device.Witness) (err error) {
	once := *r
	once.cases, once.Warmup, once.Active = nil, 0, 1
	if once.dir, err = os.MkdirTemp(r.dir, "survey-"); err != nil {
		return err
	}
	defer os.RemoveAll(once.dir)
	for _, c := range cases {
		if err := once.add(ctx, c, nil); err != nil && !errors.Is(err, precision.ErrInapplicable) {
			return err
		}
	}
	err = once.measure(ctx, r.head, []side{operator})
	r.Sessions = once.Sessions
	if err == nil {
		once.tell(witness)
	}
	return err
}

func (r *run) tell(witness device.Witness) {
	for _, c := range r.cases {
		calls := r.timed(c, operator)
		mine := slices.DeleteFunc(slices.Concat(calls...), func(l capture.Launch) bool { return !r.own.has(l) })
		witness.Saw(c.ID, kernelsIn([]call{mine}), len(mine) == 0 && r.own.Exempt.IsZero())
	}
}
