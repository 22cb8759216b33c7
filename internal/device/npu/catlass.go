package npu

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
)

// provideCatlass reports whether the root has Catlass operators and the clone that they need, so that one build can
// serve all its operators. An export of the base has no clone, since git does not track it, and borrows the head's.
func (n *npu) provideCatlass(tree string, root *project.Root) bool {
	if n.chip.CatlassArch == "" || !slices.ContainsFunc(root.Operators(), func(op *project.Operator) bool { return op.Workflow() == project.Catlass }) {
		return false
	}
	places := []string{path.Join(root.Dir, root.Project.Config.CatlassPath), path.Join(root.Dir, "third_party/catlass"), "third_party/catlass"}
	for _, place := range places {
		clone := filepath.Join(tree, place)
		if _, err := os.Stat(filepath.Join(clone, "include")); err == nil {
			n.clones[place] = cmp.Or(n.clones[place], clone)
			return true
		}
	}
	i := slices.IndexFunc(places, func(place string) bool { return n.clones[place] != "" })
	if isExport := strings.HasPrefix(tree, n.options.WorkDir+"/"); i < 0 || !isExport {
		return false
	}
	clone := filepath.Join(tree, places[i])
	_ = os.Remove(clone) // a submodule is exported as an empty folder
	return os.MkdirAll(filepath.Dir(clone), 0o755) == nil && os.Symlink(n.clones[places[i]], clone) == nil
}
