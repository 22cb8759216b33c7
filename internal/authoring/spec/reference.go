package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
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
func (o *Operator) Reference() (Reference, error) {
	if strings.TrimSpace(o.Doc.Reference.Text) == "" {
		return Reference{}, message.Errorf("%s has no PyTorch reference", o.DesignPath())
	}
	return o.referenceIn(o.Doc.Reference.Text, fmt.Sprintf("%s:%d", o.DesignPath(), o.Doc.Reference.Line))
}

// TestedReference returns the CPU_REF of the test-case document, which its author may have written or corrected; else Reference.
func (o *Operator) TestedReference() (Reference, error) {
	if cases := o.CaseDocument(); cases != nil {
		for _, fence := range cases.Fences {
			if !strings.Contains(fence.Code, "def CPU_REF("+List(o.Arguments)+")") {
				continue
			}
			if reference, err := o.referenceIn(fence.Code, o.CaseDocumentPath()); err == nil {
				return reference, nil
			}
		}
	}
	return o.Reference()
}

// usualImports are those that a design takes for granted.
var usualImports = map[string]string{"F": "import torch.nn.functional as F", "math": "import math"}

// referenceIn reads a reference that is given as functions, or as statements in the arguments.
func (o *Operator) referenceIn(text, place string) (reference Reference, err error) {
	code := ParsePython(text)
	if code == nil || strings.Contains(text, "```") {
		return Reference{}, message.Errorf("the reference at %s is not valid Python", place)
	}
	var functions, statements []*syntax.Node
	for _, node := range code.Operands() {
		switch function := cmp.Or(node.Field("definition"), node); { // it may have a decorator
		case function.Is("function_definition"):
			if !slices.Contains([]string{"MAKE_INPUTS", "NPU_CALL", "NPU_BASELINE"}, function.Field("name").Text()) {
				functions = append(functions, node)
			}
		case !node.Is("import_statement", "import_from_statement"):
			statements = append(statements, node)
		case node.Text() != "import torch" && !strings.Contains(node.Text(), "torch_npu"):
			reference.Imports = append(reference.Imports, node.Text())
		}
	}
	switch {
	case len(functions) > 0:
		o.callLast(&reference, definitions(statements, functions), functions[len(functions)-1])
	case len(statements) > 0:
		body := authoring.Indent("    ", o.aliases(code)+o.returning(code, statements))
		o.call(&reference, fmt.Sprintf("def reference(%s):\n%s", List(o.Arguments), body), "reference", positional(o.Arguments))
	default:
		return Reference{}, message.Errorf("the reference at %s computes nothing", place)
	}
	whole := ParsePython(strings.Join(reference.Imports, "\n") + "\n" + reference.Code)
	if whole == nil {
		return Reference{}, message.Errorf("the reference at %s has no form from which a function can be made", place)
	}
	for _, name := range FreeNames(whole, []string{"torch"}) {
		if usualImports[name] == "" {
			return Reference{}, message.Errorf("the reference at %s uses %q, which is no argument of the operator", place, name)
		}
		reference.Imports = append(reference.Imports, usualImports[name])
	}
	return reference, nil
}

func positional(values []Value) []Value {
	values = slices.Clone(values)
	for i := range values {
		values[i].KeywordOnly = false
	}
	return values
}

// aliases returns the lines that define the names which PyTorch's documentation has for the first input and its last dimension.
func (o *Operator) aliases(code *syntax.Node) string {
	var lines string
	for _, name := range FreeNames(code, Names(o.Arguments)) {
		switch name {
		case "x", "input", "self":
			lines += fmt.Sprintf("%s = %s\n", name, o.First().Name)
		case "normalized_shape":
			lines += fmt.Sprintf("%s = %s.shape[-1:]\n", name, o.First().Name)
		}
	}
	return lines
}

// callLast makes the reference from definitions whose last function computes it, unless they hold CPU_REF itself.
func (o *Operator) callLast(reference *Reference, code string, last *syntax.Node) {
	if strings.Contains(code, "def CPU_REF(") {
		reference.Code = code
		return
	}
	last = cmp.Or(last.Field("definition"), last)
	callee := last.Field("name").Text()
	if callee == o.Name || slices.Contains(Names(o.Arguments), callee) { // a test imports the operator under its name
		code = strings.Replace(code, "def "+callee+"(", "def "+callee+"_reference(", 1)
		callee += "_reference"
	}
	o.call(reference, code, callee, o.takenBy(last))
}

// takenBy returns the arguments to pass to a function: by name where its parameters have their names, else in order.
func (o *Operator) takenBy(function *syntax.Node) []Value {
	declared, variadic := python.Parameters(function)
	if variadic {
		return positional(o.Arguments)
	}
	var passed []Value
	for _, parameter := range declared {
		i := slices.Index(Names(o.Arguments), parameter.Name)
		if i < 0 {
			return positional(o.Arguments)[:min(len(o.Arguments), len(declared))]
		}
		passed = append(passed, o.Arguments[i])
		passed[len(passed)-1].KeywordOnly = parameter.KeywordOnly
	}
	return passed
}

// call makes the reference from code that defines callee.
func (o *Operator) call(reference *Reference, code, callee string, passed []Value) {
	reference.Native = callee + "(" + passing(passed, nameOf) + ")"
	body := o.rounded(callee + "(" + passing(passed, o.widened) + ")")
	reference.Code = fmt.Sprintf("%s\n\n\ndef CPU_REF(%s):\n%s", code, List(o.Arguments), authoring.Indent("    ", body))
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

// returning turns the statements of some code into a function's body.
func (o *Operator) returning(code *syntax.Node, statements []*syntax.Node) string {
	var lines []string
	for _, statement := range statements {
		lines = append(lines, statement.Text())
	}
	last := statements[len(statements)-1]
	if last.Is("expression_statement") && len(last.Operands()) == 1 {
		last = last.First()
	}
	switch {
	case last.Is("return_statement"):
	case last.Is("assignment") && len(o.Outputs) > 1 && Assigns(code, o.Outputs):
		lines = append(lines, "return "+List(o.Outputs))
	case last.Is("assignment", "augmented_assignment"):
		lines = append(lines, "return "+last.Field("left").Text())
	case last.Is("attribute") && isFunctionName(last.Text()):
		lines[len(lines)-1] = fmt.Sprintf("return %s(%s)", last.Text(), o.Passed())
	case strings.HasSuffix(last.Kind, "_statement") && !last.Is("expression_statement"):
		lines = append(lines, "return "+List(o.Outputs))
	default:
		lines[len(lines)-1] = "return " + last.Text()
	}
	return strings.Join(lines, "\n")
}

func isFunctionName(text string) bool {
	return (strings.HasPrefix(text, "torch.") || strings.HasPrefix(text, "F.")) && !strings.Contains(text, "(")
}

// widened returns an argument as CPU_REF passes it on: in float32 where it has two bytes.
func (o *Operator) widened(v Value) string {
	narrow, dtypes := []string{"float16", "bfloat16"}, o.Dtypes
	if v.Dtype != "" {
		dtypes = []string{v.Dtype}
	}
	switch {
	case !v.IsTensor() || v.Mutable || !slices.ContainsFunc(dtypes, func(name string) bool { return slices.Contains(narrow, name) }):
		return v.Name
	case containsAll(append(narrow, "float32"), dtypes):
		return v.Name + ".float()"
	}
	return fmt.Sprintf("%[1]s.float() if %[1]s.dtype in (torch.float16, torch.bfloat16) else %[1]s", v.Name)
}

// rounded returns the body of CPU_REF, which rounds the results of a call once.
func (o *Operator) rounded(call string) string {
	conversion := func(output Value) string {
		if output.Dtype != "" {
			return ".to(torch." + output.Dtype + ")"
		}
		return ".to(" + o.Lead().Name + ".dtype)"
	}
	switch len(o.Outputs) {
	case 0:
		return "return " + call
	case 1:
		return "return " + call + conversion(o.Outputs[0])
	}
	return fmt.Sprintf("%s = %s\nreturn %s", List(o.Outputs), call, passing(o.Outputs, func(v Value) string { return v.Name + conversion(v) }))
}
