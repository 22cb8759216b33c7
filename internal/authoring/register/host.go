package register

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

// function is the host function that PyTorch calls.
type function struct {
	project.Place
	name, namespace string
	// head is its declaration without the semicolon.
	head string
}

// hostFunction finds the function that bears the operator's name, else the only one that takes a tensor.
func hostFunction(op *project.Operator) (*function, error) {
	var all []*function
	for _, name := range op.HostFiles() {
		file := op.Project.Syntax(name)
		if file == nil {
			continue
		}
		for node := range file.Root.All("function_definition") {
			if node.Field("body") == nil || node.Enclosing("class_specifier", "struct_specifier", "template_declaration") != nil {
				continue
			}
			head := strings.TrimSpace(file.Text[node.Start:node.Field("body").Start])
			opening, _, _ := strings.Cut(head, "(")
			words := slices.Collect(markdown.Words(opening))
			if !strings.Contains(head, "Tensor") || len(words) < 2 || slices.Contains(words, "static") || slices.Contains(words, "inline") {
				continue
			}
			// The header need not know the macro that exports the function.
			if first := words[0]; first == strings.ToUpper(first) {
				head = strings.TrimSpace(strings.TrimPrefix(head, first))
			}
			all = append(all, &function{project.Place{Path: name, Line: node.Line}, words[len(words)-1], namespaceAt(file.Text, node.Start), head})
		}
	}
	for _, f := range all {
		if markdown.Squeeze(strings.TrimPrefix(f.name, "npu_")) == markdown.Squeeze(op.Name) || len(all) == 1 {
			return f, nil
		}
	}
	return nil, authoring.Refusef("no source in %s/op_host defines a function %s that takes tensors, so there is nothing to register", op.Dir, op.Name)
}

// namespaceAt returns the full name of the namespace that is open at an offset.
func namespaceAt(text string, offset int) string {
	var open []string
	start := -1
	for token := range syntax.CppTokens(text[:offset]) {
		switch {
		case token.Text == "namespace":
			start = token.Start + len(token.Text)
		case token.Text == "{" && start >= 0:
			open, start = append(open, strings.Join(slices.Collect(markdown.Words(text[start:token.Start])), "::")), -1
		case token.Text == "{":
			open = append(open, "")
		case token.Text == "}" && len(open) > 0:
			open = open[:len(open)-1]
		case token.Text == ";":
			start = -1
		}
	}
	return strings.Join(slices.DeleteFunc(open, func(name string) bool { return name == "" }), "::")
}

// schema returns the text for m.def: the function's own arguments, with the design's defaults.
func (f *function) schema(op *project.Operator) (string, error) {
	declared := signature.Named(signature.All(markdown.Snippet{Text: f.head + ";", Line: f.Line}), f.name)
	if declared == nil {
		return "", authoring.Refusef("%s:%d: the declaration of %s cannot be read; write its m.def yourself, and run this again", f.Path, f.Line, f.name)
	}
	var designed []signature.Parameter
	if doc := op.Design(); doc != nil && doc.Signature(op.Name) != nil {
		designed = doc.Signature(op.Name).Parameters
	}
	var arguments []spec.Value
	for _, parameter := range declared.Parameters {
		parameter.KeywordOnly = slices.ContainsFunc(designed, func(p signature.Parameter) bool { return p.Name == parameter.Name && p.KeywordOnly })
		argument := spec.ArgumentOf(parameter, op.Design())
		if argument.Type == "" {
			return "", authoring.Refusef("%s:%d: a schema has no type for %s %s; write the m.def yourself, and run this again", f.Path, f.Line, parameter.Type, parameter.Name)
		}
		arguments = append(arguments, argument)
	}
	results, known := declared.Results()
	if !known || results != strings.Count(declared.Returns, "Tensor") || strings.ContainsAny(declared.Returns, "&") || strings.Contains(declared.Returns, "vector") {
		return "", authoring.Refusef("%s:%d: schemas are written for functions that return new tensors, and not %s; write the m.def yourself, and run this again", f.Path, f.Line, declared.Returns)
	}
	return spec.Schema(op.Name, arguments, results), nil
}
