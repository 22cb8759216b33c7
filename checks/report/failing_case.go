package report

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var failingCase = &checks.Rule{
	ID:       "report/failing-case",
	Severity: checks.Error,
	Summary:  "A precision report has a case that failed",
	Why: "The precision phase ends when every case passes. A committed failure is a known wrong result, whatever the report's summary says. " +
		"A stale report is about code that has changed since, so it only keeps the phase open.",
	Bad:   examplePrecision + "| Shape | dtype | Result |\n|---|---|---|\n| [17] | float16 | FAIL |\n",
	Good:  examplePrecision + "| Shape | dtype | Result |\n|---|---|---|\n| [17] | float16 | PASS |\n",
	Check: inspect.ForOperators(checkFailures),
}

func checkFailures(pass *inspect.Pass) {
	op := pass.Operator
	for name, report := range each(op, op.PrecisionReports()) {
		if lines := report.Failures(); len(lines) > 0 && !op.IsStale(report) {
			pass.Report(inspect.Issue{
				Path: name, Line: lines[0], Key: role(op, name),
				Message: message.New("the report shows %d failing case(s)", max(len(lines), report.Failed.Value)),
				Help:    message.New("leave the report out of the commit, or fix the operator and write it again with %s", rerun(op, name)),
			})
		}
	}
}
