package project

import (
	"path"
	"slices"
	"strings"
)

// DocsDir holds the documents of operators that have no folder of their own.
const DocsDir = "docs/ops"

// documentedIn returns the module or the schema that a folder under DocsDir is about.
func (p *Project) documentedIn(dir string) *Operator {
	name := path.Base(dir)
	var modules []string
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "_") { // the name may start with the package's
		modules = append(modules, p.modulesNamed(rest)...)
	}
	for _, module := range modules {
		if p.folderOf(module) == "" && p.isTritonOperator(module) && p.moduleDocs(module) == dir {
			return p.moduleOperator(module)
		}
	}
	for _, root := range p.nativeRoots() {
		for _, entry := range root.EntriesNamed(name) {
			if entry.Kind != Def || entry.Name != name {
				continue
			}
			if folder := root.OwnerOf(entry); folder != nil && folder.Name != name {
				return folder.Guest(name)
			}
		}
	}
	// Its launch may be yet to come, or in another module.
	for _, module := range modules {
		if p.folderOf(module) == "" && !IsTest(module) && p.IsTritonAscend(module) && p.hasKernel(module) && p.moduleDocs(module) == dir {
			return p.moduleOperator(module)
		}
	}
	return nil
}

// documentedModule returns the operator of a module that launches no kernel, if its documents make it one.
func (p *Project) documentedModule(module string) *Operator {
	if !p.Files.HasDir(DocsDir) {
		return nil
	}
	if dir := p.docsPlaces(module)[0]; p.Files.HasDir(dir) && !p.Ignored(dir+"/design.md") && p.folderOperator(dir).Module == module {
		return p.folderOperator(dir)
	}
	return nil
}

// Guest returns the operator for a further schema that this operator's folder implements.
func (o *Operator) Guest(schema string) *Operator {
	dir := path.Join(DocsDir, schema)
	return Cached(o.Project, dir+"/", "guest", func() *Operator {
		return &Operator{Project: o.Project, Name: schema, Dir: dir, Home: o}
	})
}

// LooseOperator returns what an operator of a later revision was in this one, where its code belonged to none.
func (p *Project) LooseOperator(later *Operator) *Operator {
	return Cached(p, later.Path()+"/", "loose", func() *Operator {
		return &Operator{Project: p, Name: later.Name, Dir: later.Dir, Module: later.Module, Loose: true}
	})
}

// Guests returns the further schemas of this folder that have documents of their own.
func (o *Operator) Guests() []*Operator {
	if o.Home != nil || o.IsTriton() || !o.Project.Files.HasDir(DocsDir) {
		return nil
	}
	var guests []*Operator
	for _, def := range o.Schemas() {
		if def.Name != o.Name && o.Project.Files.HasDir(path.Join(DocsDir, def.Name)) && !slices.Contains(guests, o.Guest(def.Name)) {
			guests = append(guests, o.Guest(def.Name))
		}
	}
	return guests
}

func (p *Project) moduleOperator(module string) *Operator {
	return Cached(p, module+"/", "operator", func() *Operator {
		return &Operator{Project: p, Name: moduleName(module), Dir: p.moduleDocs(module), Module: module}
	})
}

func moduleName(module string) string {
	if Stem(module) == "__init__" {
		return path.Base(path.Dir(module))
	}
	return Stem(module)
}

// moduleDocs returns docs/ops/<module>. Namesakes must not share their documents, so each puts as many of its
// packages before that name as tell it from the others: docs/ops/<package>_<module>.
func (p *Project) moduleDocs(module string) string {
	places := p.docsPlaces(module)
	namesakes := filter(p.modulesNamed(moduleName(module)), func(other string) bool {
		return other != module && p.folderOf(other) == "" && p.isTritonOperator(other)
	})
	for _, dir := range places {
		// A folder that was there before a namesake came stays with the module that its documents name.
		if !slices.ContainsFunc(namesakes, func(other string) bool {
			return slices.Contains(p.docsPlaces(other), dir) && (!p.documentsName(dir, module) || p.documentsName(dir, other))
		}) {
			return dir
		}
	}
	return places[len(places)-1]
}

// docsPlaces returns the folders that could hold a module's documents, from the longest one that exists.
func (p *Project) docsPlaces(module string) []string {
	var places []string
	parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(module, ".py"), "/__init__"), "/")
	for i := range slices.Backward(parts) {
		name := strings.Join(parts[i:], "_")
		if dir := path.Join(DocsDir, name); p.Files.HasDir(dir) {
			places = []string{dir}
		} else {
			places = append(places, dir)
		}
	}
	return places
}

// Namesakes returns the operators whose modules have the same name as a Python file.
func (p *Project) Namesakes(module string) []*Operator {
	return p.OperatorsOf(p.modulesNamed(moduleName(module)))
}

func (p *Project) modulesNamed(name string) []string {
	return append(p.Named(name+".py"), filter(p.Named("__init__.py"), func(module string) bool { return moduleName(module) == name })...)
}

// documentsName reports whether a document in a folder names a module with its package, as a path or as an import.
func (p *Project) documentsName(dir, module string) bool {
	parts := strings.Split(DottedName(module), ".")
	parts = parts[max(0, len(parts)-2):]
	return slices.ContainsFunc(p.Files.Under(dir), func(name string) bool {
		return p.Mentions(name, strings.Join(parts, ".")) || p.Mentions(name, strings.Join(parts, "/"))
	})
}
