package triton

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/checkpoint"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

var missingTests = &checks.Rule{
	ID:       "triton/missing-tests",
	Severity: checks.Error,
	Phase:    "code",
	Summary:  "An operator has code and no tests",
	Why: "The code stage delivers `<op>.py` with its own tests: `test_<op>.py`, or a command under `tests` in `.opdev.yml`. " +
		"For an operator without a design this is a note.",
	Bad:   codedOperator + "\n",
	Good:  codedOperator + "\n-- ops/copy/test_copy.py --\ndef test_copy(): ...\n",
	Check: whenCoded(checkTests),
}

func checkTests(pass *inspect.Pass, op *project.Operator) {
	dir := "tests"
	if view.Within(op.ModulePath(), op.Dir) {
		dir = op.Dir
	}
	checkpoint.RequireTests(pass, op.ModulePath(), dir)
}
