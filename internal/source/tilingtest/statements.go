package tilingtest

import (
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// execute follows a statement, and returns what it returns, if it does.
func (r *reader) execute(node *syntax.Node, local scope) (returned any, returns bool) {
	switch r.steps++; {
	case r.steps > mostSteps:
	case node.Is("compound_statement", "else_clause"):
		for _, statement := range node.Operands() {
			if returned, returns = r.execute(statement, local); returns {
				return returned, true
			}
		}
	case node.Is("declaration"):
		r.declare(node, local)
	case node.Is("expression_statement"):
		r.value(node.First(), local)
	case node.Is("return_statement"):
		return r.value(node.First(), local), true
	case node.Is("if_statement"):
		if condition := asInteger(r.value(node.Field("condition").First(), local)); condition.IsTrue() {
			return r.execute(node.Field("consequence"), local)
		} else if condition.IsFalse() {
			return r.execute(node.Field("alternative"), local)
		}
		r.forgetChanged(node, local)
	default:
		r.forgetChanged(node, local)
	}
	return nil, false
}

// forgetChanged makes unknown what a statement that is not followed may change.
func (r *reader) forgetChanged(node *syntax.Node, local scope) {
	if node == nil {
		return
	}
	r.steps += node.End - node.Start
	for change := range node.All("assignment_expression", "update_expression", "field_expression") {
		if !change.Is("field_expression") || change.FieldName == "function" && mayChange(change.Field("field").Text()) {
			forget(change.First(), local)
		}
	}
}

func forget(place *syntax.Node, local scope) {
	for place != nil && !place.Is("identifier") {
		place = place.First()
	}
	if made, ok := local[place.Text()].(*builder); ok {
		made.isUnknown = true
	}
	local[place.Text()] = nil
}

func (r *reader) declare(node *syntax.Node, local scope) {
	kind := lastName(node.Field("type"))
	for _, declarator := range node.Children {
		if declarator.FieldName != "declarator" {
			continue
		}
		var value any = []any{}
		if given := declarator.Field("value"); given != nil {
			value = r.value(given, local)
			switch {
			case given.Is("argument_list") && kind == "vector": // a length, and what to fill it with
				value = nil
			case given.Is("argument_list", "initializer_list"):
				value = r.construct(kind, listOf(value))
			}
		}
		local[declaredName(declarator)] = value
	}
}

func declaredName(declarator *syntax.Node) string {
	for name := range declarator.All("identifier") {
		return name.Text()
	}
	return ""
}
