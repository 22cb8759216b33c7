package testcases

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// anyName stands for the names that "from module import *" defines.
const anyName = "*"

// Definitions are the statements of a document's fences, by the names that they define.
type Definitions struct {
	statements map[string][]*syntax.Node
	// Reference is the name of the reference function.
	Reference string
}

// Definitions parses the fences.
func (d *Document) Definitions() Definitions {
	all := Definitions{statements: map[string][]*syntax.Node{}, Reference: "CPU_REF"}
	if d.Defined["CPU_REF"] == 0 && len(d.BaselineFunctions) == 1 {
		all.Reference = d.BaselineFunctions[0]
	}
	for _, fence := range d.Fences {
		file, err := syntax.ParsePython(fence.Code)
		if err != nil {
			continue // a usage snippet; the document would be unreadable if it defined anything
		}
		for _, statement := range file.Root.Operands() {
			for _, name := range NamesDefined(statement) {
				all.statements[name] = append(all.statements[name], statement)
			}
		}
	}
	return all
}

// NamesDefined leaves out assignments to lower-case names, which belong to usage snippets and are never run.
func NamesDefined(statement *syntax.Node) []string {
	var names []string
	switch statement.Kind {
	case "decorated_definition":
		return NamesDefined(statement.Field("definition"))
	case "function_definition", "class_definition":
		return []string{statement.Field("name").Text()}
	case "import_statement", "import_from_statement":
		for _, imported := range python.Imports(statement) {
			names = append(names, imported.Local())
		}
	case "expression_statement":
		for name := range statement.Operands()[0].Field("left").All("identifier") {
			if name.Text() != strings.ToUpper(name.Text()) {
				return nil
			}
			names = append(names, name.Text())
		}
	}
	return names
}

// Reach returns the statements that define the names, and those that they use.
func (d Definitions) Reach(names ...string) []*syntax.Node {
	reached := xslices.Reach(names, func(name string) (uses []string) {
		for _, statement := range d.statements[name] {
			if len(d.statements[anyName]) > 0 && d.lacksNames(statement) {
				uses = append(uses, anyName)
			}
			for used := range statement.All("identifier") {
				uses = append(uses, used.Text())
			}
		}
		return uses
	})
	slices.Sort(reached)
	return xslices.FlatMap(reached, func(name string) []*syntax.Node { return d.statements[name] })
}

// lacksNames reports whether a statement reads a name that neither it nor the document defines.
func (d Definitions) lacksNames(statement *syntax.Node) bool {
	bound := map[string]bool{"torch": true}
	var read []string
	for name := range statement.All("identifier") {
		switch {
		case name.FieldName == "attribute", name.Parent.Is("dotted_name", "keyword_argument") && name.FieldName != "value":
		case name.FieldName == "name", name.Parent.Is("parameters", "lambda_parameters", "pattern_list", "tuple_pattern"),
			name.FieldName == "left" && name.Parent.Is("assignment", "for_statement", "for_in_clause"):
			bound[name.Text()] = true
		default:
			read = append(read, name.Text())
		}
	}
	return slices.ContainsFunc(read, func(name string) bool { return !bound[name] && len(d.statements[name]) == 0 })
}

// Dictionaries returns each "key: value" and key=value in the definitions of the names.
func (d Definitions) Dictionaries(names ...string) []string {
	var pairs []string
	for _, statement := range d.Reach(names...) {
		for pair := range statement.All("pair", "keyword_argument") {
			key := pair.Operands()[0].Text()
			pairs = append(pairs, strings.Trim(key, `"'`)+"="+strings.Join(strings.Fields(pair.Field("value").Text()), ""))
		}
	}
	return pairs
}
