package triton

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/inspect"
	"github.com/ascend-opdev/opdev/internal/kernel/checkpoint"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/view"
)

const codedOperator = `-- ops/copy/design.md --
-- ops/copy/copy.py --
import triton
import triton.language as tl

@triton.jit
def copy_kernel(x, y):
    tl.store(y, tl.load(x))`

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

// whenCoded runs a checkpoint of the code stage on Triton operators that have code.
func whenCoded(check func(*inspect.Pass, *project.Operator)) inspect.Check {
	return inspect.ForOperators(func(pass *inspect.Pass) {
		if op := pass.Operator; op.Module != "" && op.HasCode() {
			check(pass, op)
		}
	})
}

func checkTests(pass *inspect.Pass, op *project.Operator) {
	dir := "tests"
	if view.Within(op.Module, op.Dir) {
		dir = op.Dir
	}
	checkpoint.RequireTests(pass, op.Module, dir)
}
