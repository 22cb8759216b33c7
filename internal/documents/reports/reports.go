// Package reports reads precision and performance reports, and the lists of performance cases.
package reports

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// Report is a precision report or a performance report.
type Report struct {
	// Markdown is nil for JSON.
	Markdown *markdown.Document
	// Digest identifies what was measured, in a report that opdev wrote.
	Digest markdown.Snippet
	Rows   []Row
	// Total and Failed are what the report's summary says. Their Line is zero where it does not, or gives no failure.
	Total, Failed Figure
	// Metrics are the error metrics of its tables, by their names in Metrics().
	Metrics []string
	// HasBaseline marks a performance report that compares with another implementation.
	HasBaseline bool

	// Unfinished is the report's own verdict on the whole, where that says that it failed or was not run.
	Unfinished markdown.Snippet

	// cases is the number of cases that the rows show, and unrun the number of rows that were skipped or have no result.
	cases, unrun int
	// passed and skipped are the sums of such counts in the summaries.
	passed, skipped Figure
	// countsFailures marks a summary that gives their number, which may be zero.
	countsFailures bool
	// stated is the first verdict on the whole.
	stated verdict
}

// Figure is a number with its line.
type Figure struct{ Value, Line int }

// Row is a case, or one output of a case.
type Row struct {
	Line int
	// Shapes and Dtypes have an item for each input that the row gives one for.
	Shapes [][]int64
	Dtypes []string
	Failed bool
	// Boundary marks a boundary case, whose shape the test-case document need not give.
	Boundary bool
	// Speedup is over the native operator, or 0.
	Speedup float64
}

// Speedup returns the geometric mean of those that the rows give, or 0.
func (r *Report) Speedup() float64 {
	var logs, count float64
	for _, row := range r.Rows {
		if row.Speedup > 0 {
			logs, count = logs+math.Log(row.Speedup), count+1
		}
	}
	if count == 0 {
		return 0
	}
	return math.Exp(logs / count)
}

// Cases returns the number of cases that ran. It trusts a summary that counts more, since long reports show only some rows.
func (r *Report) Cases() int {
	switch {
	case r.passed.Line > 0:
		return max(r.cases, min(r.Total.Value, r.passed.Value+r.Failed.Value))
	case r.cases == 0 && (r.unrun > 0 || !r.countsFailures && r.skipped.Line == 0 && !r.showsOutcome()): // a total alone may be a plan
		return 0
	}
	return max(r.cases, r.Total.Value-r.notRun())
}

func (r *Report) notRun() int { return max(r.unrun, r.skipped.Value) }

// Unaccounted returns how many cases of the summary's total it neither passes, fails nor skips.
func (r *Report) Unaccounted() int { return max(0, r.Total.Value-r.Cases()-r.notRun()) }

// HasAllRows is false for a report that shows only some of the cases that it counts.
func (r *Report) HasAllRows() bool { return len(r.Rows)+r.unrun >= r.Total.Value }

// Failures returns the lines that show a failure: the failing rows, else the summary.
func (r *Report) Failures() []int {
	var lines []int
	for _, row := range r.Rows {
		if row.Failed {
			lines = append(lines, row.Line)
		}
	}
	if len(lines) == 0 && r.Failed.Value > 0 {
		return []int{r.Failed.Line}
	}
	return lines
}

// Metrics returns the five metrics of a precision report.
func Metrics() []string {
	return []string{"MaxAbsErr", "MeanAbsErr", "MaxRelErr", "MeanRelErr", "CosineSim"}
}

func (r *Report) noteMetric(header string) bool {
	metric, ok := metricOf(header)
	if metric != "" && !slices.Contains(r.Metrics, metric) {
		r.Metrics = append(r.Metrics, metric)
	}
	return ok
}

func isMetric(header string) bool {
	_, ok := metricOf(header)
	return ok
}

// metricOf reports whether a header names a measure of error, and which of Metrics() if it is one of them.
func metricOf(header string) (metric string, ok bool) {
	header, _, _ = strings.Cut(header, "(")
	switch name := strings.TrimSuffix(markdown.Squeeze(header), "or"); strings.TrimSuffix(strings.TrimSuffix(name, "err"), "diff") {
	case "maxabs", "最大绝对误差":
		return "MaxAbsErr", true
	case "meanabs", "平均绝对误差":
		return "MeanAbsErr", true
	case "mare", "maxrel", "最大相对误差":
		return "MaxRelErr", true
	case "mere", "meanrel", "平均相对误差":
		return "MeanRelErr", true
	case "cos", "cossim", "cosine", "cosinesim", "cosinesimilarity", "余弦相似度":
		return "CosineSim", true
	case "nrmse", "rell2", "mismatch", "mismatchcount", "badcount":
		return "", true
	}
	return "", false
}

// shapesIn reads "[32, 128]", "(32,)", "32x128" or several of the bracketed kind. It returns none if any is no plain shape.
func shapesIn(text string) [][]int64 {
	var lists []string
	if open := strings.IndexAny(text, "[("); open < 0 {
		lists = []string{text}
	} else {
		for i, c := range text {
			if c == '[' || c == '(' {
				open = i
			} else if (c == ']' || c == ')') && open >= 0 {
				lists = append(lists, text[open+1:i])
				open = -1
			}
		}
	}
	var shapes [][]int64
	for _, list := range lists {
		var shape []int64
		for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(", x×*", r) }) {
			size, err := strconv.ParseInt(strings.TrimSuffix(word, ".0"), 10, 64)
			if err != nil {
				return nil
			}
			shape = append(shape, size)
		}
		if shape != nil {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

func isBoundary(text string) bool {
	return markdown.Mentions(text, "边界", "特殊值", "boundary", "fill=", "special value")
}
