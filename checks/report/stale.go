package report

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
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

const (
	examplePrecision   = "-- csrc/ops/scale/test/scale_precision_report.md --\n"
	examplePerformance = "-- csrc/ops/scale/test/scale_perf_report.md --\n"
)

// each yields the reports that can be read, with their paths.
func each(op *project.Operator, paths ...[]string) iter.Seq2[string, *reports.Report] {
	return func(yield func(string, *reports.Report) bool) {
		for _, name := range slices.Concat(paths...) {
			if report := op.Report(name); report != nil && !yield(name, report) {
				return
			}
		}
	}
}

// isStale also keeps the other rules from holding a report against cases that came after it.
func isStale(op *project.Operator, report *reports.Report) bool {
	return report.Digest.Line > 0 && report.Digest.Text != op.Digest()
}

// role names a report without the operator's name, so that a finding stays old when the operator is renamed.
func role(op *project.Operator, name string) string {
	return strings.TrimPrefix(path.Base(name), op.Name)
}

func rerun(op *project.Operator) string {
	return fmt.Sprintf("opdev-action run --op %s --write-reports", op.Name)
}

func checkStale(pass *inspect.Pass) {
	op := pass.Operator
	for name, report := range each(op, op.PrecisionReports(), op.PerformanceReports()) {
		if isStale(op, report) {
			pass.Report(inspect.Issue{
				Path: name, Line: report.Digest.Line, Key: role(op, name),
				Message: "the operator's code, cases or registration have changed since this report was written",
				Help:    "write it again with " + rerun(op) + ", or leave the measuring to the gate",
			})
		}
	}
}
