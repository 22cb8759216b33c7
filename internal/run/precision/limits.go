package precision

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

const (
	strictMode = "strict"
	// epsilon keeps the published formula from dividing by zero.
	epsilon = 1e-7
	// mareFactor is the standard's ratio of the two limits.
	mareFactor = dtype.MAREFactor
)

// limits decide one output. An element's relative error is its absolute error over max(|golden|, floor) + offset.
type limits struct {
	mere, mare float64
	// slack is an absolute error that counts as none.
	slack         float64
	offset, floor float64
	// offByOne is how many integers may differ by one.
	offByOne int
}

// String spells the limits as policy does.
func (l limits) String() string {
	var parts []string
	if l.mere > 0 {
		parts = append(parts, fmt.Sprintf("mere %.3g, mare %.3g", l.mere, l.mare))
	}
	if l.slack > 0 {
		parts = append(parts, fmt.Sprintf("max_abs %.3g", l.slack))
	}
	return strings.Join(parts, ", ")
}

// toleranceFor returns what policy says of an output. Each limit comes from the most specific key that sets it.
func toleranceFor(policy config.Precision, names []string, dtypeName string) config.Tolerance {
	keys := slices.Clone(names)
	for _, key := range slices.Sorted(maps.Keys(policy.Tolerances)) {
		if key == dtypeName || dtype.Name(key) == dtypeName {
			keys = append(keys, key)
		}
	}
	var found config.Tolerance
	for _, key := range append(keys, "*") {
		t := policy.Tolerances[key]
		found.MARE = cmp.Or(found.MARE, t.MARE, mareFactor*t.MERE)
		found.MERE, found.MaxAbs = cmp.Or(found.MERE, t.MERE), cmp.Or(found.MaxAbs, t.MaxAbs)
	}
	return found
}

// unusedTolerances warns of the keys of policy that name no output. One that all operators share may be meant for
// another, so it is named only beside a failure.
func unusedTolerances(op *project.Operator, outcomes []graded) []message.Message {
	names := xslices.Distinct(xslices.FlatMap(outcomes, func(out graded) []string { return out.keys }))
	failing := slices.ContainsFunc(outcomes, func(out graded) bool { return out.Status == result.Fail })
	var warnings []message.Message
	for _, key := range slices.Sorted(maps.Keys(op.Settings().Precision.Tolerances)) {
		_, shared := op.Project.Config.Precision.Tolerances[key]
		if len(names) > 0 && key != "*" && dtype.Name(key) == "" && !slices.Contains(names, key) && (failing || !shared) {
			warnings = append(warnings, message.New("the tolerance for %q in %s has no effect, since no output has that name; write one of %s, or a dtype",
				key, config.FileName, strings.Join(names, ", ")))
		}
	}
	return warnings
}

// limitsFor returns the limits for a golden output.
//
// The published formula holds a value that cancels to nearly zero to a precision that float arithmetic cannot give.
// So the default mode judges what is far smaller than the output's typical value as if it were of a fixed share of that.
func limitsFor(mode string, tolerance config.Tolerance, f format, golden []byte) limits {
	l := limits{slack: tolerance.MaxAbs, offset: epsilon}
	if !f.floating() {
		return l
	}
	l.mere, l.mare = cmp.Or(tolerance.MERE, f.threshold), cmp.Or(tolerance.MARE, mareFactor*f.threshold)
	if mode != strictMode {
		l.offset, l.floor = 0, max(math.Sqrt(f.threshold)*typicalSize(f, golden), f.smallestNormal, epsilon)
	}
	return l
}

// forgiving returns limits that also allow for float32 rounding at the size that the output ordinarily has.
func (l limits) forgiving(f format, ordinary float64) limits {
	l.floor = max(l.floor, math.Sqrt(float32Threshold)*ordinary*float32Threshold/f.threshold)
	return l
}

// typicalSize is the root mean square of the finite values, without a mask value such as -1e9,
// beside which every other error would look small.
func typicalSize(f format, data []byte) float64 {
	const (
		one = 1023 // the biased exponent of 1
		// A mask value is at least 2^13, and at least 2^5 times any value that is not one. Those reach 2^-10.
		maskFrom, maskGap, restFrom = one + 13, 5, one - 10
	)
	var (
		values          [chunk]float64
		small           float64
		largest         float64
		largeSquares    [2048]float64
		largeCounts     [2048]int
		total, nonSmall = len(data) / f.size, 0
	)
	for start := 0; start < total; start += chunk {
		part := values[:min(chunk, total-start)]
		f.decode(part, data[start*f.size:])
		for _, v := range part {
			square := v * v
			if !(square < 0x1p26) {
				exponent := math.Float64bits(v) >> 52 & 2047
				largeSquares[exponent] += square
				largeCounts[exponent]++
				nonSmall++
				continue
			}
			small += square
			if square > largest {
				largest = square
			}
		}
	}
	sum, count, top := small, total-nonSmall, int(math.Float64bits(math.Sqrt(largest))>>52)
	for exponent := maskFrom; exponent < 2047; exponent++ {
		if largeCounts[exponent] == 0 {
			continue
		}
		if top >= restFrom && exponent-top > maskGap || math.IsInf(sum+largeSquares[exponent], 0) {
			break
		}
		sum += largeSquares[exponent]
		count += largeCounts[exponent]
		top = exponent
	}
	return math.Sqrt(sum / float64(max(count, 1)))
}
