package report

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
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

// listedLines yields the lines of the operator's lists of performance cases, with their paths.
func listedLines(op *project.Operator) iter.Seq2[string, reports.Listed] {
	return func(yield func(string, reports.Listed) bool) {
		for _, name := range op.PerformanceCases() {
			for _, line := range cmp.Or(op.CaseList(name), &reports.CaseList{}).Lines {
				if !yield(name, line) {
					return
				}
			}
		}
	}
}

// role names a report without the operator's name, so that a finding stays old when the operator is renamed.
func role(op *project.Operator, name string) string {
	return strings.TrimPrefix(path.Base(name), op.Name)
}

// rerun returns the command that writes a report anew, with what else it takes.
func rerun(op *project.Operator, name string) message.Message {
	command := message.New("opdev-action run --op %s --write-reports", op.Name)
	if slices.Contains(op.PrecisionReports(), name) {
		command = message.New("%s (add --device cpu without a chip)", command)
	}
	if report := op.Report(name); report != nil && report.Digest.Line == 0 {
		command = message.New("%s; move this file away first, since opdev replaces no report that a person wrote", command)
	}
	return command
}
