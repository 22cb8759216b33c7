package project

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Cases returns the operator's test-case document, else its case data, else the document that it lacks.
func (o *Operator) Cases() casesource.Source {
	if data := o.CaseData(); data != nil {
		return data
	}
	return cached(o, "case source", func() casesource.Source { return casesource.NewDocument(o) })
}

// CaseData returns the cases that the operator keeps for TTK and ATK, if they are its source of cases; else nil.
func (o *Operator) CaseData() *casesource.Data {
	return cached(o, "case data", func() *casesource.Data {
		files := o.Files()
		// A library may keep them apart from the operator, in a folder that bears its name.
		for _, name := range o.Project.Named("atk_" + o.Name + ".json") {
			if dir := path.Dir(name); path.Base(dir) == o.Name && !view.Within(name, o.Dir) && o.Project.OperatorOf(name) == nil {
				files = slices.Concat(files, o.Project.Files.Under(dir))
			}
		}
		data := casesource.NewData(files, o.Project.Files.ReadFile)
		if data == nil || o.Project.Files.Has(o.CaseDocumentPath()) || o.Kind() != KindOpDef {
			return nil
		}
		return data
	})
}

// TilingTests returns the inputs that an OpDef operator's unit tests give its tiling, or nil if there are none.
func (o *Operator) TilingTests() *casesource.Data {
	return cached(o, "tiling tests", func() *casesource.Data {
		tests := casesource.NewTilingTests(o.Files(), o.Project.Files.ReadFile)
		if tests == nil || o.Kind() != KindOpDef || !tests.Runnable() {
			return nil
		}
		return tests
	})
}

// HasRunnableDocument reports whether the operator has cases that were written for opdev.
func (o *Operator) HasRunnableDocument() bool { return o.CaseData() == nil && o.HasRunnableCases() }

// HasRunnableCases is false where it is certain, without running them, that no case can be run.
func (o *Operator) HasRunnableCases() bool { return o.Cases().Runnable() }

// CaseImports returns the repository's files that the cases import or name, directly or not,
// and their own files outside the operator's folder. They are sorted.
func (o *Operator) CaseImports() []string {
	return cached(o, "case imports", func() []string {
		outside := filter(o.Cases().Files(), func(name string) bool { return !view.Within(name, o.Dir) })
		return xslices.SortedSet(append(outside, o.ImportedFor(casesource.AllRoles)...))
	})
}

// ImportedFor returns those of CaseImports that some roles need.
func (o *Operator) ImportedFor(roles casesource.Role) []string {
	var imported []string
	for _, module := range o.Cases().Python(roles) {
		if len(module.Statements) == 0 {
			continue
		}
		searchPath := append([]string{path.Dir(module.Path), o.Root().Dir, "."}, o.builtPath()...)
		im := importer{Project: o.Project, searchPath: searchPath, widened: o.Project.widensPath(module.Path)}
		wanted := xslices.FlatMap(module.Statements, func(statement *syntax.Node) []symbol { return im.wantedBy(module.Path, statement) })
		// What the operator's own module imports is among its Dependencies.
		imported = slices.AppendSeq(imported, maps.Keys(im.reach(wanted, func(name string) bool { return name == o.Module })))
	}
	return xslices.SortedSet(imported)
}

// wantedBy returns what a statement imports or names.
func (im importer) wantedBy(from string, statement *syntax.Node) []symbol {
	var wanted []symbol
	for node := range statement.All("import_statement", "import_from_statement", "string") {
		if node.Is("string") {
			wanted = append(wanted, im.namedBy(from, node)...)
			continue
		}
		for _, b := range im.bindings(from, node) {
			wanted = append(wanted, b.symbol)
		}
	}
	return wanted
}

// builtPath returns the repository's folders that are on the search path once the operator is built.
func (o *Operator) builtPath() []string {
	var dirs []string
	if build, _ := o.ConfiguredBuild(); build.PythonPath != "" {
		dirs = append(dirs, path.Join(cmp.Or(build.Dir, o.Root().Dir), build.PythonPath))
	}
	if o.IsTriton() {
		dirs = append(dirs, o.Project.importRoot(o.ModulePath()))
	}
	return dirs
}
