package project

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/documents/casesource"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Cases returns the first source of cases that the operator has, else the test-case document that it lacks.
func (o *Operator) Cases() casesource.Source {
	return cached(o, "case source", func() casesource.Source {
		sources := []casesource.Source{casesource.NewDocument(o)}
		found := slices.IndexFunc(sources, func(source casesource.Source) bool { return o.Project.Files.Has(source.Path()) })
		return sources[max(found, 0)]
	})
}

// HasRunnableCases is false where it is certain, without running them, that no case can be run.
func (o *Operator) HasRunnableCases() bool { return o.Cases().Runnable() }

// CaseImports returns the repository's files that the cases import or name, directly or not. They are sorted.
func (o *Operator) CaseImports() []string {
	return cached(o, "case imports", func() []string { return o.ImportedFor(casesource.AllRoles) })
}

// ImportedFor returns those of CaseImports that some roles need.
func (o *Operator) ImportedFor(roles casesource.Role) []string {
	file, statements := o.Cases().Python(roles)
	if len(statements) == 0 {
		return nil
	}
	im := importer{Project: o.Project, searchPath: append([]string{path.Dir(file), o.Root().Dir, "."}, o.builtPath()...), widened: o.Project.widensPath(file)}
	var wanted []symbol
	for _, statement := range statements {
		wanted = append(wanted, im.wantedBy(file, statement)...)
	}
	// What the operator's own module imports is among its Dependencies.
	return slices.Sorted(maps.Keys(im.reach(wanted, func(name string) bool { return name == o.Module })))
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
