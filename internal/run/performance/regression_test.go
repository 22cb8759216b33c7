package performance

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

// study runs the gate on made-up pull requests: 8 cases, 4 sessions, 10 timed calls in each.
type study struct {
	// pools hold the times of one kernel on one shape. Each case draws all its calls from one of them.
	pools [][]float64
	// drift is the standard deviation of a factor drawn for each session and case, and sharedDrift of one for each session.
	drift, sharedDrift float64
	// slowCases of the head are slower by the factor.
	slowCases int
	factor    float64
}

// rates returns the share of the trials that end in each trend.
func (s study) rates(trials int) map[result.Trend]float64 {
	random := rand.New(rand.NewPCG(1, 2))
	rates := map[result.Trend]float64{}
	for range trials {
		var shared [4]float64
		for i := range shared {
			shared[i] = 1 + s.sharedDrift*random.NormFloat64()
		}
		samples := make([]sample, leastCases)
		for i := range samples {
			pool, factor := s.pools[random.IntN(len(s.pools))], 1.0
			if i < s.slowCases {
				factor = s.factor
			}
			session := func(factor float64) []float64 {
				factor *= 1 + s.drift*random.NormFloat64()
				us := make([]float64, 10)
				for call := range us {
					us[call] = factor * pool[random.IntN(len(pool))]
				}
				return us
			}
			samples[i] = sample{base: [2][]float64{session(shared[0]), session(shared[3])}, head: [2][]float64{session(factor * shared[1]), session(factor * shared[2])}}
		}
		rates[judge(samples).trend] += 1 / float64(trials)
	}
	return rates
}

// recordedPools returns every series of at least 20 launches of a kernel on one shape, without its 10 warm-up launches, the noisiest last.
func recordedPools(t testing.TB) (pools [][]float64) {
	files, _ := filepath.Glob(testrig.Sample(t, "*", "*.csv"))
	for _, file := range files {
		if name := filepath.Base(file); !strings.HasPrefix(name, "op_summary") && !strings.HasPrefix(name, "kernel_details") {
			continue
		}
		// One has lost its last newline, without which it would count as cut off.
		data, _ := os.ReadFile(file)
		file = filepath.Join(t.TempDir(), "whole.csv")
		if err := os.WriteFile(file, append(data, '\n'), 0o644); err != nil {
			t.Fatal(err)
		}
		launches, _, err := capture.Launches(file)
		if err != nil {
			t.Fatal(err)
		}
		series := map[string][]float64{}
		for _, l := range launches {
			series[l.Name+l.InputShapes] = append(series[l.Name+l.InputShapes], l.US)
		}
		for _, name := range slices.Sorted(maps.Keys(series)) {
			if len(series[name]) >= 20 {
				pools = append(pools, series[name][10:])
			}
		}
	}
	slices.SortStableFunc(pools, func(a, b []float64) int { return int(1e6 * (scatter(a) - scatter(b))) })
	return pools
}

func scatter(us []float64) (share float64) {
	centre := mean(us)
	for _, x := range us {
		share += square(x/centre-1) / float64(len(us))
	}
	return math.Sqrt(share)
}

// madeUpPool scatters by 7%, and has a stall in every 50 calls.
func madeUpPool() (us []float64) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 200 {
		us = append(us, math.Exp(0.07*random.NormFloat64())*map[bool]float64{false: 1, true: 5}[i%50 == 0])
	}
	return us
}

func TestTheGateKeepsItsPromise(t *testing.T) {
	sources := map[string][][]float64{"made up": {madeUpPool()}}
	if os.Getenv("OPDEV_SAMPLES") != "" {
		sources["recorded"] = recordedPools(t)
	}
	for name, pools := range sources {
		if same := (study{pools: pools, drift: 0.02}).rates(1000); same[result.Slower]+same[result.TooNoisy] > 0.01 {
			t.Errorf("%s, unchanged: %v", name, same)
		}
		if slow := (study{pools: pools, drift: 0.02, slowCases: leastCases, factor: 1.1}).rates(1000); slow[result.Slower] < 0.95 {
			t.Errorf("%s, 10%% slower: %v", name, slow)
		}
	}
}

func TestJudge(t *testing.T) {
	steady := func(us float64) []float64 { return slices.Repeat([]float64{us}, 10) }
	// Each case is the times of its base, head, head and base sessions. The last one fills up to 8.
	for _, test := range []struct {
		cases [][4]float64
		want  string
	}{
		{[][4]float64{{10, 10, 10, 10}}, "unchanged [unchanged unchanged]"},
		{[][4]float64{{10, 10.3, 10.3, 10}}, "unchanged [unchanged unchanged]"},
		{[][4]float64{{10, 10.2, 10.4, 10.6}}, "unchanged [unchanged unchanged]"},
		{[][4]float64{{10, 11, 11, 10}}, "slower [slower slower]"},
		{[][4]float64{{10, 8, 8, 10}}, "faster [faster faster]"},
		{[][4]float64{{10, 13, 13, 10}, {10, 5, 5, 10}}, "slower [slower faster]"},
		{[][4]float64{{10, 15, 10, 10}}, "too-noisy [too-noisy too-noisy]"},
	} {
		var samples []sample
		for i := range leastCases {
			us := test.cases[min(i, len(test.cases)-1)]
			samples = append(samples, sample{base: [2][]float64{steady(us[0]), steady(us[3])}, head: [2][]float64{steady(us[1]), steady(us[2])}})
		}
		if got := judge(samples); fmt.Sprint(got.trend, " ", got.cases[:2]) != test.want {
			t.Errorf("%v: got %+v, want %s", test.cases, got, test.want)
		}
	}
}

// BenchmarkRegressionStudy gives the published rates, in percent of 20,000 seeded trials. Run it with -benchtime 1x.
func BenchmarkRegressionStudy(b *testing.B) {
	pools := recordedPools(b)
	for _, pool := range pools {
		b.Logf("a series of %d launches, which scatter by %.1f%%", len(pool), 100*scatter(pool))
	}
	noisiest := pools[len(pools)-1:]
	for _, row := range []struct {
		name string
		study
	}{
		{"unchanged", study{pools, 0.02, 0, 0, 1}},
		{"every-case+10%", study{pools, 0.02, 0, leastCases, 1.1}},
		{"every-case+5%", study{pools, 0.02, 0, leastCases, 1.05}},
		{"one-case+10%", study{pools, 0.02, 0, 1, 1.1}},
		{"one-case+20%", study{pools, 0.02, 0, 1, 1.2}},
		{"third-noisiest/unchanged", study{pools[len(pools)-3:][:1], 0.02, 0, 0, 1}},
		{"third-noisiest/every-case+10%", study{pools[len(pools)-3:][:1], 0.02, 0, leastCases, 1.1}},
		{"noisiest/unchanged", study{noisiest, 0.02, 0, 0, 1}},
		{"noisiest/every-case+10%", study{noisiest, 0.02, 0, leastCases, 1.1}},
		{"shared-drift/unchanged", study{pools, 0, 0.02, 0, 1}},
		{"shared-drift/every-case+10%", study{pools, 0, 0.02, leastCases, 1.1}},
	} {
		b.Run(row.name, func(b *testing.B) {
			for b.Loop() {
				rates := row.rates(20_000)
				b.ReportMetric(100*rates[result.Slower], "%slower")
				b.ReportMetric(100*rates[result.TooNoisy], "%too-noisy")
			}
		})
	}
}
