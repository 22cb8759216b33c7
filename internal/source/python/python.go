// Package python reads the parts of Python's syntax tree that many need: imports, parameters, strings and Triton's kernels.
package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Import is one name of an import statement.
type Import struct {
	Node *syntax.Node
	// From is empty for a plain import. Name is dotted, or "*".
	From, Name, Alias string
}

// Imports returns what a statement imports, which is nothing for most.
func Imports(statement *syntax.Node) []Import {
	if !statement.Is("import_statement", "import_from_statement") {
		return nil
	}
	var imports []Import
	for _, part := range statement.Children {
		if part.FieldName == "name" || part.Is("wildcard_import") {
			imports = append(imports, Import{part, Dotted(statement.Field("module_name")), Dotted(cmp.Or(part.Field("name"), part)), part.Field("alias").Text()})
		}
	}
	return imports
}

// Local returns the name that the import defines.
func (i Import) Local() string {
	first, _, _ := strings.Cut(i.Name, ".")
	return cmp.Or(i.Alias, first)
}

// Full returns the dotted name of what is imported.
func (i Import) Full() string {
	if i.From == "" {
		return i.Name
	}
	return strings.TrimSuffix(i.From, ".") + "." + i.Name
}

// Dotted returns a dotted name without any layout between its parts.
func Dotted(name *syntax.Node) string { return strings.ReplaceAll(name.Spelling(), " ", "") }

// Parameter is a parameter with a name. Type and Default may be nil.
type Parameter struct {
	Name          string
	Node          *syntax.Node
	Type, Default *syntax.Node
	KeywordOnly   bool
}

// IsConstexpr reports whether Triton compiles a kernel anew for each value. Triton, too, goes by the annotation's text.
func (p Parameter) IsConstexpr() bool { return strings.Contains(p.Type.Spelling(), "constexpr") }

// Parameters returns those of a def or a lambda, and whether it takes more through *args or **kwargs.
func Parameters(function *syntax.Node) (parameters []Parameter, variadic bool) {
	keywordOnly := false
	for _, node := range function.Field("parameters").Operands() {
		name := cmp.Or(node.Field("name"), node)
		if node.Is("typed_parameter") {
			name = node.First()
		}
		if name.Is("identifier") {
			parameters = append(parameters, Parameter{name.Text(), node, node.Field("type"), node.Field("value"), keywordOnly})
		}
		keywordOnly = keywordOnly || name.Is("keyword_separator", "list_splat_pattern")
		variadic = variadic || !name.Is("identifier", "keyword_separator", "positional_separator")
	}
	return parameters, variadic
}

// Schema returns the name and the parameters of a def or a lambda.
func Schema(function *syntax.Node) schema.Schema {
	parameters, variadic := Parameters(function)
	s := schema.Schema{Name: function.Field("name").Text(), Variadic: variadic}
	for _, p := range parameters {
		s.Arguments = append(s.Arguments, schema.Argument{Name: p.Name, Type: Type(p.Type), Default: p.Default.Code(), KeywordOnly: p.KeywordOnly})
	}
	return s
}

// Type returns an annotation, in which a tensor is spelt as in a schema.
func Type(annotation *syntax.Node) string {
	return strings.ReplaceAll(annotation.Code(), "torch.Tensor", "Tensor")
}

// String returns the text of a string literal that has no placeholder and is not empty.
func String(literal *syntax.Node) (string, bool) {
	if !literal.Is("string") || len(literal.Children) != 3 || !literal.Children[1].Is("string_content") {
		return "", false
	}
	return literal.Children[1].Text(), true
}

// IsJitted reports whether a function's definition has a decorator such as triton.jit.
func IsJitted(function *syntax.Node) bool {
	return function.Parent.Is("decorated_definition") && slices.ContainsFunc(function.Parent.Children, func(child *syntax.Node) bool {
		return child.Is("decorator") && strings.Contains(child.Text(), "jit")
	})
}

// Jitted returns the definitions in a module that IsJitted holds for.
func Jitted(file *syntax.File) []*syntax.Node {
	return slices.DeleteFunc(slices.Collect(file.Root.All("function_definition")), func(function *syntax.Node) bool { return !IsJitted(function) })
}
