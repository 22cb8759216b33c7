package project

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/view"
)

func (p *Project) imports(name string) []string {
	file := p.Syntax(name)
	if file == nil {
		return nil
	}
	var used []string
	for statement := range file.Root.All("import_statement", "import_from_statement") {
		from := statement.Field("module_name").Text()
		for _, imported := range statement.Children {
			if imported.FieldName != "name" && !imported.Is("wildcard_import") {
				continue
			}
			module, _, _ := strings.Cut(imported.Text(), " ")
			if from != "" {
				module = strings.TrimSuffix(from, ".") + "." + module
			}
			found := p.ResolveImport(name, module)
			if found == "" && from != "" {
				found = p.ResolveImport(name, from)
			}
			if found != "" && !slices.Contains(used, found) {
				used = append(used, found)
			}
		}
	}
	return used
}

// ResolveImport returns the file of a dotted module name, relative or absolute, or "".
func (p *Project) ResolveImport(from, module string) string {
	dotted := strings.TrimLeft(module, ".")
	dirs := view.Ancestors(from)
	if level := len(module) - len(dotted); level > len(dirs) {
		return ""
	} else if level > 0 {
		dirs = dirs[level-1 : level]
	} else {
		// A package's own folder is not on the path.
		dirs = filter(dirs, func(dir string) bool { return !p.Files.Has(path.Join(dir, "__init__.py")) })
	}
	for _, dir := range dirs {
		stem := path.Join(dir, strings.ReplaceAll(dotted, ".", "/"))
		for _, candidate := range []string{stem + ".py", path.Join(stem, "__init__.py")} {
			if p.Files.Has(candidate) {
				return candidate
			}
		}
	}
	return ""
}

// ImportPath returns a Triton operator's module from the folder that holds its outermost package.
func (o *Operator) ImportPath() string {
	top := path.Dir(o.Module)
	for dir := top; dir != "."; dir = path.Dir(dir) {
		if o.Project.Files.Has(path.Join(dir, "__init__.py")) {
			top = path.Dir(dir)
		}
	}
	return strings.TrimPrefix(o.Module, top+"/")
}

// DottedName turns a path such as pkg/ops/add.py into the name that imports it.
func DottedName(importPath string) string {
	return strings.TrimSuffix(strings.ReplaceAll(strings.TrimSuffix(importPath, ".py"), "/", "."), ".__init__")
}
