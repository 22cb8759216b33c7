package ascendc

import (
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/checkpoint"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var incompleteRoot = &checks.Rule{
	ID:       "ascendc/incomplete-root",
	Severity: checks.Error,
	Phase:    "init",
	Summary:  "The kernel root lacks a file that the build needs",
	Why: "An operator is built by the `build.sh` and `CMakeLists.txt` of its kernel root, the folder that holds `csrc/`. " +
		"An operator that an entry of `builds` in `.opdev.yml` covers needs neither.",
	Bad: `-- CMakeLists.txt --
-- csrc/ops/scale/design.md --
`,
	Good: `-- build.sh --
-- CMakeLists.txt --
-- csrc/ops/scale/design.md --
`,
	Check: inspect.ForOperators(checkRoot),
}

func checkRoot(pass *inspect.Pass) {
	op, files := pass.Operator, pass.Project.Files
	_, configured := op.ConfiguredBuild()
	// A folder of documents alone does not say where its code will be.
	if op.IsTriton() || view.Within(op.Dir, project.DocsDir) || configured {
		return
	}
	root := op.Root().Dir
	hasCMake := slices.ContainsFunc(view.Ancestors(op.Dir), func(dir string) bool { return files.Has(path.Join(dir, "CMakeLists.txt")) })
	for _, base := range []string{"build.sh", "CMakeLists.txt"} {
		name := path.Join(root, base)
		if files.Has(name) || base == "CMakeLists.txt" && hasCMake {
			continue
		}
		doubt := checkpoint.Convention(op)
		if files.Has(path.Join(root, "setup.py")) || files.Has(path.Join(root, "pyproject.toml")) {
			doubt = max(doubt, inspect.AtMostWarning)
		}
		pass.Report(inspect.Issue{
			Path: anchor(op), Key: base, Doubt: doubt,
			Message: message.New("the kernel root has no %q, so %q cannot be built", name, op.Name),
			Help:    message.New("add %s, or say under builds in %s how the operator is built", name, config.FileName),
		})
	}
}
