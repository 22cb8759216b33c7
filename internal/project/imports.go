package project

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// symbol is a top-level name of a module.
type symbol struct{ file, name string }

// The names that stand for parts of a module.
const (
	// onImport is the code that runs when the module is imported.
	onImport = ""
	// everything is all that it defines.
	everything = "*"
)

// moduleImports is what a Python module takes from the repository.
type moduleImports struct {
	// files are the modules that any of its statements imports.
	files []string
	// needs holds, for each top-level name and for onImport and everything, the symbols that its code may use.
	needs map[string][]symbol
}

// importedBy returns the modules that run when the given ones are imported or called. An import in a function that
// they never reach does not count, since through those a package's utilities lead to the whole package.
func (p *Project) importedBy(modules []string) map[string]bool {
	var wanted []symbol
	for _, module := range modules {
		wanted = append(wanted, symbol{module, everything})
	}
	return importer{Project: p}.reach(wanted, followAll)
}

func followAll(string) bool { return false }

// reach returns the files of the symbols and of all that they need. It leaves out, and does not follow, those that are apart.
func (im importer) reach(queue []symbol, apart func(file string) bool) map[string]bool {
	files, seen := map[string]bool{}, map[symbol]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if seen[next] || apart(next.file) {
			continue
		}
		seen[next] = true
		// A shipped package's __init__.py leads to the whole library.
		if !files[next.file] && im.searchPath != nil && IsPython(next.file) && !im.IsShipped(next.file) {
			queue = append(queue, im.packagesOf(next.file)...)
		}
		files[next.file] = true
		queue = append(append(queue, symbol{next.file, onImport}), im.importsOf(next.file).needs[next.name]...)
	}
	return files
}

func (im importer) importsOf(module string) moduleImports {
	if !IsPython(module) {
		return moduleImports{}
	}
	kind := "imports"
	if im.searchPath != nil {
		kind = fmt.Sprint(kind, im.searchPath, im.widened)
	}
	return Cached(im.Project, module+"/", kind, func() moduleImports {
		m := moduleImports{needs: map[string][]symbol{}}
		file := im.Syntax(module)
		if file == nil {
			return m
		}
		m.needs[onImport] = nil
		mentions := map[string][]string{}
		for _, statement := range file.Root.Operands() {
			owner := definedBy(statement)
			m.needs[owner] = append(m.needs[owner], symbol{module, onImport}) // which also marks the name as defined
			statement.Walk(func(node *syntax.Node) bool {
				switch {
				case node.Is("import_statement", "import_from_statement"):
					m.add(owner, im.bindings(module, node), isOnlyForTypes(node))
					return false
				case node.Is("decorator"): // it runs on import
					mentions[onImport] = append(mentions[onImport], decoratorNames(node)...)
				case node.Is("string"):
					m.needs[owner] = append(m.needs[owner], im.namedBy(module, node)...)
				case node.Is("identifier"):
					mentions[owner] = append(mentions[owner], node.Text())
				}
				return true
			})
		}
		for _, name := range slices.Collect(maps.Keys(m.needs)) {
			m.needs[everything] = append(m.needs[everything], symbol{module, name})
			slices.Sort(mentions[name])
			for _, mentioned := range slices.Compact(mentions[name]) {
				if _, defined := m.needs[mentioned]; defined {
					m.needs[name] = append(m.needs[name], symbol{module, mentioned})
				}
			}
		}
		return m
	})
}

// add records an import statement that stands in the code of owner.
func (m *moduleImports) add(owner string, bindings []binding, onlyForTypes bool) {
	for _, b := range bindings {
		if !slices.Contains(m.files, b.file) {
			m.files = append(m.files, b.file)
		}
		switch {
		case onlyForTypes:
		case owner != onImport || b.local == everything:
			m.needs[owner] = append(m.needs[owner], b.symbol)
		default:
			m.needs[onImport] = append(m.needs[onImport], symbol{b.file, onImport})
			m.needs[b.local] = append(m.needs[b.local], b.symbol)
		}
	}
}

// definedBy returns the name of a top-level function or class, and onImport for any other statement.
func definedBy(statement *syntax.Node) string {
	if statement.Is("decorated_definition") {
		statement = statement.Field("definition")
	}
	if statement.Is("function_definition", "class_definition") {
		return statement.Field("name").Text()
	}
	return onImport
}

func decoratorNames(decorator *syntax.Node) (names []string) {
	for name := range decorator.All("identifier") {
		names = append(names, name.Text())
	}
	return names
}

func isOnlyForTypes(statement *syntax.Node) bool {
	block := statement.Parent
	return block.FieldName == "consequence" && slices.Contains([]string{"TYPE_CHECKING", "typing.TYPE_CHECKING"}, block.Parent.Field("condition").Text())
}

// binding is a symbol of the repository under the name that an import gives it.
type binding struct {
	local string
	symbol
}

func (im importer) bindings(module string, statement *syntax.Node) []binding {
	var bindings []binding
	for _, imported := range python.Imports(statement) {
		if file := im.resolve(module, imported.Full()); file != "" {
			bindings = append(bindings, binding{imported.Local(), symbol{file, everything}})
		} else if file := im.resolve(module, imported.From); imported.From != "" && file != "" {
			bindings = append(bindings, binding{imported.Local(), symbol{file, imported.Name}})
		}
	}
	return bindings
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
		dirs = filter(dirs, func(dir string) bool { return !p.isPackage(dir) })
	}
	return p.moduleIn(dirs, dotted)
}

// ImportPath returns a Triton operator's module from the folder that holds its outermost package.
func (o *Operator) ImportPath() string {
	return strings.TrimPrefix(o.ModulePath(), o.Project.importRoot(o.ModulePath())+"/")
}

// DottedName turns a path such as pkg/ops/add.py into the name that imports it.
func DottedName(importPath string) string {
	return strings.TrimSuffix(strings.ReplaceAll(strings.TrimSuffix(importPath, ".py"), "/", "."), ".__init__")
}
