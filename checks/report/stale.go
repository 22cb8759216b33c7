package report

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var stale = &checks.Rule{
	ID:       "report/stale",
	Severity: checks.Warning,
	Summary:  "A report is about an earlier state of the operator",
	Why: "A report that opdev writes carries a digest of the operator's sources, the repository's headers that they include, its cases and its own entries in shared files. " +
		"This is a warning, since a contributor without a chip cannot clear it, and the gate measures for itself. A report without a digest is judged on its content.",
	Bad:   examplePrecision + "<!-- opdev digest: 0123456789abcdef0123456789abcdef -->\n",
	Good:  examplePrecision + "<!-- opdev digest: e3b0c44298fc1c149afbf4c8996fb924 -->\n",
	Check: inspect.ForOperators(checkStale),
}

func checkStale(pass *inspect.Pass) {
	op := pass.Operator
	for name, report := range each(op, op.PrecisionReports(), op.PerformanceReports()) {
		if op.IsStale(report) {
			pass.Report(inspect.Issue{
				Path: name, Line: report.Digest.Line, Key: role(op, name),
				Message: message.New("the operator's code, cases or registration have changed since this report was written"),
				Help:    message.New("leave the measuring to the gate, or write it again with %s", rerun(op, name)),
			})
		}
	}
}
