package catlass

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var misplacedSource = &checks.Rule{
	ID:       "catlass/misplaced-source",
	Severity: checks.Error,
	Summary:  "Catlass is cloned inside an operator's folder",
	Why: "The build takes Catlass from the kernel root, so that all operators compile against one version. " +
		"A copy in an operator's folder is either unused or shadows that one. It is found on disk too, where git ignores it.",
	Bad: `-- csrc/ops/catlass_matmul/design.md --
-- csrc/ops/catlass_matmul/catlass/include/catlass/catlass.hpp --
`,
	Good: `-- csrc/ops/catlass_matmul/design.md --
-- catlass/include/catlass/catlass.hpp --
`,
	Check: inspect.ForOperators(checkPlacement),
}

func checkPlacement(pass *inspect.Pass) {
	op := pass.Operator
	if op.IsTriton() || op.Home != nil || op.Dir == op.Root().Dir {
		return
	}
	for _, clone := range clonesIn(op) {
		place := evidence(op)
		pass.Report(inspect.Issue{
			Path: place.Path, Line: place.Line, Key: strings.TrimPrefix(clone, op.Dir+"/"),
			Message: message.New("Catlass is cloned at %q, inside the operator's folder", clone),
			Help:    message.New("move it to %s", home(op)),
		})
	}
}

// clonesIn returns the copies of Catlass in the operator's folder, whether git tracks them, links them or ignores them.
func clonesIn(op *project.Operator) []string {
	p := op.Project
	var clones []string
	for _, name := range p.Files.Under(op.Dir) {
		if clone, ok := cloneAround(name[len(op.Dir):]); ok {
			clones = append(clones, op.Dir+clone)
		}
	}
	for _, module := range p.Submodules() {
		if path.Base(module) == "catlass" && view.Within(module, op.Dir) && module != op.Dir {
			clones = append(clones, module)
		}
	}
	if p.Disk != nil {
		for _, parent := range []string{".", "op_kernel", "op_host", "third_party"} {
			if dir := path.Join(op.Dir, parent, "catlass"); isDir(p.Disk, dir+"/include") {
				clones = append(clones, dir)
			}
		}
	}
	slices.Sort(clones)
	return slices.Compact(clones)
}

// cloneAround returns the copy of Catlass that a path shows its file to be in.
func cloneAround(name string) (clone string, ok bool) {
	if clone, ok := strings.CutSuffix(name, "/include/catlass/catlass.hpp"); ok {
		return clone, true
	}
	for _, folder := range []string{"/catlass/include/", "/catlass/examples/"} {
		if parent, _, ok := strings.Cut(name, folder); ok {
			return parent + "/catlass", true
		}
	}
	return "", false
}

// home returns where the operator's Catlass belongs.
func home(op *project.Operator) string {
	return path.Join(op.Root().Dir, op.Project.Config.CatlassPath)
}

func isDir(disk fs.FS, name string) bool {
	info, err := fs.Stat(disk, name)
	return err == nil && info.IsDir()
}
