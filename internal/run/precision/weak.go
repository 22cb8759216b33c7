package precision

import (
	"math"
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// tellingSize is the number of elements from which it is no accident that an output is flat, or all NaN.
const tellingSize = 32

// weakness names a wrong output that would pass for this golden one, or returns "".
func weakness(o output, f format, l limits, inputs []worker.Tensor) message.Message {
	golden := o.golden.Data
	switch {
	case len(golden) == 0:
		return message.New("any empty tensor")
	case constantPasses(f, l, golden, func(float64, float64) float64 { return 0 }):
		return message.New("zeros")
	case constantPasses(f, l, golden, func(low, high float64) float64 { return low/2 + high/2 }):
		return message.New("a constant")
	}
	for _, input := range inputs {
		comparable := input.DType == o.golden.DType && slices.Equal(input.Shape, o.golden.Shape) && input.Strides == nil
		if comparable && len(input.Data) == len(golden) && wouldPass(pair{f, golden, input.Data}, l) {
			return message.New("a copy of %s", input.Name)
		}
	}
	return message.None
}

// constantPasses tries one value, which choose picks from the range of the first numbers, for the whole output.
func constantPasses(f format, l limits, golden []byte, choose func(low, high float64) float64) bool {
	var (
		t        tally
		constant [chunk]float64
	)
	if f.wideInteger() {
		// The constant has no bytes for an exact distance, and as a warning this needs none.
		f.threshold, l.mere, l.mare = 1, math.SmallestNonzeroFloat64, math.SmallestNonzeroFloat64
	}
	p := pair{f, golden, golden}
	p.scan(func(start int, values, _ []float64) bool {
		if start == 0 {
			value := choose(slices.Min(values), slices.Max(values))
			for i := range constant {
				constant[i] = value
			}
		}
		t.add(&p, &l, start, values, constant[:])
		return !t.beyond(f, l)
	})
	return t.passes(f, l)
}
