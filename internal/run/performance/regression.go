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
	// usualDrift only sets the weights of the cases; the margins come from the sessions themselves.
	usualDrift = 0.02
)

// sample is the timed calls of one case in each of the four sessions.
type sample struct{ base, head [2][]float64 }

// comparison is how the head's times stand to the base's.
type comparison struct {
	trend result.Trend
	cases []result.Trend
	// ratio is the weighted geometric mean of the head's time over the base's, and margin its uncertainty as a share.
	ratio, margin float64
}

// estimate is what the four sessions say of one case.
type estimate struct {
	change float64
	// baseDrift and headDrift are the differences between the two sessions of each revision.
	baseDrift, headDrift float64
	// scatter is the variance of the change that the spread of single calls accounts for.
	scatter float64
}

func (s sample) estimate() estimate {
	base1, v1 := centre(s.base[0])
	base2, v2 := centre(s.base[1])
	head1, v3 := centre(s.head[0])
	head2, v4 := centre(s.head[1])
	return estimate{(head1 + head2 - base1 - base2) / 2, base1 - base2, head1 - head2, (v1 + v2 + v3 + v4) / 4}
}

// observed is the variance of the change that the repeated sessions show.
func (e estimate) observed() float64 { return (square(e.baseDrift) + square(e.headDrift)) / 4 }

// weight keeps one case whose calls scatter widely from drowning the others.
func (e estimate) weight() float64 { return 1 / (e.scatter + square(usualDrift)) }

// judge compares medians of sessions, not single calls: the calls of one session share its drift, so any
// number of them would make a drift look significant. The two sessions of each revision show how large drifts are.
func judge(samples []sample) comparison {
	if len(samples) == 0 {
		return comparison{}
	}
	var (
		estimates []estimate
		weights   float64
		// noise is how much the sessions differ, against what the weights expect.
		noise float64
		all   estimate
	)
	for _, s := range samples {
		e := s.estimate()
		estimates = append(estimates, e)
		weights += e.weight()
		noise += e.weight() * e.observed() / float64(len(samples))
	}
	for _, e := range estimates {
		share := e.weight() / weights
		all.change += share * e.change
		all.baseDrift += share * e.baseDrift
		all.headDrift += share * e.headDrift
	}
	// A drift that a whole session shares does not average out over its cases.
	margin := errorsAll * math.Sqrt(max(noise/weights, all.observed()))
	whole := trendOf(all.change, margin, leastChange, all.change+margin > mustExclude)
	c := comparison{trend: whole, ratio: math.Exp(all.change), margin: margin}
	for _, e := range estimates {
		standardError := math.Sqrt(max(noise/e.weight(), e.observed(), e.scatter))
		trend := trendOf(e.change, errorsCase*standardError, leastCaseChange, e.change+errorsAll*standardError > caseMustExclude)
		if whole == result.Slower && e.change > leastChange || whole == result.Faster && e.change < -leastChange {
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
	switch certain := math.Abs(change) > max(least, margin); {
	case certain && change > 0:
		return result.Slower
	case certain:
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
