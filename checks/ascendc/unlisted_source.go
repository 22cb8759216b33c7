package ascendc

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var unlistedSource = &checks.Rule{
	ID:       "ascendc/unlisted-source",
	Severity: checks.Warning,
	Summary:  "One of an operator's sources is in no build list",
	Why: "The file is not compiled, so what it defines is missing when the library loads or the kernel is launched. Sources that CMake finds by a" +
		" pattern, or that another source includes, count as listed. `ascendc/unregistered` reports an operator with no source listed.",
	Bad: `-- csrc/CMakeLists.txt --
set(OP_SRCS ops/scale/op_host/scale.cpp)
-- csrc/ops/scale/op_host/scale.cpp --
-- csrc/ops/scale/op_host/tiling.cpp --
`,
	Good: `-- csrc/CMakeLists.txt --
set(OP_SRCS ops/scale/op_host/scale.cpp ops/scale/op_host/tiling.cpp)
-- csrc/ops/scale/op_host/scale.cpp --
-- csrc/ops/scale/op_host/tiling.cpp --
`,
	Check: inspect.ForOperators(checkUnlisted),
}

func checkUnlisted(pass *inspect.Pass) {
	op := pass.Operator
	if op.Home != nil || op.IsTriton() {
		return
	}
	for _, files := range [][]string{op.HostFiles(), op.KernelFiles()} {
		files = slices.DeleteFunc(compiled(files), func(name string) bool {
			return !strings.Contains(name, "/op_host/") && !strings.Contains(name, "/op_kernel/")
		})
		if len(files) < 2 {
			continue
		}
		lists := sourceListsOf(op)
		unlisted := slices.DeleteFunc(slices.Clone(files), lists.mayBuild)
		if lists.explicit == "" || len(unlisted) == len(files) {
			continue
		}
		for _, name := range unlisted {
			text, _ := op.Project.Text(name)
			if _, registers := opdef.Registration(text); registers {
				continue // CANN's own build finds these
			}
			pass.Report(inspect.Issue{
				Path: name, Key: strings.TrimPrefix(name, op.Dir+"/"),
				Message: message.New("%q is in no source list, so it is never compiled", path.Base(name)),
				Help:    message.New("add it to %s, or delete it", lists.explicit),
			})
		}
	}
}
