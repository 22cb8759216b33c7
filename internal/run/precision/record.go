package precision

import (
	"context"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/launches"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// record is what really happened in a case. The counts and the verdict rest on it, not on the case's labels.
type record struct {
	worker.Record
	// made is the layout of the inputs as the document made them, and digest covers those and the reference's outputs.
	made   string
	digest uint64
	// empty means that the reference gives no element, for which an operator needs no kernel.
	empty bool
	// largest counts the elements of the largest tensor.
	largest int64
	// bytes is the size of the inputs and of the reference's outputs.
	bytes int64
}

func newRecord(seen worker.Record, inputs worker.Inputs, golden []worker.Tensor) record {
	if seen.Layout == "" { // the call did not come back
		for _, tensor := range inputs.Tensors {
			seen.Inputs = append(seen.Inputs, worker.Tensor{DType: tensor.DType, Shape: tensor.Shape})
		}
	}
	var largest int64
	for _, tensor := range slices.Concat(inputs.Tensors, golden) {
		largest = max(largest, design.Count(tensor.Shape))
	}
	return record{
		Record: seen, largest: largest, bytes: bytesOf(inputs.Tensors, golden), made: inputs.Layout(), digest: inputs.Digest(golden...),
		empty: !slices.ContainsFunc(golden, func(tensor worker.Tensor) bool { return tensor.Size > 0 }),
	}
}

// having gives an outcome its record.
func (out graded) having(ran record) graded {
	out.ran = ran
	for _, tensor := range ran.Inputs {
		out.InputShapes = append(out.InputShapes, tensor.Shape)
		out.InputDTypes = append(out.InputDTypes, tensor.DType)
	}
	out.Kernels = xslices.Distinct(append(out.Kernels, xslices.Map(ran.Kernels, launches.Function)...))
	return out
}

func (out graded) counts() bool { return out.Status == result.Pass && out.Uncounted == "" }

// isAsLabelled reports whether the operator met the case's own shape and dtype.
func (out graded) isAsLabelled() bool {
	return slices.Contains(out.ran.DTypes, out.DType) && slices.ContainsFunc(out.InputShapes, func(shape []int64) bool { return slices.Equal(shape, out.Shape) })
}

// markUncounted marks the right results that show nothing about the operator's kernels, or nothing new.
func (r *runner) markUncounted(ctx context.Context, op *project.Operator, outcomes []graded) {
	own := launches.Of(op)
	isOwn := func(kernel string) bool { return own.Unnamed || own.HasName(kernel) || op.Names(kernel) }
	needed := map[string]bool{}
	for i := range outcomes {
		switch out := &outcomes[i]; {
		case !out.counts() || out.ran.empty:
		case !out.ran.Entered:
			out.Uncounted = result.NotCalled
		case !own.Exempt.IsZero() || out.ran.Kernels == nil:
		case !slices.ContainsFunc(out.Kernels, isOwn):
			out.Uncounted = result.NoKernel
		case out.Weak.IsZero() && !needed[out.DType]:
			// One case whose result needs the kernels speaks for its dtype.
			needed[out.DType] = !r.passesIdle(ctx, *out)
			if !needed[out.DType] {
				out.Uncounted = result.KernelUnused
			}
		}
	}
	for i := range outcomes {
		// A weak case cannot show it, so it shares the fate of its dtype.
		if out := &outcomes[i]; out.counts() && !out.ran.empty {
			if need, tried := needed[out.DType]; tried && !need {
				out.Uncounted = result.KernelUnused
			}
		}
	}
	r.markRepeated(ctx, outcomes)
}

// idle runs a case with launches that do nothing.
func (r *runner) idle(ctx context.Context, out graded) (passes bool, seen worker.Record) {
	c := worker.Case{ID: out.ID, Shape: out.Shape, Boundary: out.Boundary}
	out = r.grade(ctx, c, r.seed, func(inputs worker.Inputs, _ []worker.Tensor) (actual []worker.Tensor, ended *graded) {
		var err error
		if actual, seen, err = r.tested.CallIdle(ctx, inputs); err != nil {
			return nil, &graded{}
		}
		return actual, nil
	})
	return out.Status == result.Pass, seen
}

func (r *runner) passesIdle(ctx context.Context, out graded) bool {
	passes, _ := r.idle(ctx, out)
	return passes
}

// markRepeated keeps one of the cases that came out alike: the one whose labels are true, else the first.
func (r *runner) markRepeated(ctx context.Context, outcomes []graded) {
	groups := map[string][]*graded{}
	for _, truthful := range []bool{true, false} {
		for i := range outcomes {
			if out := &outcomes[i]; out.counts() && out.isAsLabelled() == truthful {
				groups[out.ran.Layout] = append(groups[out.ran.Layout], out)
			}
		}
	}
	for _, group := range groups {
		if len(group) > 1 {
			r.markRepeatedIn(ctx, group)
		}
	}
}

// markRepeatedIn compares cases that gave the operator the same shapes, dtypes and scalars. They are alike if the
// document makes the same values for them, or if only NPU_CALL has removed their difference, as by padding or a cast.
func (r *runner) markRepeatedIn(ctx context.Context, group []*graded) {
	byValues, byVariation := map[uint64]*graded{}, map[string]*graded{}
	for _, out := range group {
		inputs, err := r.reference.ComparableInputs(ctx, out.ID)
		if err != nil {
			continue
		}
		values := inputs.Digest()
		first := byValues[values]
		if like := byVariation[out.variation]; first == nil && like != nil && like.ran.made != out.ran.made {
			first = like
		}
		if first != nil {
			out.Uncounted, out.SameAs = result.Repeated, first.ID
			continue
		}
		byValues[values] = out
		byVariation[out.variation] = out
	}
}
