package report

import (
	"errors"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var untimedCase = &checks.Rule{
	ID:       "report/untimed-case",
	Severity: checks.Warning,
	Summary:  "A line of `*_cases.jsonl` is not JSON, or has a dtype that the test-case document lacks",
	Why: "A run leaves such a line out, and times a case of the document in its place. Comments, empty lines, trailing commas " +
		"and shapes that the document lacks are all allowed.",
	Bad:   exampleList + "{shape: [8, 4096], dtype: float16}\n",
	Good:  exampleList + "# one decode step\n{\"shape\": [8, 4096], \"dtype\": \"float16\"}\n",
	Check: inspect.ForOperators(checkListed),
}

const exampleList = "-- csrc/ops/scale/design.md --\n-- csrc/ops/scale/test/scale_cases.jsonl --\n"

func checkListed(pass *inspect.Pass) {
	op, seen := pass.Operator, map[string]bool{}
	for name, line := range listedLines(op) {
		issue := inspect.Issue{Path: name, Line: line.Line, Key: role(op, name) + " " + line.Dtype}
		switch {
		case errors.Is(line.Err, reports.ErrNotJSON):
			issue.Message, issue.Help = message.New("this line is not JSON, so it is not timed"), message.New(`write each case on one line, as {"shape": [8, 128], "dtype": "float16"}`)
		case line.Err != nil: // the line may be for a script of the library's own
			pass.Unchecked(name, line.Line, message.New("a run does not time this line: %s", line.Err))
			continue
		case lacksDtype(pass, line.Dtype):
			issue.Message = message.New("%s is not in the test-case document, so its lines are not timed", line.Dtype)
			issue.Help = message.New("add it to SUPPORTED_DTYPES in %s, or delete them", op.Cases().Path())
		default:
			continue
		}
		if !seen[issue.Key] {
			seen[issue.Key] = true
			pass.Report(issue)
		}
	}
}

func lacksDtype(pass *inspect.Pass, name string) bool {
	names, _ := pass.Operator.Cases().Dtypes()
	return names != nil && !slices.Contains(names, name)
}
