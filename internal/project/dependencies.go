package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/syntax"
	"github.com/ascend-opdev/opdev/internal/view"
)

// Dependencies returns the repository's files, other than its own, that the operator's sources
// include or import, directly or not. They are sorted.
func (o *Operator) Dependencies() []string {
	return cached(o, "dependencies", func() []string {
		queue := slices.Clone(o.Sources())
		seen := map[string]bool{}
		for _, name := range queue {
			seen[name] = true
		}
		for i := 0; i < len(queue); i++ {
			for _, used := range o.Project.Uses(queue[i]) {
				if !seen[used] {
					seen[used], queue = true, append(queue, used)
				}
			}
		}
		shared := queue[len(o.Sources()):]
		slices.Sort(shared)
		return shared
	})
}

// Uses returns the repository's files that a source includes or imports directly.
func (p *Project) Uses(name string) []string {
	return Cached(p, name+"/", "uses", func() []string {
		if IsPython(name) {
			return p.imports(name)
		}
		var used []string
		for _, header := range p.includesOf(name) {
			if found := p.ResolveInclude(name, header); found != "" {
				used = append(used, found)
			}
		}
		return used
	})
}

// includesOf returns the headers that a C++ file includes, as written.
func (p *Project) includesOf(name string) []string {
	return Cached(p, name+"/", "includes", func() []string {
		text, _ := p.Text(name)
		var headers []string
		for token := range syntax.CppTokens(text) {
			if token.Kind != syntax.Directive {
				continue
			}
			if rest, ok := strings.CutPrefix(strings.TrimSpace(token.Text[1:]), "include"); ok {
				if words := strings.FieldsFunc(strings.TrimSpace(rest), func(r rune) bool { return r == '"' || r == '<' || r == '>' }); len(words) > 0 {
					headers = append(headers, words[0])
				}
			}
		}
		return headers
	})
}

// ResolveInclude returns the file that an #include names, or "". The include path is the build's secret,
// so among the files of the kernel root that fit, the nearest is taken.
func (p *Project) ResolveInclude(from, header string) string {
	if beside := path.Join(path.Dir(from), header); p.Files.Has(beside) {
		return beside
	}
	header, root := path.Clean("/"+header), p.RootOf(from).Dir
	fitting := filter(p.Named(path.Base(header)), func(name string) bool {
		return strings.HasSuffix("/"+name, header) && view.Within(name, root) && !IsTest(name)
	})
	// A shared header is a better guess than a namesake in another operator's folder.
	likely := filter(fitting, func(name string) bool { return p.folderOf(name) == "" || p.folderOf(name) == p.folderOf(from) })
	return cmp.Or(nearest(from, likely), nearest(from, fitting))
}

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

func nearest(from string, candidates []string) string {
	for _, dir := range view.Ancestors(from) {
		if i := slices.IndexFunc(candidates, func(name string) bool { return view.Within(name, dir) }); i >= 0 {
			return candidates[i]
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
