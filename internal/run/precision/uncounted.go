package precision

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// uncounted says, for each reason, how many cases do not count.
func (s summary) uncounted() []message.Message {
	var sentences []message.Message
	for _, why := range []result.Uncounted{result.NotCalled, result.NoKernel, result.KernelUnused, result.Repeated} {
		outs := s.those(func(out graded) bool { return out.Uncounted == why })
		if len(outs) == 0 {
			continue
		}
		sentences = append(sentences, message.New("in %s, such as %s, %s", message.Count(len(outs), "case"), outs[0].ID, map[result.Uncounted]message.Message{
			result.NotCalled:    message.New("NPU_CALL never calls the operator"),
			result.NoKernel:     message.New("none of the operator's kernels runs"),
			result.KernelUnused: message.New("the result is the same without the operator's kernels"),
			result.Repeated:     message.New("the operator gets the same inputs as in another (%s)", outs[0].SameAs),
		}[why]))
	}
	return sentences
}

// remedyFor says what to do about cases that do not count, or returns "".
func remedyFor(outs []graded) message.Message {
	has := func(why result.Uncounted) bool {
		return slices.ContainsFunc(outs, func(out graded) bool { return out.Uncounted == why })
	}
	switch {
	case has(result.NotCalled):
		return message.New("Make NPU_CALL call the operator, or remove it so that opdev derives the call.")
	case has(result.NoKernel), has(result.KernelUnused):
		return message.New("Let the kernel compute the result, with no fallback to PyTorch and no except around the launch. If the operator needs no kernel, its design must say host-only.")
	case has(result.Repeated):
		return message.New(useLabels)
	}
	return message.None
}

const useLabels = "Let MAKE_INPUTS use the shape, the dtype and the params that it is given, and let NPU_CALL pass its arguments on as they are."

// uncovered returns the cases of the dtypes that no input or output had in any case that counts.
func (s summary) uncovered() []graded {
	covered := map[string]bool{}
	for _, out := range s.counted() {
		if out.Status != result.Pass { // it blocks by itself, or is shown as an old failure
			covered[out.DType] = true
		} else if !out.ran.empty {
			for _, dtype := range out.ran.DTypes {
				covered[dtype] = true
			}
		}
	}
	return s.those(func(out graded) bool { return out.Status == result.Pass && !out.ran.empty && !covered[out.DType] })
}

func notCovered(outs []graded) message.Message {
	dtypes := xslices.Map(outs, func(out graded) string { return out.DType })
	what := message.New("in %s the operator met only %s", outs[0].ID, cmp.Or(strings.Join(outs[0].ran.DTypes, ", "), "scalars"))
	if slices.Contains(outs[0].ran.DTypes, outs[0].DType) {
		what = message.New("its cases do not count")
	}
	return message.New("SUPPORTED_DTYPES lists %s, which no case tests: %s", message.And(slices.Compact(dtypes)), what)
}
