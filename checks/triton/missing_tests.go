package triton

import (
	"fmt"
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/inspect"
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
	if len(op.Tests()) > 0 || len(op.ConfiguredTests()) > 0 {
		return
	}
	dir, doubt := "tests", inspect.AtMostNote
	if view.Within(op.Module, op.Dir) {
		dir = op.Dir
	}
	// Libraries that were not made with the workflow keep their tests where they like.
	if op.Project.Files.Has(op.DesignPath()) || slices.Contains(op.Settings().Skip, "design") {
		doubt = inspect.Certain
	}
	pass.Report(inspect.Issue{
		Path: op.Module, Doubt: doubt,
		Message: fmt.Sprintf("%q has no test_%s.py", op.Name, op.Name),
		Help:    fmt.Sprintf("write %s, or name its tests under tests in %s", path.Join(dir, "test_"+op.Name+".py"), config.FileName),
	})
}
