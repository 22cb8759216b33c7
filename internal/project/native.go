package project

import (
	"cmp"
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// nativeDirs returns the folders that have op_host/ or op_kernel/.
func (p *Project) nativeDirs() []string {
	return Cached(p, "", "native folders", func() []string {
		var dirs []string
		for _, name := range p.Files.Paths() {
			i := max(strings.Index(name, "op_host/"), strings.Index(name, "op_kernel/"))
			if i < 0 || i > 0 && name[i-1] != '/' {
				continue
			}
			if dir := cmp.Or(strings.TrimSuffix(name[:i], "/"), "."); len(dirs) == 0 || dirs[len(dirs)-1] != dir {
				dirs = append(dirs, dir)
			}
		}
		return xslices.SortedSet(dirs)
	})
}

func (p *Project) nativeOperatorsIn(dirs []string) []*Operator {
	var operators []*Operator
	for _, dir := range dirs {
		if !p.Ignored(path.Join(dir, "op_host")) && !view.Within(dir, DocsDir) && p.isOperatorFolder(dir) {
			operators = append(operators, p.folderOperator(dir))
		}
	}
	return operators
}

// NativeOperators returns the operators that have op_host/ or op_kernel/. It reads no file.
func (p *Project) NativeOperators() []*Operator {
	return Cached(p, "", "native operators", func() []*Operator { return p.nativeOperatorsIn(p.nativeDirs()) })
}

// NativeOperatorsNamed returns those of NativeOperators whose folder has this name.
func (p *Project) NativeOperatorsNamed(name string) []*Operator {
	return p.nativeOperatorsIn(Cached(p, "", "native folders by name", func() map[string][]string {
		byName := make(map[string][]string, len(p.nativeDirs()))
		for _, dir := range p.nativeDirs() {
			byName[path.Base(dir)] = append(byName[path.Base(dir)], dir)
		}
		return byName
	})[name])
}

func (p *Project) nativeRoots() []*Root {
	return Cached(p, "", "native roots", func() []*Root {
		var roots []*Root
		for _, op := range p.NativeOperators() {
			roots = xslices.AppendNew(roots, op.Root())
		}
		return roots
	})
}
