package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// Value is an argument or an output.
type Value struct {
	// Type and Default are as in a schema. Type is empty where it is unknown.
	Name, Type, Default  string
	Mutable, KeywordOnly bool
	Layout               Layout
	// Dtype is set for a tensor whose dtype is not the case's.
	Dtype string
	// Relation is set for one whose Layout is Derived.
	Relation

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

// IsSingle reports whether the tensor has one element where the first input has a row.
func (v Value) IsSingle() bool { return v.IsPerRow() || v.Layout == Derived && v.Times == 0 }

// IsDerived reports whether the tensor has a Relation.
func (v Value) IsDerived() bool { return v.Layout == Derived }

// IsBroadcast reports whether the host must expand the tensor.
func (v Value) IsBroadcast() bool { return v.Layout == Broadcast }

// KeepsRank reports whether a tensor with one element for each row keeps a last dimension of 1.
func (v Value) KeepsRank() bool { return v.Layout == PerRowKept }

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

// List returns the names of the values, with commas between them.
func List(values []Value) string { return strings.Join(Names(values), ", ") }

func nameOf(v Value) string { return v.Name }

// RowOf returns what a design's table says of an argument, which is nothing if it has no row for it.
func RowOf(rows []design.Parameter, name string) design.Parameter {
	for _, fits := range []func(design.Parameter) bool{
		func(row design.Parameter) bool { return row.Name == name },
		func(row design.Parameter) bool {
			return markdown.Squeeze(row.Name) == markdown.Squeeze(name) || name == "self" && row.Name == "input"
		},
	} {
		if i := slices.IndexFunc(rows, fits); i >= 0 {
			return rows[i]
		}
	}
	return design.Parameter{}
}

// ArgumentOf reads a parameter of a signature in any language. What it leaves out comes from the design, which may be nil.
func ArgumentOf(p signature.Parameter, doc *design.Document) Value {
	v := Value{Name: p.Name, Default: literal(p.Default), KeywordOnly: p.KeywordOnly}
	if doc != nil {
		v.row = RowOf(doc.Parameters, p.Name)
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
	switch {
	case v.Type != "":
	case v.row.Tensor || p.Type == "" && v.row.Type == "" && v.Default == "":
		v.Type = "Tensor"
	case v.Default == "True" || v.Default == "False":
		v.Type = "bool"
	case isWhole:
		v.Type = "int"
	case isNumber(v.Default):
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
	if number := strings.TrimRight(text, "fFlLuU"); isNumber(number) { // without C++'s suffixes
		return number
	}
	return text
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// FitsSchema reports whether a schema can hold the value's default. Python also has such ones as torch.float16.
func (v Value) FitsSchema() bool {
	return v.Default == "" || isConstant(v.Default) && !strings.Contains(v.Default, "torch.") && !strings.Contains(v.Default, "(")
}

func whole(text string) (int64, bool) {
	value, err := strconv.ParseInt(text, 10, 64)
	return value, err == nil
}

func schemaType(written string) string {
	lower := strings.ToLower(written)
	has := func(parts ...string) bool {
		return naming.Contains(lower, parts...)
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
