package report

import (
	"fmt"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/inspect"
)

var failingCase = &checks.Rule{
	ID:       "report/failing-case",
	Severity: checks.Error,
	Summary:  "A precision report has a case that failed",
	Why:      "The precision phase ends when every case passes. A committed failure is a known wrong result, whatever the report's summary says.",
	Bad:      examplePrecision + "| Shape | dtype | Result |\n|---|---|---|\n| [17] | float16 | FAIL |\n",
	Good:     examplePrecision + "| Shape | dtype | Result |\n|---|---|---|\n| [17] | float16 | PASS |\n",
	Check:    inspect.ForOperators(checkFailures),
}

func checkFailures(pass *inspect.Pass) {
	op := pass.Operator
	for name, report := range each(op, op.PrecisionReports()) {
		if lines := report.Failures(); len(lines) > 0 {
			pass.Report(inspect.Issue{
				Path: name, Line: lines[0], Key: role(op, name),
				Message: fmt.Sprintf("the report shows %d failing case(s)", max(len(lines), report.Failed.Value)),
				Help:    "fix the operator and write the report again with " + rerun(op) + "; until then, leave the report out",
			})
		}
	}
}
