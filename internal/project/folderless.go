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
	modules := slices.Clone(p.Named("__init__.py"))
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "_") { // the name may start with the package's
		modules = append(modules, p.Named(rest+".py")...)
	}
	for _, module := range modules {
		if strings.HasSuffix(name, moduleName(module)) && p.moduleDocs(module) == dir && p.folderOf(module) == "" && p.isTritonOperator(module) {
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
	if o.Home != nil || o.Module != "" || !o.Project.Files.HasDir(DocsDir) {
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

// moduleDocs returns docs/ops/<module>, or docs/ops/<package>_<module> where that exists, which tells namesakes apart.
func (p *Project) moduleDocs(module string) string {
	if qualified := path.Join(DocsDir, path.Base(path.Dir(module))+"_"+moduleName(module)); p.Files.HasDir(qualified) {
		return qualified
	}
	return path.Join(DocsDir, moduleName(module))
}
