package facts

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Call is how Python calls an operator: by its schema, or by the function of a Triton module that bears its name.
type Call struct {
	*project.Interface
	// Callee is such as "torch.ops.npu.scale". It is the bare name where a macro computes the namespace and no test shows it.
	Callee string
	// Doc is the first paragraph of a function's docstring.
	Doc string
}

// CallOf returns the call, or nil if the code defines none that can be read.
func CallOf(op *project.Operator) *Call {
	if op.Call() == nil {
		return nil
	}
	call := &Call{Interface: op.Call(), Callee: op.Call().Name}
	if call.Namespace != "" {
		call.Callee = "torch.ops." + call.Namespace + "." + call.Name
	} else if sites := CallSites(op); len(sites) > 0 {
		call.Callee = sites[0].Code
	}
	if first := call.Function.Field("body").First(); first.Is("expression_statement") && first.First().Is("string") {
		call.Doc, _, _ = strings.Cut(strings.TrimSpace(firstLiteral(first.First())), "\n\n")
	}
	return call
}

// String writes the call as PyTorch's documentation does.
func (c *Call) String() string {
	parts := c.Parameters()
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
