package ascendc

import (
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// maxFollowed is how many definitions are followed, one through the other, before the answer is "unknown".
const maxFollowed = 200

// DeclOf returns the declaration that a name, a member or a qualified name refers to, or nil if that is not certain.
func (u *Unit) DeclOf(node *syntax.Node) *Decl {
	if u.depth >= maxFollowed {
		return nil
	}
	u.depth++
	defer func() { u.depth-- }()
	node = node.Bare()
	switch {
	case node.Is("identifier", "type_identifier", "namespace_identifier"):
		return agreed(u.candidates(node.Text(), node))
	case node.Is("template_type", "template_function"):
		return u.DeclOf(node.Field("name"))
	case node.Is("type_descriptor"):
		return u.DeclOf(node.Field("type"))
	case node.Is("dependent_type"):
		return u.DeclOf(node.First())
	case node.Is("field_expression"):
		owner := u.TypeOf(node.Field("argument")).class
		if node.Field("argument").Is("this") {
			owner = u.classAround(node)
		}
		return agreed(u.members(owner, LastName(node).Text(), 0))
	case node.Is("qualified_identifier"):
		return u.qualified(node)
	}
	return nil
}

// qualified looks up A::B::c. A part that the unit does not declare is taken for a namespace.
func (u *Unit) qualified(node *syntax.Node) *Decl {
	var owner *syntax.Node
	for ; node.Is("qualified_identifier"); node = node.Field("name") {
		scope := node.Field("scope")
		if scope == nil {
			continue
		}
		if owner != nil {
			return nil
		}
		if known := len(u.candidates(LastName(scope).Text(), node)) > 0; known || !scope.Is("namespace_identifier") {
			if owner = u.Resolve(scope).class; owner == nil {
				return nil
			}
		}
	}
	name := LastName(node).Text()
	if owner != nil {
		return agreed(u.members(owner, name, 0))
	}
	if node == nil || node.Parent.Field("scope").Text() == "AscendC" && dtype.OfCpp(name).Bits > 0 {
		return nil
	}
	return agreed(u.visible(name, node))
}

// candidates returns the declarations of a name in the innermost scope that has any.
func (u *Unit) candidates(name string, from *syntax.Node) []*Decl {
	for scope := from.Parent; scope != nil; scope = scope.Parent {
		var found []*Decl
		switch scope.Kind {
		case "compound_statement", "for_statement", "if_statement", "for_range_loop", "lambda_expression", "template_declaration":
			found = u.declared(scope)[name]
			for len(found) > 0 && !found[len(found)-1].precedes(from) {
				found = found[:len(found)-1]
			}
		case "function_definition":
			if found = u.declared(scope)[name]; len(found) == 0 && from.Start >= scope.Field("declarator").End {
				found = u.members(u.classOutOfLine(scope), name, 0)
			}
		case "field_declaration_list":
			found = u.members(scope.Parent, name, 0)
		}
		if len(found) > 0 {
			return found
		}
	}
	return u.visible(name, from)
}

// visible returns the outermost declarations of a name: those of the same file, else those of the nearest headers.
func (u *Unit) visible(name string, from *syntax.Node) []*Decl {
	all := u.globals[name]
	if len(all) == 0 || len(all) > maxFollowed {
		return all // agreed takes so many for unknown
	}
	here := u.FileOf(from)
	var own, beside, others []*Decl
	for _, decl := range all {
		switch file := u.FileOf(decl.Name); {
		case file == here:
			own = append(own, decl)
		case here == nil:
			others = append(others, decl)
		case !project.IsHeader(file.Path):
		case path.Dir(file.Path) == path.Dir(here.Path):
			beside = append(beside, decl)
		default:
			others = append(others, decl)
		}
	}
	for _, found := range [][]*Decl{own, beside} {
		if len(found) > 0 {
			return found
		}
	}
	return others
}

// agreed returns the one declaration, or the first of several that say the same.
func agreed(decls []*Decl) *Decl {
	if len(decls) == 0 || len(decls) > maxFollowed || slices.ContainsFunc(decls[1:], func(d *Decl) bool {
		return d.Kind != decls[0].Kind || d.Kind == Class || d.Type.Spelling() != decls[0].Type.Spelling() || d.Value.Spelling() != decls[0].Value.Spelling()
	}) {
		return nil
	}
	return decls[0]
}

// members returns the declarations of a name in a class or its bases.
func (u *Unit) members(class *syntax.Node, name string, generation int) []*Decl {
	const oldest = 4
	if class == nil || generation > oldest {
		return nil
	}
	if found := u.declared(class.Field("body"))[name]; len(found) > 0 {
		return found
	}
	for _, child := range class.Children {
		if !child.Is("base_class_clause") {
			continue
		}
		for _, base := range child.Operands() {
			if found := u.members(u.classNamed(base), name, generation+1); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func (u *Unit) classNamed(name *syntax.Node) *syntax.Node {
	if last := LastName(name); last != nil {
		if decl := agreed(u.visible(last.Text(), name)); decl != nil && decl.Kind == Class {
			return decl.Type
		}
	}
	return nil
}

// classOutOfLine returns the class of a method that is defined as Class::Method.
func (u *Unit) classOutOfLine(function *syntax.Node) *syntax.Node {
	var scope *syntax.Node
	for name := functionDeclarator(function).Field("declarator"); name.Is("qualified_identifier"); name = name.Field("name") {
		scope = name.Field("scope")
	}
	return u.classNamed(scope)
}

func (u *Unit) classAround(node *syntax.Node) *syntax.Node {
	if class := node.Enclosing("class_specifier", "struct_specifier"); class.Field("body") != nil {
		return class
	}
	return u.classOutOfLine(node.Enclosing("function_definition"))
}

// Uses returns the expressions that mean a variable, such as x, this->x or x[i] of an array, and those
// of the same name whose meaning is unknown. It returns false if the tree does not show them all.
func (u *Unit) Uses(decl *Decl) ([]*syntax.Node, bool) {
	name := decl.Name.Text()
	if uses, ok := u.usesOf[decl]; ok {
		return uses, u.SeesAll(name)
	}
	byDecl := u.uses[name]
	if byDecl == nil {
		byDecl = map[*Decl][]*syntax.Node{}
		for _, node := range u.names[name] {
			if node.FieldName == "declarator" || node.Parent.Is("reference_declarator") {
				continue
			}
			if node.FieldName == "field" || node.FieldName == "name" && node.Parent.Is("qualified_identifier") {
				node = node.Parent
			}
			meant := u.DeclOf(node)
			byDecl[meant] = append(byDecl[meant], node)
		}
		u.uses[name] = byDecl
	}
	uses := slices.Clone(byDecl[decl])
	if !decl.IsLocal() {
		if len(byDecl[nil]) > maxFollowed {
			return nil, false
		}
		uses = append(uses, byDecl[nil]...)
	}
	for i, use := range uses {
		for decl.Array && use.Parent.Is("subscript_expression") && use.FieldName == "argument" {
			use = use.Parent
		}
		uses[i] = use
	}
	u.usesOf[decl] = uses
	return uses, u.SeesAll(name)
}

// VariableOf returns the variable that an expression such as x, this->x or x[i] of an array names, or nil.
func (u *Unit) VariableOf(node *syntax.Node) *Decl {
	indexed := false
	for node = node.Bare(); node.Is("subscript_expression"); node = node.Field("argument") {
		indexed = true
	}
	if decl := u.DeclOf(node); decl != nil && decl.Kind == Variable && decl.Array == indexed && !decl.Pointer && !decl.Reference {
		return decl
	}
	return nil
}
