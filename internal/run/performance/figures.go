package performance

import (
	"math"
	"slices"
	"strconv"

	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// implausibleSpeedup is more often a slow baseline or skipped work than a fast kernel.
const implausibleSpeedup = 10

func times(calls []call) []float64 {
	return xslices.Map(calls, call.us)
}

func medianUS(calls []call) float64 { return tidy(capture.Median(times(calls))) }

// tabulate fills in the table.
func (r *run) tabulate() {
	var logSpeedups []float64
	var implausible []string
	for _, c := range r.cases {
		calls := r.timed(c, operator)
		var pipes capture.PipeMean
		for _, l := range slices.Concat(calls...) {
			pipes.Add(l)
		}
		t := result.Timing{ID: c.ID, Shape: c.Shape, DType: c.DType, OperatorUS: medianUS(calls), Kernels: len(calls[0]), Pipes: pipes.Shares()}
		t.BandwidthGBs = tidy(float64(c.bytes) / t.OperatorUS / 1e3)
		if r.Chip.BandwidthGBs > 0 {
			t.BandwidthShare = tidy(t.BandwidthGBs / r.Chip.BandwidthGBs)
		}
		if native := r.timed(c, baseline); c.lacks[baseline].IsZero() {
			t.BaselineUS = medianUS(native)
			t.Speedup = tidy(t.BaselineUS / t.OperatorUS)
			logSpeedups = append(logSpeedups, math.Log(t.Speedup))
			if t.Speedup > implausibleSpeedup {
				implausible = append(implausible, c.ID)
			}
		}
		r.Cases = append(r.Cases, t)
	}
	if len(logSpeedups) > 0 {
		r.Speedup = tidy(math.Exp(mean(logSpeedups)))
	}
	if len(implausible) > 0 {
		r.warn("a speed-up of over %dx is rare; check that the baseline does the same work on %s", implausibleSpeedup, brief(implausible))
	}
	r.warnOfLacks(baseline, message.New("the baseline"))
}

func (r *run) warnOfLacks(s side, who message.Message) {
	var lacks []message.Message
	cases := map[string][]string{}
	for _, c := range r.cases {
		if lack := c.lacks[s]; !lack.IsZero() && !lack.Is(noBaseline) {
			lacks = append(lacks, lack)
			cases[lack.String()] = append(cases[lack.String()], c.ID)
		}
	}
	for _, lack := range message.Sorted(lacks) {
		r.warn("%s has no time on %s: %s", who, brief(cases[lack.String()]), lack)
	}
}

// compareWithBase fills in the base's times and the trends.
func (r *run) compareWithBase() comparison {
	var samples []sample
	var rows []*result.Timing
	for i, c := range r.cases {
		if !c.lacks[previous].IsZero() {
			continue
		}
		var s sample
		for round := range 2 {
			s.base[round] = times(c.sessions[previous][round][r.Warmup:])
			s.head[round] = times(c.sessions[operator][round][r.Warmup:])
		}
		samples = append(samples, s)
		rows = append(rows, &r.Cases[i])
		r.Cases[i].BaseUS = medianUS(r.timed(c, previous))
	}
	r.warnOfLacks(previous, message.New("the base revision"))
	verdict := judge(samples)
	var noisy []string
	for i, row := range rows {
		row.Trend = verdict.cases[i]
		if row.Trend == result.TooNoisy {
			noisy = append(noisy, row.ID)
		}
	}
	if len(noisy) > 0 {
		r.warn("the times of %s are too noisy to show a regression of that case alone", brief(noisy))
	}
	r.Trend = verdict.trend
	return verdict
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// tidy keeps six significant digits, which is more than any profiler gives.
func tidy(x float64) float64 {
	tidied, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 6, 64), 64)
	return tidied
}
