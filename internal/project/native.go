package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const aicpuFolder = "op_kernel_aicpu"

// nativeFolders are those of which an operator in C++ has one, unless it is a single source.
var nativeFolders = []string{"op_host", "op_kernel", aicpuFolder}

// singleSource returns <op>/<op>.cpp or .asc if it holds both a kernel and its registration; else "".
// It may lie one level down, in a folder for its chip.
func (p *Project) singleSource(dir string) string {
	files, folders := p.Files.Children(dir)
	for _, folder := range folders {
		if isChipFolder(folder) {
			files = slices.Concat(files, p.Files.Under(folder))
		}
	}
	return xslices.Find(files, func(name string) bool {
		return namesakeFolder(name) == dir && p.Mentions(name, cpp.EntryMark) && (p.Mentions(name, "TORCH_LIBRARY") || p.Mentions(name, PybindModule))
	})
}

func isChipFolder(dir string) bool { return strings.HasPrefix(path.Base(dir), "dav-") }

// namesakeFolder returns the folder after which a C++ source is named, or "".
func namesakeFolder(name string) string {
	if !strings.HasSuffix(name, ".cpp") && !strings.HasSuffix(name, ".asc") {
		return ""
	}
	dir := name[:max(0, strings.LastIndexByte(name, '/'))]
	if isChipFolder(dir) {
		dir = path.Dir(dir)
	}
	if path.Base(dir) != Stem(name) {
		return ""
	}
	return dir
}

// IsSingleSource reports whether one file holds the operator's kernel, launch and registration.
func (o *Operator) IsSingleSource() bool { return o.Project.singleSource(o.Dir) != "" }

// AICPUFiles returns the C++ files of a kernel that runs on the chip's own CPU cores.
func (o *Operator) AICPUFiles() []string {
	return filter(o.HostFiles(), func(name string) bool { return hasFolder(name, aicpuFolder) })
}

// nativeDirs returns the folders that have one of nativeFolders, or a single source.
func (p *Project) nativeDirs() []string {
	return Cached(p, "", "native folders", func() []string {
		var dirs []string
		for _, name := range p.Files.Paths() {
			dir := aboveNativeFolder(name)
			if dir == "" {
				if home := namesakeFolder(name); home != "" && p.singleSource(home) != "" {
					dir = home
				}
			}
			if dir != "" && (len(dirs) == 0 || dirs[len(dirs)-1] != dir) {
				dirs = append(dirs, dir)
			}
		}
		return xslices.SortedSet(dirs)
	})
}

// aboveNativeFolder returns the folder that holds the innermost of nativeFolders on a path, or "".
func aboveNativeFolder(name string) string {
	for end := strings.LastIndexByte(name, '/'); end > 0; {
		start := strings.LastIndexByte(name[:end], '/')
		if slices.Contains(nativeFolders, name[start+1:end]) {
			return cmp.Or(name[:max(start, 0)], ".")
		}
		end = start
	}
	return ""
}

// FoldersOfOthers returns the folders with a kernel that are sure to be no part of an operator with this name. It reads no file.
func FoldersOfOthers(files *view.Tree, name string) []string {
	var dirs []string
	for _, file := range files.Paths() {
		if dir := aboveNativeFolder(file); dir != "" && !IsTest(dir+"/") && (len(dirs) == 0 || dirs[len(dirs)-1] != dir) {
			dirs = append(dirs, dir)
		}
	}
	// A schema with documents of its own may be implemented in any of them.
	if files.HasDir(path.Join(DocsDir, name)) || !slices.ContainsFunc(dirs, func(dir string) bool { return path.Base(dir) == name }) {
		return nil
	}
	holding := map[string]bool{}
	for _, dir := range filter(dirs, func(dir string) bool { return path.Base(dir) == name }) {
		maps.Copy(holding, xslices.Set(view.Ancestors(dir)))
	}
	return filter(dirs, func(dir string) bool { return !holding[dir] && !hasFolder(dir+"/", name) })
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

// NativeOperators returns the operators that are written in C++. It reads only the files that may be a single source.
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
