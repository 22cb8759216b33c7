package design

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const exampleFlags = exampleParameters + `| x | Tensor | input | float16 | [N] | |
| y | Tensor | output | bool | [N] | |
-- csrc/ops/scale/op_host/scale.cpp --
at::Tensor scale(const at::Tensor &x) {
`

var dtypeMismatch = &checks.Rule{
	ID:       "design/dtype-mismatch",
	Severity: checks.Error,
	Summary:  "The host returns a result in a dtype that the design does not give it",
	Why:      "Callers and the README follow the design. It is judged where the operator's function allocates a tensor in a dtype that it names, and returns that as it is.",
	Bad:      exampleFlags + "  at::Tensor y = at::empty(x.sizes(), x.options().dtype(at::kInt));\n  return y;\n}\n",
	Good:     exampleFlags + "  at::Tensor y = at::empty(x.sizes(), x.options().dtype(at::kBool));\n  return y;\n}\n",
	Check:    inspect.ForDesigns(checkResultDtypes),
}

func checkResultDtypes(pass *inspect.Pass) {
	op := pass.Operator
	outputs := xslices.Filter(op.Design().Parameters, func(p design.Parameter) bool { return p.Output })
	if !slices.ContainsFunc(outputs, func(p design.Parameter) bool { return len(p.Dtypes) > 0 }) {
		return
	}
	for _, name := range append(slices.Clone(op.HostFiles()), op.ModulePath()) {
		// Most hosts name no dtype for a tensor, and need not be parsed.
		if text, _ := op.Project.Text(name); !naming.Contains(text, "dtype(at::", "dtype(torch::", "dtype(c10::", "dtype=torch.") || op.Project.Syntax(name) == nil {
			continue
		}
		for function := range op.Project.Syntax(name).Root.All("function_definition") {
			results := resultsOf(function, op.Name)
			if len(results) != len(outputs) {
				continue
			}
			for i, result := range results {
				// The table may list the results in another order.
				output := outputs[i]
				if at := slices.IndexFunc(outputs, func(p design.Parameter) bool { return p.Name == result }); at >= 0 {
					output = outputs[at]
				} else if len(outputs) > 1 {
					continue
				}
				if made, at := allocatedDtype(function, result); made != "" && len(output.Dtypes) > 0 && !slices.Contains(output.Dtypes, made) {
					pass.Report(inspect.Issue{
						Path: name, Line: at.Line, Key: output.Name,
						Message: message.New("%q is made as %s, and the design gives it %s (%s:%d)", result, made, message.Or(output.Dtypes), op.DesignPath(), output.Line),
						Help:    message.New("correct whichever of the two is wrong"),
					})
				}
			}
		}
	}
}

// resultsOf returns the variables that the operator's function returns at its end, or nil for any other function or result.
func resultsOf(function *syntax.Node, operator string) (names []string) {
	statements := function.Field("body").Operands()
	last := xslices.At(statements, len(statements)-1)
	if cmp.Or(function.Field("name"), function.Field("declarator").Field("declarator")).Text() != operator || !last.Is("return_statement") {
		return nil
	}
	results := []*syntax.Node{last.First()}
	if value := last.First(); value.Is("initializer_list", "expression_list", "tuple") {
		results = value.Operands()
	} else if strings.HasSuffix(value.Field("function").Text(), "make_tuple") {
		results = value.Field("arguments").Operands()
	}
	if slices.ContainsFunc(results, func(result *syntax.Node) bool { return !result.Is("identifier") }) {
		return nil
	}
	return xslices.Map(results, (*syntax.Node).Text)
}

// allocatedDtype returns the dtype that a variable is made in, if it is assigned once and that names one dtype.
func allocatedDtype(function *syntax.Node, variable string) (name string, at *syntax.Node) {
	writes := xslices.Filter(slices.Collect(function.All("init_declarator", "assignment_expression", "assignment")), func(write *syntax.Node) bool {
		return cmp.Or(write.Field("left"), write.Field("declarator")).Text() == variable
	})
	if len(writes) != 1 {
		return "", nil
	}
	value := cmp.Or(writes[0].Field("right"), writes[0].Field("value"))
	callee := value.Field("function").Text()
	if callee = callee[strings.LastIndexAny(callee, ".:")+1:]; !naming.HasPrefix(callee, "empty", "zeros", "new_empty", "new_zeros") || value.Has("conditional_expression") {
		return "", nil
	}
	var named []string
	for node := range value.All("qualified_identifier", "attribute") {
		scope, word, _ := strings.Cut(strings.Replace(node.Text(), "::", ".", 1), ".")
		byATen := xslices.Find(dtype.All(), func(t dtype.Type) bool { return t.ATen == word })
		if found := cmp.Or(byATen.Name, dtype.Name(word)); found != "" && slices.Contains([]string{"at", "torch", "c10"}, scope) {
			named = append(named, found)
		}
	}
	if len(named) != 1 {
		return "", nil
	}
	return named[0], writes[0]
}
