package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// importer finds modules as one Python process does. Without a search path it goes by the importing module's place alone.
// With one it also follows the modules and files that strings name.
type importer struct {
	*Project
	searchPath []string
	// widened means that the process adds unknown folders to its search path.
	widened bool
}

// resolve returns the file of a dotted module name, or "".
func (im importer) resolve(from, module string) string {
	if im.searchPath == nil || strings.HasPrefix(module, ".") {
		return im.ResolveImport(from, module)
	}
	if found := cmp.Or(im.moduleIn(im.searchPath, module), im.ResolveImport(from, module)); found != "" || module == "" {
		return found
	}
	top, _, _ := strings.Cut(module, ".")
	if found := im.moduleIn(im.shippedFrom(top), module); found != "" || !im.widened && !im.widensPath(from) {
		return found
	}
	tail := "/" + strings.ReplaceAll(module, ".", "/")
	return nearest(from, filter(im.modulesNamed(path.Base(tail)), func(name string) bool {
		dir, fits := strings.CutSuffix(strings.TrimSuffix(strings.TrimSuffix("/"+name, ".py"), "/__init__"), tail)
		return fits && !im.isPackage(strings.TrimPrefix(dir, "/"))
	}))
}

func (p *Project) widensPath(name string) bool {
	return Cached(p, name+"/", "widens path", func() bool { return p.Mentions(name, "sys.path") })
}

// moduleIn returns the first file that a dotted name has in one of the folders, or "".
func (p *Project) moduleIn(dirs []string, dotted string) string {
	for _, dir := range dirs {
		stem := path.Join(dir, strings.ReplaceAll(dotted, ".", "/"))
		// A package hides a module of its name.
		for _, candidate := range []string{path.Join(stem, "__init__.py"), stem + ".py"} {
			if p.Files.Has(candidate) {
				return candidate
			}
		}
	}
	return ""
}

// namedBy returns the module or the file that a string names, as in import_module("golden") or torch.load("inputs.pt").
func (im importer) namedBy(from string, literal *syntax.Node) []symbol {
	text, ok := python.String(literal)
	if im.searchPath == nil || !ok {
		return nil
	}
	var found string
	if namesModule(literal) {
		found = im.resolve(from, text)
	} else if path.Ext(text) != "" && !strings.Contains(text, "\n") && path.Base(text) != "__init__.py" && MayGrade(text) {
		found = im.fileNamed(from, text)
	}
	if found == "" {
		return nil
	}
	return []symbol{{found, everything}}
}

func namesModule(literal *syntax.Node) bool {
	if call := literal.Parent.Parent; call.Is("call") {
		function := call.Field("function")
		return slices.Contains([]string{"import_module", "__import__", "importorskip", "run_module"}, cmp.Or(function.Field("attribute"), function).Text())
	}
	return literal.Enclosing("assignment").Field("left").Text() == "pytest_plugins"
}

// fileNamed returns the file that a path, or the end of one, most likely means.
func (im importer) fileNamed(from, name string) string {
	for _, dir := range append([]string{path.Dir(from)}, im.searchPath...) {
		if candidate := path.Join(dir, name); im.Files.Has(candidate) {
			return candidate
		}
	}
	tail := path.Clean("/" + name)
	return nearest(from, filter(im.Named(path.Base(tail)), func(file string) bool { return strings.HasSuffix("/"+file, tail) }))
}

// MayGrade reports whether cases or tests could read a file of this name. Documents and C++ have other jobs.
func MayGrade(name string) bool { return !strings.HasSuffix(name, ".md") && !IsCpp(name) }

func (p *Project) isPackage(dir string) bool { return p.Files.Has(path.Join(dir, "__init__.py")) }

// packagesOf returns the __init__.py files that run before a module.
func (p *Project) packagesOf(module string) []symbol {
	var packages []symbol
	for _, dir := range view.Ancestors(module) {
		if dir != "." && p.isPackage(dir) {
			packages = append(packages, symbol{path.Join(dir, "__init__.py"), onImport})
		}
	}
	return packages
}

// importRoot returns the folder that holds a module's outermost package, or else the module.
func (p *Project) importRoot(module string) string {
	top := path.Dir(module)
	for dir := top; dir != "."; dir = path.Dir(dir) {
		if p.isPackage(dir) {
			top = path.Dir(dir)
		}
	}
	return top
}

// IsShipped reports whether a file is in one of the library's own Python packages, as opposed to being a helper of its tests.
func (p *Project) IsShipped(name string) bool {
	return !IsTest(name) && Cached(p, path.Dir(name)+"/", "shipped", func() bool {
		packages := filter(view.Ancestors(name), func(dir string) bool { return dir != "." && p.isPackage(dir) })
		return len(packages) > 0 && p.ships(packages[len(packages)-1])
	})
}

// ships reports whether an outermost package loads a library, is named by its packaging, or holds a Triton operator.
func (p *Project) ships(dir string) bool {
	return Cached(p, dir+"/", "ships", func() bool {
		return p.Mentions(dir+"/__init__.py", "load_library") || p.isPackaged(dir) ||
			slices.ContainsFunc(p.Files.Under(dir), func(name string) bool { return IsPython(name) && p.isTritonOperator(name) })
	})
}

func (p *Project) isPackaged(dir string) bool {
	for _, parent := range view.Ancestors(dir) {
		for _, base := range []string{"setup.py", "setup.cfg", "pyproject.toml"} {
			data, _ := p.Files.ReadFile(path.Join(parent, base)) // most are absent
			words := strings.FieldsFunc(string(data), func(r rune) bool { return !markdown.IsWordRune(r) })
			if slices.Contains(words, path.Base(dir)) {
				return true
			}
		}
	}
	return false
}

// shippedFrom returns the folders that hold a shipped package of this name. A build puts it on the search path.
func (p *Project) shippedFrom(name string) []string {
	byName := Cached(p, "", "packages by name", func() map[string][]string {
		byName := map[string][]string{}
		for _, file := range p.Named("__init__.py") {
			byName[moduleName(file)] = append(byName[moduleName(file)], file)
		}
		return byName
	})
	var dirs []string
	for _, file := range byName[name] {
		if dir := path.Dir(path.Dir(file)); p.importRoot(file) == dir && p.IsShipped(file) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
