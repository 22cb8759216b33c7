package performance

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/ascend-opdev/opdev/result"
)

// Changes are logarithms of the ratio of the head's time to the base's. BenchmarkRegressionStudy measures what these settings give.
const (
	// leastChange is the smallest change of all cases together that counts, and leastCaseChange that of one case.
	leastChange, leastCaseChange = 0.045, 0.07
	// errorsAll and errorsCase are how many standard errors such a change must also exceed.
	errorsAll, errorsCase = 2.5, 4.0
	// mustExclude is the slowdown, 10%, that the times must rule out for a pass. One case must rule out 25%.
	mustExclude, caseMustExclude = 0.0953, 0.223
)

// sample is the timed calls of one case in each of the four sessions.
type sample struct{ base, head [2][]float64 }

// comparison is how the head's times stand to the base's.
type comparison struct {
	trend result.Trend
	cases []result.Trend
	// ratio is the geometric mean of the head's time over the base's, and margin its uncertainty as a share.
	ratio, margin float64
}

// judge compares medians of sessions, not single calls: the calls of one session share its drift, so any
// number of them would make a drift look significant. The two sessions of each revision show how large drifts are.
func judge(samples []sample) comparison {
	if len(samples) == 0 {
		return comparison{}
	}
	n := float64(len(samples))
	changes, variances := make([]float64, len(samples)), make([]float64, len(samples))
	var pooled, baseDrift, headDrift float64
	for i, s := range samples {
		base1, v1 := centre(s.base[0])
		base2, v2 := centre(s.base[1])
		head1, v3 := centre(s.head[0])
		head2, v4 := centre(s.head[1])
		between := (square(base1-base2) + square(head1-head2)) / 4
		changes[i], variances[i] = (head1+head2-base1-base2)/2, max(between, (v1+v2+v3+v4)/4)
		pooled, baseDrift, headDrift = pooled+between/n, baseDrift+(base1-base2)/n, headDrift+(head1-head2)/n
	}
	// A drift that a whole session shares does not average out over its cases.
	change, margin := mean(changes), errorsAll*math.Sqrt(max(pooled/n, (square(baseDrift)+square(headDrift))/4))
	c := comparison{trend: trendOf(change, margin, leastChange, change+margin > mustExclude), ratio: math.Exp(change), margin: margin}
	whole := c.trend
	for i, own := range changes {
		standardError := math.Sqrt(max(pooled, variances[i]))
		trend := trendOf(own, errorsCase*standardError, leastCaseChange, own+errorsAll*standardError > caseMustExclude)
		if whole == result.Slower && own > leastChange || whole == result.Faster && own < -leastChange {
			trend = whole
		}
		c.cases = append(c.cases, trend)
	}
	if slices.Contains(c.cases, result.Slower) {
		c.trend = result.Slower
	}
	return c
}

func trendOf(change, margin, least float64, couldBeSlow bool) result.Trend {
	switch clear := math.Abs(change) > max(least, margin); {
	case clear && change > 0:
		return result.Slower
	case clear:
		return result.Faster
	case couldBeSlow:
		return result.TooNoisy
	}
	return result.Unchanged
}

// centre returns the logarithm of the median, and its variance from the median's confidence interval.
func centre(us []float64) (value, variance float64) {
	const confidence, errorsWide = 0.8, 2 * 1.28
	summary := benchmath.AssumeNothing.Summary(benchmath.NewSample(slices.Clone(us), &benchmath.DefaultThresholds), confidence)
	return math.Log(summary.Center), square(math.Log(summary.Hi/summary.Lo) / errorsWide)
}

func square(x float64) float64 { return x * x }
