package worker

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
)

// AddModule makes a Triton operator's module importable: from the build's artifact if that has it, else from the tree.
func (r *Runtime) AddModule(op *project.Operator) {
	file := filepath.Join(r.Dir, op.ModulePath())
	rel := op.ImportPath()
	for _, dir := range r.PythonPath {
		if inside, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(inside) {
			rel = inside
		}
	}
	r.PythonPath = slices.Concat(r.PythonPath, []string{strings.TrimSuffix(file, "/"+rel)})
	r.Module = project.DottedName(rel)
}
