package change

import (
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/launch"
)

// Unowned returns the changed sources that belong to no operator, and that hold device code or go into a kernel root's build.
func (c *Change) Unowned() []string {
	renamed := map[string]bool{}
	for name, former := range c.Delta.Renames {
		// What moves out of view has left its build as if it were deleted.
		renamed[former] = !project.IsTest(name) && !c.Head.Ignored(name)
	}
	return slices.DeleteFunc(slices.Clone(c.shared().files), func(name string) bool {
		if c.Head.Files.Has(name) {
			return !isLooseSource(c.Head, name) && (c.calledTypes(name) == nil || c.Head.OperatorOf(name) != nil)
		}
		// What is deleted can break the build that it was part of, if that is still there.
		return renamed[name] || c.Head.OperatorOf(name) != nil || !isLooseSource(c.Base, name) ||
			!project.IsPython(name) && c.Head.RootOf(name).Dir != c.Base.RootOf(name).Dir
	})
}

func isLooseSource(p *project.Project, name string) bool {
	leftAlone := p.Ignored(name) && (!p.Vendored(name) || p.Config.Excludes(name))
	if leftAlone || project.IsTest(name) || p.OperatorOf(name) != nil {
		return false
	}
	return project.IsCpp(name) && (isBuiltWithOperators(p, name) || p.Mentions(name, launch.NPUCommand)) || mayBeSource(name) && p.HoldsDeviceCode(name)
}

// mayBeSource admits the files that C++ includes under other names than a header's.
func mayBeSource(name string) bool {
	return project.IsSource(name) || slices.Contains([]string{".c", ".inc", ".def", ".tpp", ".ipp", ".hxx", ".in"}, path.Ext(name))
}

func isBuiltWithOperators(p *project.Project, name string) bool {
	root := p.RootOf(name)
	if _, configured := p.ConfiguredBuild(name); configured || len(root.Operators()) > 0 {
		return true
	}
	// A root's operators may all lie in roots of their own below it.
	return root.Dir != "." && slices.ContainsFunc(p.NativeOperators(), func(op *project.Operator) bool { return view.Within(op.Dir, root.Dir) })
}

// Overlooked returns the changed files with device code that opdev leaves alone: excluded ones, and those in a build's output folders.
func (c *Change) Overlooked() []string {
	p := c.Head
	return slices.DeleteFunc(slices.Clone(c.shared().files), func(name string) bool {
		return !p.Ignored(name) || project.IsTest(name) || !mayBeSource(name) || !p.Files.Has(name) || isLooseSource(p, name) || !p.HoldsDeviceCode(name)
	})
}
