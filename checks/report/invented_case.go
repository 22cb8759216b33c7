package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var inventedCase = &checks.Rule{
	ID:       "report/invented-case",
	Severity: checks.Error,
	Summary:  "A report has shapes or dtypes that the test-case document lacks",
	Why: "The test-case document is the one source of cases. Results on other cases were chosen after the fact, and nobody can run them again. " +
		"A performance report may also have the shapes of the operator's `*_cases.jsonl`. " +
		"Where the document's tuples are vectors of sizes, a report's shape may be any part of one, and a stray shape is only a warning.",
	Bad:   exampleCases + "| Shape | dtype | Time (us) |\n|---|---|---|\n| [64, 4096] | float16 | 6.1 |\n",
	Good:  exampleCases + "| Shape | dtype | Time (us) |\n|---|---|---|\n| [8, 4096] | float16 | 5.2 |\n",
	Check: inspect.ForOperators(checkInvented),
}

const exampleCases = "-- csrc/ops/scale/test/scale-test-cases.md --\n```python\nSUPPORTED_DTYPES = [torch.float16]\nTEST_SHAPES = [(\"2D\", \"decode\", (8, 4096))]\n```\n" +
	examplePerformance

func checkInvented(pass *inspect.Pass) {
	op := pass.Operator
	cases := op.Cases()
	if !cases.Readable() {
		return
	}
	for name, report := range each(op, op.PrecisionReports(), op.PerformanceReports()) {
		if op.IsStale(report) {
			continue
		}
		found := func(kind string, line int, strays []string, doubt inspect.Doubt) {
			listed := message.Verbatim(strings.Join(strays[:min(len(strays), 6)], ", "))
			if len(strays) > 6 {
				listed = message.New("%s, and %d more", listed, len(strays)-6)
			}
			pass.Report(inspect.Issue{
				Path: name, Line: line, Key: role(op, name) + " " + kind, Doubt: doubt,
				Message: message.New("these %s are not in the test-case document: %s", message.Fixed(kind), listed),
				Help:    message.New("add them to %s, or measure its cases with %s", cases.Path(), rerun(op, name)),
			})
		}
		if names, _ := cases.Dtypes(); names != nil {
			if line, strays := strayRows(report, func(row reports.Row) string { return strayDtype(row, names) }); line > 0 {
				found("dtypes", line, strays, inspect.Certain)
			}
		}
		shapes, exact := map[string][]int64{}, cases.ShapesAreTensors()
		for _, shape := range cases.Shapes() {
			shapes[fmt.Sprint(shape)] = shape
		}
		if len(shapes) > 0 && slices.Contains(op.PerformanceReports(), name) {
			addListedShapes(op, shapes)
		}
		switch {
		case len(report.Rows) == 0:
		case len(shapes) == 0:
			pass.Unchecked(name, 0, message.New("its shapes were not compared with the cases, which cannot be worked out without running them"))
		case !exact && len(shapes) > maxLooseShapes:
			pass.Unchecked(name, 0, message.New("its shapes were not compared with the cases, which are more than %d vectors of sizes", maxLooseShapes))
		default:
			doubt := inspect.Certain
			if !exact {
				doubt = inspect.AtMostWarning
			}
			if line, strays := strayRows(report, func(row reports.Row) string { return strayShape(row, shapes, exact) }); line > 0 {
				found("shapes", line, strays, doubt)
			}
		}
	}
}

func strayRows(report *reports.Report, stray func(reports.Row) string) (line int, strays []string) {
	seen := map[string]bool{"": true}
	for _, row := range report.Rows {
		if text := stray(row); !seen[text] {
			seen[text] = true
			strays = append(strays, text)
			line = cmp.Or(line, row.Line)
		}
	}
	return line, strays
}

func strayDtype(row reports.Row, names []string) string {
	if len(row.Dtypes) == 0 || slices.ContainsFunc(row.Dtypes, func(name string) bool { return slices.Contains(names, name) }) {
		return ""
	}
	return row.Dtypes[0]
}

func addListedShapes(op *project.Operator, shapes map[string][]int64) {
	for _, line := range listedLines(op) {
		if line.Err == nil {
			shapes[fmt.Sprint(line.Shape)] = line.Shape
		}
	}
}

// maxLooseShapes bounds the search for a shape inside the document's vectors of sizes.
const maxLooseShapes = 1000

func strayShape(row reports.Row, shapes map[string][]int64, exact bool) string {
	if row.Boundary || len(row.Shapes) == 0 {
		return ""
	}
	for _, shape := range row.Shapes {
		if shapes[fmt.Sprint(shape)] != nil || !exact && isPartOfOne(shape, shapes) {
			return ""
		}
	}
	return message.Shape(row.Shapes[0])
}

func isPartOfOne(shape []int64, vectors map[string][]int64) bool {
	for _, vector := range vectors {
		if !slices.ContainsFunc(shape, func(size int64) bool { return !slices.Contains(vector, size) }) {
			return true
		}
	}
	return false
}
