package technical

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

// InSharedFolder returns the operator of op_host/<name>.cpp and op_kernel/<name>.cpp in a folder that is not named after it,
// as CANN's project generator lays them out; or nil. Its project lacks the files of the folder's other operators.
func InSharedFolder(p *project.Project, name string) *project.Operator {
	for _, kernel := range p.Named(name + ".cpp") {
		dir := path.Dir(path.Dir(kernel))
		if path.Base(path.Dir(kernel)) != "op_kernel" || path.Base(dir) == name || !p.Files.Has(path.Join(dir, "op_host", name+".cpp")) {
			continue
		}
		var names []string
		kernels, _ := p.Files.Children(path.Dir(kernel))
		for _, file := range kernels {
			if p.Files.Has(path.Join(dir, "op_host", path.Base(file))) && path.Ext(file) == ".cpp" {
				names = append(names, project.Stem(file))
			}
		}
		// The longest name that a file starts with is its owner's.
		slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) })
		kept := slices.DeleteFunc(slices.Clone(p.Files.Paths()), func(file string) bool {
			owner := slices.IndexFunc(names, func(other string) bool { return strings.HasPrefix(path.Base(file), other) })
			if view.Within(file, path.Join(dir, "op_host")) || view.Within(file, path.Join(dir, "op_kernel")) {
				return owner >= 0 && names[owner] != name
			}
			// The folder may be the whole repository.
			return (dir == "." || view.Within(file, dir)) && project.IsSource(file) && !project.IsTest(file)
		})
		return &project.Operator{Project: project.New(view.New(kept, p.Files.ReadFile), p.Config), Name: name, Dir: dir}
	}
	return nil
}
