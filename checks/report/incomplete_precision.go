package report

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
)

var incompletePrecision = &checks.Rule{
	ID:       "report/incomplete-precision",
	Severity: checks.Error,
	Phase:    "precision",
	Summary:  "A precision report does not show 30 passing cases over every dtype",
	Why: "A report on a few cases, or on one dtype, says little about the operator. The Triton workflow sets no form for its report, " +
		"so there it need only have content and no failure.",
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
		if lines := report.Failures(); len(lines) > 0 {
			g.add(lines[0], "failures", "the precision phase is not over while a case fails", "fix the operator, then run "+rerun(op), inspect.Certain)
		}
		// JSON in a form that has no rows is no evidence either way.
		if op.Workflow() != project.Triton && (report.Markdown != nil || len(report.Rows) > 0 || len(op.PrecisionReports()) == 1) {
			g.cases(testcases.MinCases)
		}
		g.dtypes()
	}
}
