package report

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var incompletePrecision = &checks.Rule{
	ID:       "report/incomplete-precision",
	Severity: checks.Error,
	Phase:    "precision",
	Summary:  "A precision report does not show 30 passing cases over every dtype",
	Why: "A report on a few cases, or on one dtype, says little about the operator. The Triton workflow sets no form for its report, " +
		"so there it need only say how a case came out, and have no failure. A row without a verdict or a figure is no case, " +
		"and a report that calls itself failed or not run ends no phase.",
	Bad:   examplePrecision + "Total cases: 4, failed: 0\n",
	Good:  examplePrecision + "Total cases: 36, failed: 0\n",
	Check: inspect.ForOperators(checkPrecision),
}

func checkPrecision(pass *inspect.Pass) {
	op := pass.Operator
	for name, report := range each(op, op.PrecisionReports()) {
		g := gaps{pass, name, report}
		if g.unwritten() {
			continue
		}
		failing := g.failures()
		if !failing && g.unfinished() {
			continue
		}
		switch {
		case op.IsTriton():
			if !failing && !slices.ContainsFunc(op.PrecisionReports(), func(name string) bool { return mayShowComparison(op.Report(name)) }) {
				g.measureAgain(0, "cases", message.New("the report does not say that any case ran and passed"), inspect.Certain)
			}
		// JSON in a form that has no rows is no evidence either way.
		case report.Markdown != nil || len(report.Rows) > 0 || len(op.PrecisionReports()) == 1:
			g.cases(casesource.MinCases)
		}
		if rest := report.Unaccounted(); rest > 0 && report.Cases() > 0 && !failing {
			g.measureAgain(report.Total.Line, "unaccounted", message.New("the report counts %d cases, and %d of them do not pass", report.Total.Value, rest), inspect.Certain)
		}
		g.dtypes()
	}
}

// mayShowComparison is true for a report that cannot be read, which is reported as such.
func mayShowComparison(report *reports.Report) bool { return report == nil || report.ShowsComparison() }

// failures keeps the phase open while the report has a failing case, and returns whether it has.
func (g gaps) failures() bool {
	lines, command := g.report.Failures(), rerun(g.Operator, g.path)
	switch {
	case len(lines) == 0:
	case g.Operator.IsStale(g.report):
		g.add(lines[0], "failures", message.New("a case failed, and the operator has changed since"), message.New("run the cases again with %s", command), inspect.Certain)
	default:
		g.add(lines[0], "failures", message.New("the precision phase is not over while a case fails"), message.New("fix the operator, then run the cases again with %s", command), inspect.Certain)
	}
	return len(lines) > 0
}
