package performance

import (
	"fmt"

	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/project"
)

// listed is a line of the operator's JSONL file that can be used.
type listed struct {
	reports.Listed
	// place is the file and line.
	place string
}

// listedCases reads the operator's JSONL files. A line that cannot be used is reported, and the document makes up for it.
func listedCases(op *project.Operator, warn func(format string, args ...any)) []listed {
	var cases []listed
	left := reports.MostListed
	for _, path := range op.PerformanceCases() {
		list := op.CaseList(path)
		if list == nil {
			warn("%s cannot be read, so the cases come from the test-case document: %v", path, op.Project.Unreadable()[path])
			continue
		}
		for _, line := range list.Lines {
			place := fmt.Sprintf("%s:%d", path, line.Line)
			left--
			if left < 0 {
				warn("%s and the lines after it are not timed: the limit is %d cases", place, reports.MostListed)
				return cases
			}
			if line.Err != nil {
				warn("%s is not timed: %v", place, line.Err)
			} else {
				cases = append(cases, listed{line, place})
			}
		}
	}
	return cases
}
