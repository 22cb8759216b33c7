package performance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

const (
	leastCases = 8
	// variants is how many sets of inputs the calls of a case take in turn, so that a remembered result is a wrong one.
	variants = 3
)

// timedCase is a case and all that was measured of it.
type timedCase struct {
	worker.Case
	// inputs has a file for each variant.
	inputs []string
	// bytes is the size of its inputs and results.
	bytes int64
	// sessions has, for each side, the calls of each session, warm-up included.
	sessions [sideCount][][]call
	// lacks says, for an optional side, why it has no time.
	lacks [sideCount]message.Message
	// outputs has the file of each of the operator's calls, session after session.
	outputs []string
}

// prepare chooses the cases and saves their inputs: those that are listed, then as many of the document's as are owed.
func (r *run) prepare(ctx context.Context, failing []string, least int) error {
	sound := slices.DeleteFunc(slices.Clone(r.grader.Cases), func(c worker.Case) bool { return slices.Contains(failing, c.ID) })
	for _, l := range listedCases(r.op, r.warn) {
		c, err := r.resolve(ctx, l)
		if err == nil && !slices.Contains(failing, c.ID) {
			err = r.add(ctx, c, l.Tensors)
		}
		// A full disk must not decide which cases are timed.
		if errors.As(err, new(*fs.PathError)) || errors.As(err, new(*worker.HostError)) || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), err)
		} else if err != nil {
			r.warn("%s is not timed: %v", l.place, err)
		}
	}
	taken := xslices.Map(r.cases, func(c *timedCase) worker.Case { return c.Case })
	for _, c := range choose(sound, taken, least) {
		if err := r.add(ctx, c, nil); errors.As(err, new(*worker.Problem)) {
			return halt(result.Error, message.New("let MAKE_INPUTS make this case with any seed"), "the inputs of %s cannot be made: %v", c.ID, err)
		} else if err != nil {
			return err
		}
	}
	for _, c := range r.grader.Cases {
		if !slices.ContainsFunc(r.cases, func(timed *timedCase) bool { return timed.DType == c.DType }) {
			r.warn("%s is not timed, since it has no case that passed and holds data", c.DType)
		}
	}
	if len(r.cases) < least {
		return halt(result.Error, message.New("add shapes to the test-case document"), "only %d cases can be timed, and %d are needed", len(r.cases), least)
	}
	return nil
}

// resolve returns the document's case that a line names, or else a new case that the document makes the inputs for.
func (r *run) resolve(ctx context.Context, l listed) (worker.Case, error) {
	for _, c := range r.grader.Cases {
		if c.ID == l.ID && c.DType == l.Dtype && slices.Equal(c.Shape, l.Shape) {
			return c, nil
		}
	}
	if !slices.ContainsFunc(r.grader.Cases, func(c worker.Case) bool { return c.DType == l.Dtype }) {
		return worker.Case{}, message.Errorf("%s is not among the document's SUPPORTED_DTYPES", l.Dtype)
	}
	params, err := json.Marshal(l.Params)
	if err != nil {
		return worker.Case{}, err
	}
	return r.grader.Add(ctx, worker.Case{Shape: l.Shape, DType: l.Dtype, Description: l.place}, params)
}

// add saves the inputs of a case, which must have the shapes if those are given.
func (r *run) add(ctx context.Context, c worker.Case, shapes [][]int64) error {
	if slices.ContainsFunc(r.cases, func(other *timedCase) bool { return other.ID == c.ID }) {
		return nil
	}
	timed := &timedCase{Case: c}
	for variant := range variants {
		timed.inputs = append(timed.inputs, filepath.Join(r.dir, fmt.Sprintf("case-%d-%d", len(r.cases), variant)))
		if err := r.grader.SaveInputs(ctx, c, r.seed+int64(variant), timed.inputs[variant]); err != nil {
			return err
		}
	}
	if shapes != nil {
		made, err := worker.ReadOutputs(timed.inputs[0]) // inputs have the same form
		if err != nil {
			return err
		}
		if !slices.EqualFunc(made, shapes, func(t worker.Tensor, shape []int64) bool { return slices.Equal(t.Shape, shape) }) {
			return message.Errorf("the test-case document makes inputs of other shapes for it")
		}
	}
	r.cases = append(r.cases, timed)
	return nil
}

// choose returns the cases to add to those taken, for at least so many in all and some of every dtype.
func choose(cases, taken []worker.Case, least int) []worker.Case {
	var dtypes []string
	ranked := map[string][]worker.Case{}
	for _, c := range cases {
		if design.Count(c.Shape) == 0 || slices.ContainsFunc(taken, func(t worker.Case) bool { return t.ID == c.ID }) {
			continue
		}
		if ranked[c.DType] == nil {
			dtypes = append(dtypes, c.DType)
		}
		ranked[c.DType] = append(ranked[c.DType], c)
	}
	counts, total := map[string]int{}, len(taken)
	for _, name := range dtypes {
		if !slices.ContainsFunc(taken, func(t worker.Case) bool { return t.DType == name }) {
			counts[name] = 1
			total++
		}
	}
	// Whole rounds, so that the dtypes can be compared on the same shapes.
	for before := -1; total < least && total > before; {
		before = total
		for _, name := range dtypes {
			if counts[name] < len(ranked[name]) {
				counts[name]++
				total++
			}
		}
	}
	return xslices.FlatMap(dtypes, func(name string) []worker.Case { return spread(ranked[name], counts[name]) })
}

// spread picks the largest case, and others at even steps down to the middle of the sizes. Below that a time is
// mostly the launch's. Boundary cases come last: a constant input cannot differ between calls.
func spread(cases []worker.Case, count int) []worker.Case {
	regular := slices.DeleteFunc(slices.Clone(cases), func(c worker.Case) bool { return c.Boundary })
	slices.SortStableFunc(regular, func(a, b worker.Case) int { return cmp.Compare(design.Count(b.Shape), design.Count(a.Shape)) })
	if count >= len(regular) {
		return append(regular, slices.DeleteFunc(slices.Clone(cases), func(c worker.Case) bool { return !c.Boundary })[:count-len(regular)]...)
	}
	picked, last := make([]worker.Case, count), max(count-1, len(regular)/2)
	for i := range picked {
		picked[i] = regular[i*last/max(1, count-1)]
	}
	return picked
}
