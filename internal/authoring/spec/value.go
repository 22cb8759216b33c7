package spec

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
)

// Value is an argument or an output.
type Value struct {
	// Type and Default are as in a schema. Type is empty where it is unknown.
	Name, Type, Default  string
	Mutable, KeywordOnly bool
	Layout               Layout
	// Dtype is set for a tensor whose dtype is not that of the first input.
	Dtype string

	row design.Parameter
}

// IsTensor reports whether the value is one tensor that is always there.
func (v Value) IsTensor() bool { return v.Type == "Tensor" }

// IsNumber reports whether the value is a number or a flag that is always there.
func (v Value) IsNumber() bool {
	return slices.Contains([]string{"float", "int", "bool", "Scalar"}, v.Type)
}

// IsPerRow reports whether the tensor has one element for each row.
func (v Value) IsPerRow() bool { return v.Layout == PerRow || v.Layout == PerRowKept }

// IsPerColumn reports whether the tensor has one element for each column.
func (v Value) IsPerColumn() bool { return v.Layout == PerColumn }

// Shape returns the dimensions that the design gives, or nil.
func (v Value) Shape() []string { return v.row.Shape }

// Names returns the names of the values.
func Names(values []Value) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.Name
	}
	return names
}

// ArgumentOf reads a parameter of a signature in any language. What it leaves out comes from the design, which may be nil.
func ArgumentOf(p signature.Parameter, doc *design.Document) Value {
	v := Value{Name: p.Name, Default: literal(p.Default), KeywordOnly: p.KeywordOnly}
	if doc != nil {
		if i := slices.IndexFunc(doc.Parameters, func(row design.Parameter) bool { return strings.EqualFold(row.Name, p.Name) }); i >= 0 {
			v.row = doc.Parameters[i]
		}
		for _, s := range doc.Signatures {
			for _, other := range s.Parameters {
				if other.Name == p.Name {
					v.Default = cmp.Or(v.Default, literal(other.Default))
				}
			}
		}
	}
	v.Type = schemaType(cmp.Or(p.Type, v.row.Type))
	if m := statedDefault().FindStringSubmatch(v.row.Description + ";" + v.row.Constraint); m != nil && v.Default == "" && !v.row.Tensor {
		v.Default = literal(m[1] + m[2])
	}
	_, isWhole := whole(v.Default)
	_, notNumber := strconv.ParseFloat(v.Default, 64)
	switch {
	case v.Type != "":
	case v.row.Tensor || p.Type == "" && v.row.Type == "" && v.Default == "":
		v.Type = "Tensor"
	case v.Default == "True" || v.Default == "False":
		v.Type = "bool"
	case isWhole:
		v.Type = "int"
	case notNumber == nil:
		v.Type = "float"
	}
	if v.Default == "None" && v.Type != "" {
		v.Type = strings.TrimSuffix(v.Type, "?") + "?"
	}
	v.Mutable = v.IsTensor() && (strings.Contains(p.Type, "!") || strings.Contains(p.Type, "&") && !strings.Contains(p.Type, "const"))
	return v
}

var statedDefault = sync.OnceValue(func() *regexp.Regexp {
	const value = `([-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?|true|false)`
	return regexp.MustCompile(`(?i)(?:defaults?(?: is| to)?|默认值?[为是]?)[\s:=]*` + value + `|` + value + ` by default`)
})

// literal writes a default as both a schema and Python do.
func literal(text string) string {
	switch lower := strings.ToLower(text); {
	case lower == "true":
		return "True"
	case lower == "false":
		return "False"
	case lower == "none" || strings.HasSuffix(lower, "nullopt"):
		return "None"
	case strings.HasPrefix(text, "{"):
		return "[" + strings.Trim(text, "{}") + "]"
	}
	if _, err := strconv.ParseFloat(strings.TrimRight(text, "fF"), 64); err == nil {
		return strings.TrimRight(text, "fF")
	}
	return text
}

func whole(text string) (int64, bool) {
	value, err := strconv.ParseInt(text, 10, 64)
	return value, err == nil
}

func schemaType(written string) string {
	lower := strings.ToLower(written)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(lower, part) })
	}
	var name string
	switch {
	case has("tensor", "张量"):
		name = "Tensor"
	case has("scalartype", "dtype"):
		name = "ScalarType"
	case has("scalar"):
		name = "Scalar"
	case has("double", "float"):
		name = "float"
	case has("bool"):
		name = "bool"
	case has("str"):
		name = "str"
	case has("int", "long"):
		name = "int"
	default:
		return ""
	}
	if has("list", "array", "vector", "sequence", "tuple") || strings.HasSuffix(strings.TrimRight(lower, "?"), "]") && !has("optional[") && name != "Tensor" || has("[]") {
		name += "[]"
	}
	if has("optional", "?", "none") {
		name += "?"
	}
	return name
}

// Cpp returns the argument as a parameter of the host function.
func (v Value) Cpp() string {
	base, optional := strings.CutSuffix(v.Type, "?")
	name := map[string]string{
		"Tensor": "at::Tensor", "Scalar": "at::Scalar", "ScalarType": "at::ScalarType", "float": "double", "int": "int64_t", "bool": "bool",
		"str": "c10::string_view", "Tensor[]": "at::TensorList", "int[]": "at::IntArrayRef", "float[]": "at::ArrayRef<double>",
	}[base]
	if name = cmp.Or(name, "c10::List<"+strings.TrimSuffix(base, "[]")+">"); optional {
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
	var parts []string
	alias := 'a'
	// A default may not come before a positional argument that has none.
	required := 0
	for i, v := range arguments {
		if v.Default == "" && !v.KeywordOnly {
			required = i
		}
	}
	for i, v := range arguments {
		if v.KeywordOnly && !slices.Contains(parts, "*") {
			parts = append(parts, "*")
		}
		part := v.Type + " " + v.Name
		if v.Mutable {
			part = fmt.Sprintf("Tensor(%c!) %s", alias, v.Name)
			alias++
		}
		if v.Default != "" && i >= required {
			part += "=" + v.Default
		}
		parts = append(parts, part)
	}
	returns := strings.Join(slices.Repeat([]string{"Tensor"}, results), ", ")
	if results != 1 {
		returns = "(" + returns + ")"
	}
	return fmt.Sprintf("%s(%s) -> %s", name, strings.Join(parts, ", "), returns)
}

const keywords = `alignas alignof and as asm assert async auto await bitand bitor bool break case catch char class compl concept const constexpr
	continue decltype def default del delete do double elif else enum except explicit export extern false finally float for friend from global goto
	half if import in inline int is lambda long mutable namespace new noexcept nonlocal not nullptr operator or pass private protected public raise
	register requires return short signed sizeof static struct switch template this throw true try typedef typeid typename union unsigned using
	virtual void volatile while with xor yield`

// IsKeyword reports whether C++, AscendC or Python reserves the word.
func IsKeyword(word string) bool {
	return slices.Contains(slices.Collect(markdown.Words(keywords)), word)
}

// KeepsRank reports whether a tensor with one element for each row keeps a last dimension of 1.
func (v Value) KeepsRank() bool { return v.Layout == PerRowKept }
