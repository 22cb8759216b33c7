package ascendc

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// DeclKind says what a name stands for.
type DeclKind int

// The kinds of declaration.
const (
	Variable DeclKind = iota
	Parameter
	TemplateParameter
	Function
	Alias
	Class
	Macro
)

// Decl is the declaration of one name.
type Decl struct {
	Kind DeclKind
	Name *syntax.Node
	// Type is the declared type, a function's result, an alias's target or a class's whole definition.
	Type *syntax.Node
	// Value is the initialiser, if there is one.
	Value *syntax.Node
	// Scope is the block, class body or file that holds the declaration.
	Scope *syntax.Node
	// Access is "public", "protected" or "private" for a member.
	Access                                   string
	Const, Static, Pointer, Reference, Array bool
}

// IsLocal reports whether it is a variable of a function's body.
func (d *Decl) IsLocal() bool {
	return d != nil && d.Kind == Variable && !d.Scope.Is("translation_unit", "field_declaration_list")
}

// precedes reports whether a declaration in a block is in force at a node. An alias does not hide its own
// target, as in "using BlockMmad = BlockMmad<...>".
func (d *Decl) precedes(node *syntax.Node) bool {
	return d.Name.Start <= node.Start && (d.Kind != Alias || d.Type == nil || d.Type.End <= node.Start)
}

// VariablesOf returns the members and local variables of the named classes, and the arrays of them.
func (u *Unit) VariablesOf(classes ...string) []*Decl {
	var variables []*Decl
	for _, node := range slices.Concat(u.Nodes("field_declaration"), u.Nodes("declaration")) {
		if !u.Resolve(node.Field("type")).Is(classes...) {
			continue
		}
		for _, declarator := range node.Children {
			if declarator.FieldName != "declarator" {
				continue
			}
			for declarator.Is("array_declarator") {
				declarator = declarator.Field("declarator")
			}
			if decl := agreed(u.candidates(declarator.Text(), declarator)); decl != nil && decl.Name == declarator {
				variables = append(variables, decl)
			}
		}
	}
	return variables
}

// declared returns the names that a scope declares itself.
func (u *Unit) declared(scope *syntax.Node) map[string][]*Decl {
	names, ok := u.scopes[scope]
	if ok {
		return names
	}
	names = map[string][]*Decl{}
	switch scope.Kind {
	case "function_definition", "lambda_expression":
		for _, parameter := range functionDeclarator(scope).Field("parameters").Operands() {
			declareNames(names, parameter, Decl{Kind: Parameter, Scope: scope})
		}
	case "template_declaration":
		for _, parameter := range scope.Field("parameters").Operands() {
			if name := parameter.First(); strings.Contains(parameter.Kind, "type_parameter") && name != nil {
				names[name.Text()] = []*Decl{{Kind: TemplateParameter, Name: name, Scope: scope}}
			} else {
				declareNames(names, parameter, Decl{Kind: TemplateParameter, Scope: scope})
			}
		}
	case "for_range_loop":
		declareNames(names, scope, Decl{Kind: Parameter, Scope: scope})
	default:
		shared := Decl{Scope: scope, Access: "public"}
		if scope.Parent.Is("class_specifier") {
			shared.Access = "private"
		}
		declareAll(names, scope, &shared)
	}
	u.scopes[scope] = names
	return names
}

// declareAll adds what a node's children declare. Namespaces and the branches of an #if count as part of the scope around them.
func declareAll(names map[string][]*Decl, node *syntax.Node, shared *Decl) {
	add := func(name *syntax.Node, decl Decl) {
		if name != nil {
			decl.Name, decl.Scope = name, shared.Scope
			names[name.Text()] = append(names[name.Text()], &decl)
		}
	}
	for _, child := range node.Children {
		switch child.Kind {
		case "access_specifier":
			shared.Access = child.Text()
		case "declaration", "field_declaration", "function_definition":
			declareNames(names, child, *shared)
			if child.Field("type").Field("body") != nil {
				declareAll(names, child, shared)
			}
		case "type_definition":
			declareNames(names, child, Decl{Kind: Alias, Scope: shared.Scope})
		case "alias_declaration":
			add(child.Field("name"), Decl{Kind: Alias, Type: child.Field("type")})
		case "class_specifier", "struct_specifier":
			if child.Field("body") != nil {
				add(LastName(child.Field("name")), Decl{Kind: Class, Type: child})
			}
		case "enumerator":
			add(child.Field("name"), Decl{Value: child.Field("value"), Const: true})
		case "namespace_definition", "declaration_list", "linkage_specification", "template_declaration", "enum_specifier", "enumerator_list",
			"preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif", "case_statement", "condition_clause", "init_statement":
			declareAll(names, child, shared)
		}
	}
}

// declareNames adds each name of a declaration such as "const int a = 1, *b".
func declareNames(names map[string][]*Decl, declaration *syntax.Node, shared Decl) {
	shared.Type = declaration.Field("type")
	var last *Decl
	for _, child := range declaration.Children {
		switch {
		case child.Kind == "type_qualifier" && strings.HasPrefix(child.Text(), "const"):
			shared.Const = true
		case child.Kind == "storage_class_specifier" && child.Text() == "static":
			shared.Static = true
		case child.FieldName == "default_value" && last != nil && last.Kind == Variable:
			last.Value = child
		case child.FieldName == "declarator":
			decl := shared
			for child != nil && !child.Is("identifier", "field_identifier", "type_identifier") {
				switch child.Kind {
				case "init_declarator":
					decl.Value = child.Field("value")
				case "pointer_declarator":
					decl.Pointer = true
				case "reference_declarator":
					decl.Reference = true
				case "array_declarator":
					decl.Array = true
				case "function_declarator":
					// In a block, "T x(a)" is a variable.
					if !decl.Scope.Is("compound_statement") {
						decl.Kind = Function
					}
				}
				child = innerDeclarator(child)
			}
			last = nil
			if child != nil {
				decl.Name, last = child, &decl
				names[child.Text()] = append(names[child.Text()], last)
			}
		}
	}
}
