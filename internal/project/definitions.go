package project

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// definition is a statement outside any function or class, with the names that tie it to others.
type definition struct {
	Place
	names, uses []string
	// spelling is its code without layout and comments.
	spelling string
	// kernels are those that it declares, and hasBody says whether it also defines them.
	kernels              []string
	hasBody, conditional bool
}

func (p *Project) definitionsOf(name string) []*definition {
	return Cached(p, name+"/", "definitions", func() []*definition {
		if IsPython(name) {
			return pythonDefinitions(name, p.Syntax(name))
		}
		text, _ := p.Text(name)
		return cppDefinitions(name, text)
	})
}

func pythonDefinitions(path string, file *syntax.File) []*definition {
	if file == nil {
		return nil
	}
	var all []*definition
	for node := range file.Root.All("function_definition", "class_definition", "assignment") {
		statement, name := node, node.Field("name")
		if node.Parent.Is("decorated_definition") {
			statement = node.Parent
		}
		if node.Is("assignment") {
			name = node.Field("left")
		}
		jitted := python.IsJitted(node)
		if !jitted && node.Enclosing("function_definition", "class_definition") != nil {
			continue
		}
		d := &definition{
			Place: Place{path, node.Line}, names: []string{name.Text()}, uses: globalsOf(statement), spelling: statement.Spelling(),
			hasBody: true, conditional: node.Enclosing("if_statement", "try_statement") != nil,
		}
		if docstring := node.Field("body").First(); docstring.First().Is("string") {
			d.spelling = strings.Replace(d.spelling, docstring.Spelling(), "", 1)
		}
		if d.spelling = strings.Join(strings.Fields(d.spelling), " "); jitted {
			d.kernels = d.names
		}
		all = append(all, d)
	}
	return all
}

// globalsOf returns the names that a Python statement may take from a module. tl.softmax is not the module's softmax.
func globalsOf(statement *syntax.Node) []string {
	var used []string
	own := map[string]bool{}
	for word := range statement.All("identifier") {
		switch parent := word.Parent; {
		case word.FieldName == "name", word.FieldName == "left" && parent.Is("assignment", "for_statement"), parent.Is("parameters", "typed_parameter"):
			own[word.Text()] = own[word.Text()] || !parent.Is("keyword_argument")
		case word.FieldName != "attribute" || !slices.Contains([]string{"tl", "triton", "torch"}, parent.Field("object").Text()):
			used = append(used, word.Text())
		}
	}
	return slices.DeleteFunc(used, func(name string) bool { return own[name] })
}

// cppDefinitions returns a source's macros and its statements at namespace level.
func cppDefinitions(path, text string) []*definition {
	var all []*definition
	for statement := range cpp.Statements(text) {
		d := &definition{
			Place: Place{path, statement.Tokens[0].Line}, names: statement.Names(), spelling: cpp.Join(statement.Tokens),
			hasBody: statement.HasBody, conditional: statement.Conditional,
		}
		for _, kernel := range statement.Kernels() {
			d.kernels = append(d.kernels, kernel.Name)
		}
		for _, token := range statement.Tokens {
			if token.Kind == syntax.Word {
				d.uses = append(d.uses, token.Text)
			}
		}
		all = append(all, d)
	}
	return all
}
