package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

// Workflow names the way in which an operator is developed.
type Workflow string

// The three workflows.
const (
	AscendC Workflow = "ascendc"
	Catlass Workflow = "catlass"
	Triton  Workflow = "triton"
)

// Operator is one operator in one revision. Two operators can share a name, but never a Path.
type Operator struct {
	Project *Project
	Name    string
	// Dir holds its documents, and its sources too if it has a folder of its own. It need not exist yet.
	Dir string
	// Module is the Python module of a Triton operator, once it has one.
	Module string
	// Home is set for a schema that is implemented in another operator's folder.
	Home *Operator
	// Loose marks what had code in this revision, but was not yet laid out as an operator.
	Loose bool
}

// Path returns where the operator is: its module, else its folder.
func (o *Operator) Path() string { return cmp.Or(o.Module, o.Dir) }

// ModulePath returns where a Triton operator's module is, or where it belongs.
func (o *Operator) ModulePath() string { return cmp.Or(o.Module, path.Join(o.Dir, o.Name+".py")) }

// Settings returns the policy for this operator.
func (o *Operator) Settings() *config.Settings {
	return cached(o, "settings", func() *config.Settings { return o.Project.Config.For(o.Name, o.Path()) })
}

// Root returns the kernel root that builds the operator.
func (o *Operator) Root() *Root {
	if o.Home != nil {
		return o.Home.Root()
	}
	return o.Project.RootOf(cmp.Or(o.Module, path.Join(o.Dir, "design.md")))
}

// Files returns all that is the operator's own: sources, documents and build files.
func (o *Operator) Files() []string {
	return cached(o, "files", func() []string {
		files := filter(o.Project.Files.Under(o.Dir), func(name string) bool {
			if o.Project.Ignored(name) {
				return false
			}
			inner := o.Project.folderOf(name)
			return inner == "" || inner == o.Dir
		})
		if o.Module != "" && !view.Within(o.Module, o.Dir) {
			files = append(files, o.Module)
		}
		if o.Home != nil {
			files = append(files, o.Home.Sources()...)
		}
		return files
	})
}

// Sources returns the operator's C++ and Python files, without its tests.
func (o *Operator) Sources() []string {
	return cached(o, "sources", func() []string {
		return filter(o.Files(), func(name string) bool {
			return IsSource(name) && !IsTest(strings.TrimPrefix(name, o.Dir+"/"))
		})
	})
}

// KernelFiles returns the C++ files that are compiled for the chip.
func (o *Operator) KernelFiles() []string {
	return filter(o.Sources(), func(name string) bool { return IsCpp(name) && hasFolder(name, "op_kernel") })
}

// HostFiles returns the other C++ files.
func (o *Operator) HostFiles() []string {
	return filter(o.Sources(), func(name string) bool { return IsCpp(name) && !hasFolder(name, "op_kernel") })
}

// Tests returns the operator's test_<op>.py files, wherever they are.
func (o *Operator) Tests() []string {
	named := o.Project.Named("test_" + o.Name + ".py")
	if own := filter(named, func(name string) bool { return view.Within(name, o.Dir) }); len(own) > 0 {
		return own
	}
	if near := filter(named, func(name string) bool { return view.Within(name, o.Root().Dir) }); len(near) > 0 {
		return near
	}
	// Tests outside the kernel root may be those of another backend's operator of the same name.
	if o.IsTriton() || path.Base(o.Root().Dir) == "csrc" {
		return named
	}
	return nil
}

// TestsAreScripts reports whether the operator has test_<op>.py files, and none holds anything that pytest would collect.
func (o *Operator) TestsAreScripts() bool {
	return len(o.Tests()) > 0 && !slices.ContainsFunc(o.Tests(), func(name string) bool {
		file := o.Project.Syntax(name)
		if file == nil {
			return true
		}
		for definition := range file.Root.All("function_definition", "class_definition") {
			// A class may inherit its tests; one without a base has only those that it defines.
			name := definition.Field("name").Text()
			if strings.HasPrefix(name, "test") || strings.HasPrefix(name, "Test") && definition.Field("superclasses") != nil {
				return true
			}
		}
		return false
	})
}

// ConfiguredBuild returns the build that the configuration gives for the operator, if any.
func (o *Operator) ConfiguredBuild() (config.Build, bool) {
	return o.Project.ConfiguredBuild(o.Name, o.Path())
}

// ConfiguredBuild returns the first configured build that matches one of the names or paths.
func (p *Project) ConfiguredBuild(names ...string) (config.Build, bool) {
	for _, build := range p.Config.Builds {
		if config.Matches(build.Paths, names...) {
			return build, true
		}
	}
	return config.Build{}, false
}

// ConfiguredTests returns the test commands that the configuration gives for the operator.
func (o *Operator) ConfiguredTests() []config.Test {
	return slices.DeleteFunc(slices.Clone(o.Project.Config.Tests), func(test config.Test) bool {
		return !config.Matches(test.Operators, o.Name, o.Path())
	})
}

// Workflow returns the workflow that the operator's name, sources or design show.
func (o *Operator) Workflow() Workflow {
	return cached(o, "workflow", func() Workflow {
		switch {
		case o.IsTriton():
			return Triton
		case o.showsCatlass() || o.Design() != nil && o.Design().Path == design.Catlass:
			return Catlass
		}
		return AscendC
	})
}
