package project

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// CaseDefinitions returns what the test-case document defines. Without a document that can be read, that is nothing.
func (o *Operator) CaseDefinitions() testcases.Definitions {
	return cached(o, "case definitions", func() testcases.Definitions {
		if o.Cases() == nil {
			return testcases.Definitions{}
		}
		return o.Cases().Definitions()
	})
}

// CaseImports returns the repository's files that the cases import or name, directly or not. They are sorted.
// A usage snippet is never run, so its imports do not count.
func (o *Operator) CaseImports() []string {
	return cached(o, "case imports", func() []string { return o.ImportedFor(o.CaseDefinitions().Roles()...) })
}

// ImportedFor returns those of CaseImports that some of the document's names need.
func (o *Operator) ImportedFor(names ...string) []string {
	statements := o.CaseDefinitions().Reach(names...)
	if len(statements) == 0 {
		return nil
	}
	p, document := o.Project, o.CasesPath()
	im := importer{Project: p, searchPath: append([]string{path.Dir(document), o.Root().Dir, "."}, o.builtPath()...), widened: p.widensPath(document)}
	var wanted []symbol
	for _, statement := range statements {
		wanted = append(wanted, im.wantedBy(document, statement)...)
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
	if o.Module != "" {
		dirs = append(dirs, o.Project.importRoot(o.Module))
	}
	return dirs
}
