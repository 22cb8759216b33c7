package register

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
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
		namespaces := cpp.NamespacesOf(file.Text)
		for node := range file.Root.All("function_definition") {
			if f := exported(file, node); f != nil {
				f.Place, f.namespace = project.Place{Path: name, Line: node.Line}, namespaces.At(node.Start)
				all = append(all, f)
			}
		}
	}
	for _, f := range all {
		if markdown.Squeeze(strings.TrimPrefix(f.name, "npu_")) == markdown.Squeeze(op.Name) || len(all) == 1 {
			return f, nil
		}
	}
	return nil, authoring.Refusef("no source in %s/op_host defines a function %s that takes tensors, so there is nothing to register", op.Dir, op.Name)
}

// exported returns the name and head of a function that has a tensor in its signature and that another file can call; else nil.
func exported(file *syntax.File, definition *syntax.Node) *function {
	declarator, namespace := definition.Field("declarator"), definition.Enclosing("namespace_definition")
	if declarator == nil || definition.Enclosing("class_specifier", "struct_specifier", "template_declaration") != nil || namespace != nil && namespace.Field("name") == nil {
		return nil
	}
	head := file.Text[definition.Start:declarator.End]
	opening, _, _ := strings.Cut(head, "(")
	words := slices.Collect(markdown.Words(opening))
	if !strings.Contains(head, "Tensor") || len(words) < 2 || slices.Contains(words, "static") || slices.Contains(words, "inline") {
		return nil
	}
	// The header need not know the macro that exports the function.
	if first := words[0]; first == strings.ToUpper(first) {
		head = strings.TrimPrefix(head, first)
	}
	return &function{name: words[len(words)-1], head: strings.TrimSpace(head)}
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
		if !argument.FitsSchema() {
			return "", authoring.Refusef("%s:%d: a schema cannot have %s as the default of %s; write the m.def yourself, and run this again", f.Path, f.Line, argument.Default, parameter.Name)
		}
		arguments = append(arguments, argument)
	}
	results, known := declared.Results()
	if !known || results != strings.Count(declared.Returns, "Tensor") || strings.ContainsAny(declared.Returns, "&") || strings.Contains(declared.Returns, "vector") {
		return "", authoring.Refusef("%s:%d: schemas are written for functions that return new tensors, and not %s; write the m.def yourself, and run this again", f.Path, f.Line, declared.Returns)
	}
	return spec.Schema(op.Name, arguments, results), nil
}
