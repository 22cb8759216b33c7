// Package facts reads what an operator's sources state, each thing with its file and line. It says nothing of what they mean.
package facts

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Fact is a piece of code and where it stands.
type Fact struct {
	project.Place
	Code string
	// When are the conditions and the loops that hold it, the outermost first.
	When []string
}

func placesOf(all []Fact) map[project.Place]bool {
	places := map[project.Place]bool{}
	for _, fact := range all {
		places[fact.Place] = true
	}
	return places
}

// source is a file, or one function of it.
type source struct {
	path string
	root *syntax.Node
}

func (s source) at(node *syntax.Node) project.Place {
	return project.Place{Path: s.path, Line: node.Line}
}

func (s source) fact(node *syntax.Node) Fact {
	text := strings.TrimSuffix(node.Code(), ";")
	if node.Is("init_declarator") { // these marks belong to the type
		text = strings.TrimLeft(text, "*& ")
	}
	return Fact{s.at(node), text, conditions(node)}
}

func parse(p *project.Project, paths ...string) []source {
	var sources []source
	for _, name := range paths {
		if file := p.Syntax(name); file != nil {
			sources = append(sources, source{name, file.Root})
		}
	}
	return sources
}

func functionName(function *syntax.Node) string {
	if name := function.Field("name"); name != nil {
		return name.Text()
	}
	return ascendc.FunctionName(function.Field("body"))
}

// reach returns the functions of a name, then those that they mention, directly or not.
func reach(sources []source, name string) []source {
	defined := map[string][]source{}
	for _, s := range sources {
		for function := range s.root.All("function_definition") {
			if function.Enclosing("function_definition") == nil {
				defined[functionName(function)] = append(defined[functionName(function)], source{s.path, function})
			}
		}
	}
	found := defined[name]
	delete(defined, name)
	for i := 0; i < len(found); i++ {
		for word := range found[i].root.Field("body").All("identifier", "field_identifier") {
			found = append(found, defined[word.Text()]...)
			delete(defined, word.Text())
		}
	}
	return found
}

// hostCode returns what runs on the host in a call: all of the host where that cannot be traced from the registration.
func hostCode(op *project.Operator) []source {
	if op.IsTriton() {
		module := parse(op.Project, op.ModulePath())
		if traced := reach(module, op.Name); traced != nil {
			return slices.DeleteFunc(traced, func(s source) bool { return python.IsJitted(s.root) })
		}
		return module
	}
	own := parse(op.Project, op.HostFiles()...)
	for _, entry := range op.Entries() {
		if entry.Function == "" || entry.Dispatch == "Meta" || len(op.Schemas()) == 0 || entry.Name != op.Schemas()[0].Name {
			continue
		}
		if traced := reach(own, entry.Function); traced != nil && op.Kind() != project.KindOpDef {
			return traced
		}
		// An OpDef's binding for PyTorch often stands beside the registration.
		if !slices.Contains(op.HostFiles(), entry.Path) {
			return append(reach(parse(op.Project, entry.Path), entry.Function), own...)
		}
	}
	return own
}
