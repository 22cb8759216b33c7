package report

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var missingMetric = &checks.Rule{
	ID:       "report/missing-metric",
	Severity: checks.Warning,
	Summary:  "A precision report lacks one of the five metrics",
	Why: "MeanRelErr (MERE) and MaxRelErr (MARE) decide a case. MaxAbsErr, MeanAbsErr and CosineSim tell a reader whether a large relative error " +
		"is a wrong result or only a value near zero. A metric may be in the Markdown or the JSON report, and integer results need none.",
	Bad:   examplePrecision + "| Shape | MERE | MARE |\n|---|---|---|\n| [17] | 1e-4 | 9e-4 |\n",
	Good:  examplePrecision + "| Shape | MERE | MARE | MaxAbsErr | MeanAbsErr | CosineSim |\n|---|---|---|---|---|---|\n| [17] | 1e-4 | 9e-4 | 2e-3 | 3e-4 | 1.0 |\n",
	Check: inspect.ForOperators(checkMetrics),
}

func checkMetrics(pass *inspect.Pass) {
	op := pass.Operator
	if op.IsTriton() {
		return
	}
	missing, last, line := reports.Metrics(), "", 0
	for name, report := range each(op, op.PrecisionReports()) {
		missing = slices.DeleteFunc(missing, func(metric string) bool { return slices.Contains(report.Metrics, metric) })
		if len(report.Rows) > 0 {
			last, line = name, report.Rows[0].Line
		}
	}
	if last == "" || len(missing) == 0 {
		return
	}
	if names, _ := op.Cases().Dtypes(); names != nil && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "float") }) {
		return
	}
	pass.Report(inspect.Issue{
		Path: last, Line: line,
		Message: message.New("the report does not give %s", strings.Join(missing, ", ")),
		Help:    message.New("write it again with %s", rerun(op, last)),
	})
}
