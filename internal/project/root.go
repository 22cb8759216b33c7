package project

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/proc/parallel"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Root is a kernel root: the folder whose build.sh builds a set of operators.
type Root struct {
	Project *Project
	Dir     string
}

// RootOf returns the kernel root of a file: the nearest folder with a build.sh, else the one that holds csrc/, else the top.
func (p *Project) RootOf(name string) *Root {
	ancestors := view.Ancestors(name)
	dir := "."
	if i := slices.IndexFunc(ancestors, func(dir string) bool { return p.Files.Has(path.Join(dir, "build.sh")) }); i >= 0 {
		dir = ancestors[i]
	} else if i := slices.IndexFunc(ancestors, func(dir string) bool { return path.Base(dir) == "csrc" }); i >= 0 {
		dir = ancestors[i+1]
	}
	return Cached(p, dir+"/", "root", func() *Root { return &Root{Project: p, Dir: dir} })
}

// Operators returns the operators in C++ that this root builds.
func (r *Root) Operators() []*Operator {
	return Cached(r.Project, r.Dir+"/", "root operators", func() []*Operator {
		return slices.DeleteFunc(slices.Clone(r.Project.NativeOperators()), func(op *Operator) bool { return op.Root() != r })
	})
}

// FrameworkFiles returns the shared files that can name operators: ops.h, the registration sources and the source list.
func (r *Root) FrameworkFiles() []string {
	return Cached(r.Project, r.Dir+"/", "framework files", func() []string {
		return filter(r.Project.Files.Under(r.Dir), func(name string) bool {
			return r.Project.IsFrameworkFile(name) && r.Project.RootOf(name) == r
		})
	})
}

// Registry returns the registration source with the most entries, or "".
func (r *Root) Registry() string {
	return Cached(r.Project, r.Dir+"/", "registry", func() (registry string) {
		p := r.Project
		for _, name := range r.FrameworkFiles() {
			if IsCpp(name) && path.Base(name) != "ops.h" && p.Mentions(name, "TORCH_LIBRARY") &&
				(registry == "" || len(p.EntriesOf(name)) > len(p.EntriesOf(registry))) {
				registry = name
			}
		}
		return registry
	})
}

// Header returns the root's ops.h, or "".
func (r *Root) Header() string {
	return xslices.Find(r.FrameworkFiles(), func(name string) bool { return path.Base(name) == "ops.h" })
}

// IsFrameworkFile reports whether a path is one of its kernel root's framework files. It reads no file.
func (p *Project) IsFrameworkFile(name string) bool {
	if config.Matches(p.Config.Registration, name) {
		return true
	}
	dir, base := path.Split(name)
	inCsrc := dir == "csrc/" || strings.HasSuffix(dir, "/csrc/")
	switch {
	case base == "ops.h" || base == "CMakeLists.txt":
		if !inCsrc {
			return false
		}
	case IsHeader(base) || !IsCpp(base):
		return false
	case !inCsrc && !strings.Contains(base, "regist") && !strings.Contains(base, "binding") && !strings.Contains(base, "extension"):
		return false
	}
	return !hasFolder(name, "op_host", "op_kernel") && !IsTest(name) && !p.Ignored(name) && p.folderOf(name) == ""
}

// Entries returns all that the framework files say about operators, in source order.
func (r *Root) Entries() []Entry {
	return Cached(r.Project, r.Dir+"/", "entries", func() []Entry {
		return xslices.FlatMap(r.FrameworkFiles(), r.Project.EntriesOf)
	})
}

// EntriesNamed returns the entries with this schema, function or folder name.
func (r *Root) EntriesNamed(name string) []Entry {
	indices := Cached(r.Project, r.Dir+"/", "entry indices", func() []*entryIndex {
		return parallel.Map(r.FrameworkFiles(), r.Project.indexOf)
	})
	var entries []Entry
	for _, index := range indices {
		entries = index.appendNamed(entries, name)
	}
	return entries
}
