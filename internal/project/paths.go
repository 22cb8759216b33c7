package project

import (
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// IsCpp reports whether the path is a C++ source or header.
func IsCpp(name string) bool {
	switch path.Ext(name) {
	case ".cpp", ".cc", ".cxx", ".cce", ".asc", ".h", ".hpp", ".hh", ".inl":
		return true
	}
	return false
}

// IsHeader reports whether the path is a C++ header.
func IsHeader(name string) bool {
	switch path.Ext(name) {
	case ".h", ".hpp", ".hh", ".inl":
		return true
	}
	return false
}

// IsPython reports whether the path is a Python module.
func IsPython(name string) bool { return strings.HasSuffix(name, ".py") }

// IsSource reports whether the path is C++ or Python.
func IsSource(name string) bool { return IsCpp(name) || IsPython(name) }

// IsBuildFile reports whether the path can set build flags.
func IsBuildFile(name string) bool {
	base := path.Base(name)
	return base == "CMakeLists.txt" || base == "setup.py" || strings.HasSuffix(base, ".cmake") ||
		strings.HasSuffix(base, ".sh") && strings.Contains(base, "build")
}

// IsTest reports whether the path belongs to tests or benchmarks.
func IsTest(name string) bool {
	return isCollected(name) || path.Base(name) == "conftest.py" ||
		hasFolder(name, "test", "tests", "testdata", "unittest", "benchmark", "benchmarks")
}

// isCollected reports whether pytest takes a file for one with tests.
func isCollected(name string) bool {
	return IsPython(name) && (strings.HasPrefix(path.Base(name), "test_") || strings.HasSuffix(name, "_test.py"))
}

var outputFolders = []string{"build", "build_out", "output", "dist", "_deps", "node_modules", "site-packages", ".venv", "venv", "opdev-out"}

// Ignored reports whether a file is build output, vendored, or excluded by the configuration.
func (p *Project) Ignored(name string) bool {
	return hasFolder(name, outputFolders...) ||
		p.Vendored(name) || p.Config.Excludes(name)
}

// Vendored reports whether a file is a copy of another project's.
func (p *Project) Vendored(name string) bool {
	return hasFolder(name, "third_party", "thirdparty", "3rdparty", "3rd", "vendor") || p.inCatlassClone(name)
}

func (p *Project) inCatlassClone(name string) bool {
	i := strings.Index("/"+name, "/catlass/")
	return i >= 0 && p.Files.HasDir(name[:i]+"catlass/include/catlass")
}

// hasFolder reports whether one of the folders on the way to a file has one of the names.
func hasFolder(file string, names ...string) bool {
	for {
		folder, rest, ok := strings.Cut(file, "/")
		if !ok {
			return false
		}
		for _, name := range names {
			if folder == name {
				return true
			}
		}
		file = rest
	}
}

// Stem returns a file's name without its folder and extension.
func Stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

func filter(paths []string, keep func(string) bool) []string {
	return xslices.Filter(paths, keep)
}

// Named returns the files with this base name that are not ignored.
func (p *Project) Named(base string) []string {
	// An index pays only when many names are asked for.
	const mostSearches = 64
	if p.searches.Add(1) <= mostSearches {
		suffix := "/" + base
		return filter(p.Files.Paths(), func(name string) bool { return (strings.HasSuffix(name, suffix) || name == base) && !p.Ignored(name) })
	}
	byName := Cached(p, "", "named", func() map[string][]string {
		byName := make(map[string][]string, len(p.Files.Paths()))
		for _, name := range p.Files.Paths() {
			byName[path.Base(name)] = append(byName[path.Base(name)], name)
		}
		return byName
	})
	return filter(byName[base], func(name string) bool { return !p.Ignored(name) })
}

// findFile returns the file in a folder that has this name in any letter case, or "".
func (p *Project) findFile(dir, base string) string {
	if exact := path.Join(dir, base); p.Files.Has(exact) {
		return exact
	}
	files, _ := p.Files.Children(dir)
	return xslices.Find(files, func(name string) bool { return strings.EqualFold(path.Base(name), base) })
}
