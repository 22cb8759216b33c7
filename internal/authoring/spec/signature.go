package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Cpp returns the argument as a parameter of the host function.
func (v Value) Cpp() string {
	base, optional := strings.CutSuffix(v.Type, "?")
	name := map[string]string{
		"Tensor": "at::Tensor", "Scalar": "at::Scalar", "ScalarType": "at::ScalarType", "float": "double", "int": "int64_t", "bool": "bool",
		"str": "c10::string_view", "Tensor[]": "at::TensorList", "int[]": "at::IntArrayRef", "float[]": "at::ArrayRef<double>",
	}[base]
	name = cmp.Or(name, "c10::List<"+strings.TrimSuffix(base, "[]")+">")
	if optional {
		name = "c10::optional<" + name + ">"
	}
	switch {
	case v.Mutable:
		return name + " &" + v.Name
	case base == "Tensor" || base == "Scalar":
		return "const " + name + " &" + v.Name
	}
	return name + " " + v.Name
}

// Schema returns the text for m.def.
func Schema(name string, arguments []Value, results int) string {
	alias := 'a' - 1
	parameters := parameterList(arguments, "=", func(v Value) string {
		if !v.Mutable {
			return v.Type + " " + v.Name
		}
		alias++
		return fmt.Sprintf("Tensor(%c!) %s", alias, v.Name)
	})
	returns := strings.Join(slices.Repeat([]string{"Tensor"}, results), ", ")
	if results != 1 {
		returns = "(" + returns + ")"
	}
	return fmt.Sprintf("%s(%s) -> %s", name, parameters, returns)
}

// PythonParameters returns the arguments as the parameters of a def.
func (o *Operator) PythonParameters() string {
	annotations := map[string]string{"Tensor": "torch.Tensor", "float": "float", "Scalar": "float", "int": "int", "bool": "bool", "str": "str"}
	return parameterList(o.Arguments, " = ", func(v Value) string { return strings.TrimSuffix(v.Name+": "+annotations[v.Type], ": ") })
}

// parameterList follows the rules that a schema and Python share: "*" comes before the first keyword-only argument,
// and no default comes before a positional argument that has none.
func parameterList(arguments []Value, equals string, declare func(Value) string) string {
	isRequired := func(v Value) bool { return v.Default == "" && !v.KeywordOnly }
	var parts []string
	for i, v := range arguments {
		if v.KeywordOnly && !slices.Contains(parts, "*") {
			parts = append(parts, "*")
		}
		part := declare(v)
		if v.Default != "" && !slices.ContainsFunc(arguments[i:], isRequired) {
			part += equals + v.Default
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

// passing returns the arguments of a Python call that gives each value as the expression says.
func passing(values []Value, expression func(Value) string) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = expression(v)
		if v.KeywordOnly {
			parts[i] = v.Name + "=" + parts[i]
		}
	}
	return strings.Join(parts, ", ")
}

// Passed returns the arguments of a Python call that gives each of the operator's from a variable of its name.
func (o *Operator) Passed() string { return passing(o.Arguments, nameOf) }
