package report

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/project"
)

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
