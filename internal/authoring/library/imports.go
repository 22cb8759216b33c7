package library

import (
	"cmp"
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/project"
)

// Modules returns what Python must import before torch.ops has a native operator, or nil if that is not known.
func Modules(op *project.Operator) []string {
	if build, _ := op.ConfiguredBuild(); build.Imports != nil || build.Library != "" {
		return build.Imports
	}
	if name := cmp.Or(loadingPackage(op.Root()), importedForEffect(op)); name != "" {
		return []string{name}
	}
	return nil
}

// loadingPackage returns the package of a kernel root that loads a library. Of several, it is the one that the source list names.
func loadingPackage(root *project.Root) string {
	p, found := root.Project, ""
	for _, file := range p.Named("__init__.py") {
		if path.Dir(file) == "." || p.RootOf(file) != root || !isOwn(p, file) || !p.Mentions(file, "load_library") {
			continue
		}
		name := packageName(p, path.Dir(file))
		if p.Mentions(path.Join(root.Dir, "csrc/CMakeLists.txt"), name) {
			return name
		}
		found = cmp.Or(found, name)
	}
	return found
}

func packageName(p *project.Project, dir string) string {
	if parent := path.Dir(dir); parent != "." && p.Files.Has(path.Join(parent, "__init__.py")) {
		return packageName(p, parent) + "." + path.Base(dir)
	}
	return path.Base(dir)
}

// importedForEffect returns a module that the operator's tests import and never name again.
func importedForEffect(op *project.Operator) string {
	for _, test := range op.Tests() {
		file := op.Project.Syntax(test)
		if file == nil {
			continue
		}
		uses := map[string]int{}
		for word := range file.Root.All("identifier") {
			uses[word.Text()]++
		}
		for statement := range file.Root.All("import_statement") {
			module := statement.Field("name")
			if name := module.Text(); module.Is("dotted_name") && uses[name] == 1 && !slices.Contains([]string{"torch", "torch_npu", "pytest", "unittest", "os", "sys", "math", "numpy"}, name) {
				return name
			}
		}
	}
	return ""
}
