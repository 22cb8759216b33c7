package reporters

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// The area of the plot, within the chart's box in the page.
const chartLeft, chartRight, chartTop, chartBottom = 56, 620, 12, 240

// chartView sets time against size. Both axes are logarithmic.
type chartView struct {
	XTicks, YTicks []tickView
	Series         []seriesView
}

type tickView struct {
	At    float64
	Label string
}

type seriesView struct {
	Name, Class string
	// Lines has the points of one for each dtype.
	Lines  []string
	Points []pointView
}

type pointView struct {
	X, Y  float64
	Title string
}

// axis spans whole powers of ten.
type axis struct{ low, high, from, to float64 }

func axisOf(values []float64, from, to float64) axis {
	low := math.Floor(math.Log10(slices.Min(values)))
	return axis{low, max(low+1, math.Ceil(math.Log10(slices.Max(values)))), from, to}
}

func (a axis) at(value float64) float64 {
	return math.Round(10*(a.from+(a.to-a.from)*(math.Log10(value)-a.low)/(a.high-a.low))) / 10
}

func (a axis) ticks() (ticks []tickView) {
	for power := a.low; power <= a.high; power++ {
		ticks = append(ticks, tickView{a.at(math.Pow(10, power)), strings.Replace(fmt.Sprintf("%.4g", math.Pow(10, power)), "e+0", "e", 1)})
	}
	return ticks
}

func elementsOf(t result.Timing) float64 {
	count := 1.0
	for _, size := range t.Shape {
		count = min(count*float64(max(1, size)), math.MaxInt64)
	}
	return count
}

func (l language) chartOf(timings []result.Timing) *chartView {
	timings = xslices.Filter(timings, func(t result.Timing) bool { return t.OperatorUS > 0 })
	if len(timings) == 0 {
		return nil
	}
	slices.SortStableFunc(timings, func(a, b result.Timing) int { return cmp.Compare(elementsOf(a), elementsOf(b)) })
	times := xslices.FlatMap(timings, func(t result.Timing) []float64 { return []float64{t.OperatorUS, t.BaselineUS, t.BaseUS} })
	x := axisOf(xslices.Map(timings, elementsOf), chartLeft, chartRight)
	y := axisOf(xslices.Filter(times, func(us float64) bool { return us > 0 }), chartBottom, chartTop)
	chart := &chartView{XTicks: x.ticks(), YTicks: y.ticks()}
	for _, side := range []struct {
		name, class string
		us          func(result.Timing) float64
	}{
		{l.Pick("native", "标杆"), "native", func(t result.Timing) float64 { return t.BaselineUS }},
		{l.Pick("base", "基线"), "base", func(t result.Timing) float64 { return t.BaseUS }},
		{l.Pick("this change", "本次修改"), "own", func(t result.Timing) float64 { return t.OperatorUS }},
	} {
		series := seriesView{Name: side.name, Class: side.class}
		timed := xslices.Filter(timings, func(t result.Timing) bool { return side.us(t) > 0 })
		for _, alike := range xslices.GroupBy(timed, func(t result.Timing) string { return t.DType }) {
			var line strings.Builder
			for _, t := range alike {
				point := pointView{x.at(elementsOf(t)), y.at(side.us(t)), fmt.Sprintf("%s, %s: %.2f µs", t.ID, side.name, side.us(t))}
				series.Points = append(series.Points, point)
				fmt.Fprintf(&line, "%g,%g ", point.X, point.Y)
			}
			series.Lines = append(series.Lines, line.String())
		}
		if len(timed) > 0 {
			chart.Series = append(chart.Series, series)
		}
	}
	return chart
}
