package ascendc

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var listedSourceAbsent = &checks.Rule{
	ID:       "ascendc/listed-source-absent",
	Severity: checks.Error,
	Summary:  "CMake lists an operator source that does not exist",
	Why: "`add_library` stops on such a path. `file(GLOB)` drops it in silence, and the library then fails to load for an undefined symbol. " +
		"Entries under `if()` are not judged.",
	Bad: `-- csrc/CMakeLists.txt --
file(GLOB OP_SRCS ${PROJECT_OP_SRC_BASE}/ops/scale/op_host/scale_host.cpp)
-- csrc/ops/scale/op_host/scale.cpp --
`,
	Good: `-- csrc/CMakeLists.txt --
file(GLOB OP_SRCS ${PROJECT_OP_SRC_BASE}/ops/scale/op_host/scale.cpp)
-- csrc/ops/scale/op_host/scale.cpp --
`,
	Check: inspect.ForRegistration(checkListedSources),
}

func checkListedSources(pass *inspect.Pass) {
	files := pass.Project.Files
	for _, entry := range pass.Entries {
		if entry.Kind != project.Source || entry.Conditional {
			continue
		}
		// What the leading variable stands for is not known, so any folder will do.
		listed := entry.Text
		if _, rest, ok := strings.Cut(listed, "}/"); ok {
			listed = rest
		}
		listed = path.Clean("/" + listed)
		if strings.ContainsAny(listed, "$*?[") || strings.Contains(entry.Text, "BINARY_DIR") || pass.Project.Ignored(listed[1:]) {
			continue
		}
		if files.Has(path.Join(path.Dir(entry.Path), listed)) ||
			slices.ContainsFunc(pass.Project.Named(path.Base(listed)), func(name string) bool { return strings.HasSuffix("/"+name, listed) }) {
			continue
		}
		pass.Report(inspect.Issue{
			Path: entry.Path, Line: entry.Line, Key: listed[1:], Operator: ownerName(pass.Root, entry),
			Message: message.New("the listed source %q does not exist", listed[1:]),
			Help:    message.New("correct the path, add the file to git, or delete the entry"),
		})
	}
}
