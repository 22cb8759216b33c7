package phases

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const exampleRegistration = `-- csrc/register.cpp --
TORCH_LIBRARY_FRAGMENT(npu, m) { m.def("relu(Tensor x) -> Tensor"); }
`

var frameworkBeforeCode = &checks.Rule{
	ID:       "workflow/framework-before-code",
	Severity: checks.Error,
	Summary:  "a framework file names an operator that has no code",
	Why: "`ops.h`, the registration source and `csrc/CMakeLists.txt` are shared by all operators, so an entry without code " +
		"breaks the build or the import for everyone. Entries under `#if` and other edits to those files are free.",
	Bad:   exampleSkeleton + exampleRegistration,
	Good:  exampleKernel + exampleRegistration,
	Check: inspect.ForRegistration(checkFrameworkBeforeCode),
}

func checkFrameworkBeforeCode(pass *inspect.Pass) {
	seen := map[[2]string]bool{}
	for _, entry := range pass.Entries {
		mention := [2]string{entry.Path, entry.Name}
		if entry.Conditional || seen[mention] {
			continue
		}
		seen[mention] = true
		if !pass.Root.Implements(entry) {
			pass.Report(inspect.Issue{
				Path: entry.Path, Line: entry.Line, Key: entry.Name, Operator: entry.Name,
				Message: message.New("%q is named here, but has no code under the kernel root", entry.Name),
				Help:    message.New("write its host and kernel first, or remove the entry"),
			})
		}
	}
}
