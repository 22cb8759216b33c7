package ascendc

import (
	"fmt"
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/inspect"
	"github.com/ascend-opdev/opdev/internal/kernel/marks"
	"github.com/ascend-opdev/opdev/internal/project"
)

var missingTests = &checks.Rule{
	ID:       "ascendc/missing-tests",
	Severity: checks.Error,
	Phase:    "code",
	Summary:  "An operator has code and no tests",
	Why: "The code phase ends when the operator builds and its own tests pass: `test_<op>.py`, or a command under `tests` in `.opdev.yml`. " +
		"For an operator without a design this is a note.",
	Bad: `-- csrc/ops/scale/design.md --
-- csrc/ops/scale/op_host/scale.cpp --
void scale(at::Tensor &x) { EXEC_KERNEL_CMD(scale, blockDim, x); }
`,
	Good: `-- csrc/ops/scale/design.md --
-- csrc/ops/scale/op_host/scale.cpp --
void scale(at::Tensor &x) { EXEC_KERNEL_CMD(scale, blockDim, x); }
-- tests/test_scale.py --
def test_scale(): ...
`,
	Check: whenCoded(checkTests),
}

func checkTests(pass *inspect.Pass, op *project.Operator) {
	marks.Report(pass, op.Tests())
	// Libraries that were not made with the workflow keep their tests where they like.
	named := func(schema project.Entry) bool { return len(op.Project.Named("test_"+schema.Name+".py")) > 0 }
	if len(op.Tests()) > 0 || len(op.ConfiguredTests()) > 0 ||
		slices.ContainsFunc(op.Schemas(), func(schema project.Entry) bool { return schema.Name != op.Name && named(schema) }) {
		return
	}
	pass.Report(inspect.Issue{
		Path: anchor(op), Doubt: convention(op),
		Message: fmt.Sprintf("%q has no test_%s.py", op.Name, op.Name),
		Help:    fmt.Sprintf("write %s, or name its tests under tests in %s", path.Join(op.Root().Dir, "tests", "test_"+op.Name+".py"), config.FileName),
	})
}
