package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Call is how Python calls an operator: by its schema, or by the function of a Triton module that bears its name.
type Call struct {
	project.Place
	// Callee is such as "torch.ops.npu.scale". It is the bare name where a macro computes the namespace and no test shows it.
	Callee             string
	Arguments, Returns []schema.Argument
	// Result is the type of what is returned, or empty where the code does not say.
	Result string
	// Variadic marks further arguments that have no names.
	Variadic bool
	// Doc is the first paragraph of a function's docstring.
	Doc string
}

// CallOf returns the call, or nil if the code defines none that can be read.
func CallOf(op *project.Operator) *Call {
	if op.Module != "" {
		return functionCall(op)
	}
	parsed := op.Schema()
	if parsed == nil {
		return nil
	}
	def := op.Schemas()[0]
	call := &Call{Place: project.Place{Path: def.Path, Line: def.Line}, Callee: def.Name, Arguments: parsed.Arguments, Returns: parsed.Returns, Variadic: parsed.Variadic}
	if namespace := cmp.Or(def.Namespace, parsed.Namespace); namespace != "" {
		call.Callee = "torch.ops." + namespace + "." + def.Name
	} else if sites := CallSites(op); len(sites) > 0 {
		call.Callee = sites[0].Code
	}
	var types []string
	for _, result := range parsed.Returns {
		types = append(types, result.Type)
	}
	if call.Result = cmp.Or(strings.Join(types, ", "), "None"); len(types) > 1 {
		call.Result = "(" + call.Result + ")"
	}
	return call
}

func functionCall(op *project.Operator) *Call {
	found := reach(parse(op.Project, op.Module), op.Name)
	if len(found) == 0 || isTritonKernel(found[0].root) || !found[0].root.Parent.Is("module", "decorated_definition") {
		return nil
	}
	function := found[0].root
	headers := signature.All(markdown.Snippet{Text: op.Name + function.Field("parameters").Code(), Line: function.Line})
	if len(headers) == 0 {
		return nil
	}
	plain := func(annotation string) string { return strings.ReplaceAll(annotation, "torch.Tensor", "Tensor") }
	call := &Call{Place: found[0].at(function), Callee: op.Name, Result: plain(function.Field("return_type").Code()), Variadic: headers[0].Partial}
	for _, p := range headers[0].Parameters {
		call.Arguments = append(call.Arguments, schema.Argument{Name: p.Name, Type: plain(p.Type), Default: p.Default, KeywordOnly: p.KeywordOnly})
	}
	if body := function.Field("body").Operands(); len(body) > 0 && body[0].Is("expression_statement") && body[0].First().Is("string") {
		call.Doc, _, _ = strings.Cut(strings.TrimSpace(firstLiteral(body[0].First())), "\n\n")
	}
	return call
}

// String writes the call as PyTorch's documentation does.
func (c *Call) String() string {
	var parts []string
	for i, a := range c.Arguments {
		if a.KeywordOnly && (i == 0 || !c.Arguments[i-1].KeywordOnly) {
			parts = append(parts, "*")
		}
		parts = append(parts, strings.TrimSuffix(a.Name+"="+a.Default, "="))
	}
	if c.Variadic {
		parts = append(parts, "...")
	}
	return strings.TrimSuffix(c.Callee+"("+strings.Join(parts, ", ")+") -> "+c.Result, " -> ")
}

// CallSites returns, for each Python file that calls the operator's schema, the first place where it does.
func CallSites(op *project.Operator) []Fact {
	if len(op.Schemas()) == 0 {
		return nil
	}
	name := op.Schemas()[0].Name
	var sites []Fact
	for _, s := range parse(op.Project, slices.DeleteFunc(slices.Clone(op.Project.Files.Paths()), func(file string) bool {
		return !project.IsPython(file) || op.Project.Ignored(file) || !op.Project.Mentions(file, "."+name)
	})...) {
		for node := range s.root.All("attribute") {
			if isUnderTorchOps(node, name) {
				sites = append(sites, Fact{Place: s.at(node), Code: node.Code()})
				break
			}
		}
	}
	return sites
}

func isUnderTorchOps(node *syntax.Node, name string) bool {
	namespace := node.Field("object")
	return node.Field("attribute").Text() == name && namespace.Field("object").Text() == "torch.ops" && namespace.Field("attribute").Text() != "aten"
}
