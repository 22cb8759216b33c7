package ascendc

import (
	"maps"
	"slices"

	"github.com/ascend-opdev/opdev/internal/source/integer"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Bounds on the instances of one template, and on how many templates are followed outwards.
const (
	maxInstances = 32
	maxNesting   = 3
)

// binding has the argument of each template parameter, by the parameter's name where it is declared.
type binding map[*syntax.Node]*syntax.Node

// Instances returns a pass for each instance of the template that holds a node, in which the template's
// parameters stand for their arguments. Where the instances are not certain it returns the pass itself.
func (p Pass) Instances(node *syntax.Node) []Pass {
	var passes []Pass
	for _, bound := range p.bindings(node, maxNesting) {
		view := *p.Unit
		view.bound, view.types, view.values = bound, map[*syntax.Node]Type{}, map[*syntax.Node]integer.Value{}
		passes = append(passes, Pass{p.Pass, &view, p.said})
	}
	if passes == nil {
		return []Pass{p}
	}
	return passes
}

func (u *Unit) bindings(node *syntax.Node, nesting int) []binding {
	template := node.Enclosing("template_declaration")
	name := templateName(template)
	// Under if constexpr, or beside a specialisation, the code may not be compiled for every instance.
	if name == nil || nesting == 0 || isUnderConstexprIf(node) || len(u.globals[name.Text()]) != 1 || len(u.names[name.Text()]) > maxInstances {
		return nil
	}
	var all []binding
	for _, use := range u.names[name.Text()] {
		arguments := u.argumentsAt(use)
		if arguments == nil || isUnderConstexprIf(use) || use.Enclosing("template_declaration") == template {
			continue
		}
		outer := u.bindings(use, nesting-1)
		if outer == nil {
			outer = []binding{{}}
		}
		for _, bound := range outer[:min(len(outer), maxInstances-len(all))] {
			bound = maps.Clone(bound)
			for _, decls := range u.declared(template) {
				at := slices.IndexFunc(template.Field("parameters").Operands(), func(p *syntax.Node) bool {
					return p.Start <= decls[0].Name.Start && decls[0].Name.End <= p.End
				})
				bound[decls[0].Name] = xslices.At(arguments, at)
			}
			all = append(all, bound)
		}
	}
	return all
}

func isUnderConstexprIf(node *syntax.Node) bool {
	for branch := node.Enclosing("if_statement"); branch != nil; branch = branch.Enclosing("if_statement") {
		if slices.ContainsFunc(branch.Children, func(child *syntax.Node) bool { return child.Is("constexpr") }) {
			return true
		}
	}
	return false
}

// templateName returns the name of the function or class that a template declares, or nil.
func templateName(template *syntax.Node) *syntax.Node {
	for _, child := range template.Operands() {
		switch {
		case child.Is("function_definition"):
			return LastName(functionDeclarator(child).Field("declarator"))
		case child.Is("class_specifier", "struct_specifier") && child.Field("name").Is("type_identifier"):
			return child.Field("name")
		}
	}
	return nil
}

// argumentsAt returns the template arguments that follow a name.
func (u *Unit) argumentsAt(name *syntax.Node) []*syntax.Node {
	if name.Parent.Is("template_type", "template_function") {
		return name.Parent.Field("arguments").Operands()
	}
	if call := CallOf(name.Parent.Parent); call != nil && call.Name == name.Text() { // f<T>(x), read as comparisons
		return call.TemplateArgs
	}
	return nil
}
