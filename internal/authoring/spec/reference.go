package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

// Reference is the design's PyTorch reference as Python.
type Reference struct {
	// Imports are those beside torch.
	Imports []string
	// Code defines CPU_REF and what that needs.
	Code string
	// Native calls the reference on the arguments as they are. It is empty where the design has only CPU_REF.
	Native string
}

// Reference returns the reference, or says why the design has none that can be run.
func (o *Operator) Reference() (reference Reference, lack string) {
	return o.referenceIn(o.Doc.Reference)
}

// TestedReference returns the CPU_REF of the test-case document, which its author may have written or corrected; else Reference.
func (o *Operator) TestedReference() (reference Reference, lack string) {
	if cases := o.Cases(); cases != nil {
		for _, fence := range cases.Fences {
			if reference, lack = o.referenceIn(markdown.Snippet{Text: fence.Code}); lack == "" &&
				strings.Contains(fence.Code, "def CPU_REF("+strings.Join(Names(o.Arguments), ", ")+")") {
				return reference, ""
			}
		}
	}
	return o.Reference()
}

func (o *Operator) referenceIn(source markdown.Snippet) (reference Reference, lack string) {
	file, err := syntax.ParsePython(markdown.Fold(strings.TrimSpace(source.Text)) + "\n")
	if err != nil || file.Root.Broken {
		return reference, fmt.Sprintf("the reference at %s:%d is not valid Python", o.DesignPath(), source.Line)
	}
	var functions, statements []*syntax.Node
	for _, node := range file.Root.Operands() {
		switch {
		case node.Is("function_definition") && slices.Contains([]string{"MAKE_INPUTS", "NPU_CALL", "NPU_BASELINE"}, node.Field("name").Text()):
		case node.Is("function_definition"):
			functions = append(functions, node)
		case !node.Is("import_statement", "import_from_statement"):
			statements = append(statements, node)
		case node.Text() != "import torch" && !strings.Contains(node.Text(), "torch_npu"):
			reference.Imports = append(reference.Imports, node.Text())
		}
	}
	if len(functions)+len(statements) == 0 {
		return reference, fmt.Sprintf("%s has no PyTorch reference", o.DesignPath())
	}
	names, aliases := Names(o.Arguments), ""
	for _, name := range FreeNames(file.Root, append(names, "torch")) {
		switch {
		case name == "F":
			reference.Imports = append(reference.Imports, "import torch.nn.functional as F")
		case name == "math":
			reference.Imports = append(reference.Imports, "import math")
		case len(functions) == 0 && slices.Contains([]string{"x", "input", "self"}, name):
			aliases += fmt.Sprintf("%s = %s\n", name, o.First().Name)
		case len(functions) == 0 && name == "normalized_shape": // as PyTorch's norms call it
			aliases += fmt.Sprintf("%s = %s.shape[-1:]\n", name, o.First().Name)
		default:
			return reference, fmt.Sprintf("the reference at %s:%d uses %q, which is no argument of the operator", o.DesignPath(), source.Line, name)
		}
	}
	callee, passed := "reference", o.Arguments
	if len(functions) == 0 {
		reference.Code = fmt.Sprintf("def reference(%s):\n%s", strings.Join(names, ", "), authoring.Indent("    ", aliases+o.returning(statements)))
	} else {
		main := functions[len(functions)-1]
		if reference.Code = definitions(statements, functions); strings.Contains(reference.Code, "def CPU_REF(") {
			return reference, ""
		}
		callee, passed = main.Field("name").Text(), passed[:min(len(passed), len(main.Field("parameters").Operands()))]
		if callee == o.Name { // a test imports the operator under this name
			callee += "_reference"
			reference.Code = strings.Replace(reference.Code, "def "+o.Name+"(", "def "+callee+"(", 1)
		}
	}
	reference.Native = fmt.Sprintf("%s(%s)", callee, strings.Join(Names(passed), ", "))
	reference.Code += fmt.Sprintf("\n\n\ndef CPU_REF(%s):\n%s", strings.Join(names, ", "), authoring.Indent("    ", o.widened(callee, passed)))
	return reference, ""
}

// definitions returns the functions with the constants that they may use. Other statements show how to call them.
func definitions(statements, functions []*syntax.Node) string {
	var parts []string
	for _, statement := range statements {
		if name, _, ok := strings.Cut(statement.Text(), "="); ok && name == strings.ToUpper(name) {
			parts = append(parts, statement.Text())
		}
	}
	for _, function := range functions {
		parts = append(parts, function.Text())
	}
	return strings.Join(parts, "\n\n\n")
}

// returning turns statements into a function's body.
func (o *Operator) returning(statements []*syntax.Node) string {
	var lines, assigned []string
	for _, statement := range statements {
		lines = append(lines, statement.Text())
		for assignment := range statement.All("assignment") {
			assigned = slices.AppendSeq(assigned, markdown.Words(assignment.Field("left").Text()))
		}
	}
	last := statements[len(statements)-1]
	if last.Is("expression_statement") && len(last.Operands()) == 1 {
		last = last.Operands()[0]
	}
	switch outputs := Names(o.Outputs); {
	case last.Is("return_statement"):
	case last.Is("assignment") && len(outputs) > 1 && !slices.ContainsFunc(outputs, func(name string) bool { return !slices.Contains(assigned, name) }):
		lines = append(lines, "return "+strings.Join(outputs, ", "))
	case last.Is("assignment", "augmented_assignment"):
		lines = append(lines, "return "+last.Field("left").Text())
	case last.Is("attribute") && strings.HasPrefix(last.Text(), "torch.") && !strings.Contains(last.Text(), "("): // only the function's name
		lines[len(lines)-1] = fmt.Sprintf("return %s(%s)", last.Text(), strings.Join(Names(o.Arguments), ", "))
	case strings.HasSuffix(last.Kind, "_statement") && !last.Is("expression_statement"):
		lines = append(lines, "return "+strings.Join(outputs, ", "))
	default:
		lines[len(lines)-1] = "return " + last.Text()
	}
	return strings.Join(lines, "\n")
}

// widened returns the body of CPU_REF, which computes in float32 and rounds once.
func (o *Operator) widened(callee string, passed []Value) string {
	arguments := Names(passed)
	for i, v := range passed {
		narrow := func(name string) bool { return name == "float16" || name == "bfloat16" }
		switch {
		case !v.IsTensor() || v.Mutable || v.Dtype != "" && !narrow(v.Dtype) || v.Dtype == "" && !slices.ContainsFunc(o.Dtypes, narrow):
		case v.Dtype != "" || !slices.ContainsFunc(o.Dtypes, func(name string) bool { return !narrow(name) && name != "float32" }):
			arguments[i] += ".float()"
		default:
			arguments[i] = fmt.Sprintf("%[1]s.float() if %[1]s.dtype in (torch.float16, torch.bfloat16) else %[1]s", v.Name)
		}
	}
	call := fmt.Sprintf("%s(%s)", callee, strings.Join(arguments, ", "))
	rounded := func(value string, output Value) string {
		if output.Dtype != "" {
			return value + ".to(torch." + output.Dtype + ")"
		}
		return value + ".to(" + o.First().Name + ".dtype)"
	}
	switch len(o.Outputs) {
	case 0:
		return "return " + call
	case 1:
		return "return " + rounded(call, o.Outputs[0])
	}
	var results []string
	for _, output := range o.Outputs {
		results = append(results, rounded(output.Name, output))
	}
	return fmt.Sprintf("%s = %s\nreturn %s", strings.Join(Names(o.Outputs), ", "), call, strings.Join(results, ", "))
}

const builtins = "abs all any bool dict enumerate float int isinstance len list max min pow range reversed round slice sorted str sum tuple zip"

// FreeNames returns the names that Python code reads, and that neither it nor the known names define.
func FreeNames(code *syntax.Node, known []string) []string {
	bound := slices.Concat(known, strings.Fields(builtins))
	var read []string
	for node := range code.All("identifier") {
		parent := node.Parent
		switch {
		case node.FieldName == "attribute" || node.FieldName == "name" && parent.Is("keyword_argument") || node.Enclosing("type") != nil:
		case node.FieldName == "left" && parent.Is("assignment", "for_statement", "for_in_clause"), node.FieldName == "name",
			parent.Is("parameters", "lambda_parameters", "typed_parameter", "pattern_list", "tuple_pattern", "list_splat_pattern", "dictionary_splat_pattern"),
			node.Enclosing("import_statement", "import_from_statement") != nil:
			bound = append(bound, node.Text())
		case !slices.Contains(read, node.Text()):
			read = append(read, node.Text())
		}
	}
	return slices.DeleteFunc(read, func(name string) bool { return slices.Contains(bound, name) })
}

// Example returns a value for an argument that is no tensor: its default, else a usual one, else "".
func (v Value) Example() string {
	switch {
	case v.Default != "":
		return v.Default
	case strings.HasSuffix(v.Type, "?"):
		return "None"
	case v.Type == "float" && strings.HasPrefix(v.Name, "eps"):
		return "1e-6"
	case v.Type == "int" && (v.Name == "dim" || v.Name == "axis"):
		return "-1"
	}
	// Not 1, with which a forgotten factor or exponent would go unnoticed.
	return map[string]string{"float": "1.5", "Scalar": "1.5", "int": "2", "bool": "False"}[v.Type]
}
