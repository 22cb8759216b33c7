package facts

import (
	"cmp"
	"slices"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// derivation returns, in source order, the assignments on which the results depend.
// It follows names: within a function for its own variables, and across the host for the others.
func derivation(files []source, results []*syntax.Node) []source {
	type variable struct {
		function *syntax.Node
		name     string
	}
	local := map[variable]bool{}
	variableOf := func(word *syntax.Node) variable {
		if v := (variable{word.Enclosing("function_definition"), word.Text()}); local[v] {
			return v
		}
		return variable{name: word.Text()}
	}
	var all []source
	writes := map[variable][]*syntax.Node{}
	for _, s := range files {
		for node := range s.root.All("parameter_declaration", "declaration", "assignment", "parameters") {
			for _, child := range node.Children {
				if node.Is("parameters") || child.FieldName == "declarator" || child.FieldName == "left" {
					for word := range cmp.Or(child.Field("declarator"), child.Field("name"), child).All("identifier") {
						local[variable{node.Enclosing("function_definition"), word.Text()}] = true
					}
				}
			}
		}
		for node := range s.root.All("init_declarator", "assignment_expression", "assignment", "augmented_assignment") {
			if node.Broken || node.Parent.Is("for_statement") || node.Parent.FieldName == "initializer" {
				continue
			}
			all = append(all, source{s.path, node})
			target := cmp.Or(node.Field("left"), node.Field("declarator"))
			for word := range cmp.Or(target.Field("field"), target.Field("argument"), target).All("identifier", "field_identifier") {
				writes[variableOf(word)] = append(writes[variableOf(word)], node)
			}
		}
	}
	needed := map[*syntax.Node]bool{}
	for queue := slices.Clone(results); len(queue) > 0; queue = queue[1:] {
		for word := range queue[0].All("identifier", "field_identifier") {
			for _, write := range writes[variableOf(word)] {
				needed[write] = true
				queue = append(queue, write)
				// A value also depends on what decides whether it is assigned.
				for branch := write.Enclosing("if_statement", "while_statement"); branch != nil; branch = branch.Enclosing("if_statement", "while_statement") {
					queue = append(queue, branch.Field("condition"))
				}
			}
			delete(writes, variableOf(word))
		}
	}
	return slices.DeleteFunc(all, func(s source) bool { return !needed[s.root] })
}
