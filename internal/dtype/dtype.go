// Package dtype knows the names that documents give to data types.
package dtype

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// Name returns PyTorch's name for a data type, such as "float16" for "FP16" or "torch.half"; or "".
func Name(word string) string {
	word = strings.ToLower(strings.TrimSpace(word))
	for _, prefix := range []string{"torch.", "tl.", "np.", "ge::", "dt_", "acl_", "at::k", "torch::k"} {
		word = strings.TrimPrefix(word, prefix)
	}
	switch word = strings.TrimSuffix(word, "_t"); word {
	case "float16", "fp16", "f16", "half":
		return "float16"
	case "bfloat16", "bf16", "bfp16":
		return "bfloat16"
	case "float32", "fp32", "f32", "float":
		return "float32"
	case "float64", "fp64", "double":
		return "float64"
	case "long":
		return "int64"
	case "int":
		return "int32"
	case "short":
		return "int16"
	case "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "complex64", "complex128", "float8_e4m3fn", "float8_e5m2":
		return word
	}
	return ""
}

// In returns the data types that a text names, each once. Words that are also plain English or the type of
// a scalar, such as "half" and "int", count only in a text that is nothing but a list of types.
func In(text string) []string {
	var sure, all []string
	onlyTypes := true
	judged := map[string]bool{}
	for word := range markdown.Words(text) {
		name := Name(word)
		switch {
		case name == "":
			onlyTypes = onlyTypes && (word == "torch" || word == "and" || word == "or")
			continue
		case judged[word]:
			continue
		case !slices.Contains(all, name):
			all = append(all, name)
		}
		judged[word] = true
		if (strings.ContainsAny(word, "123468") || name == "bool" || strings.Contains(text, "torch."+word)) && !slices.Contains(sure, name) {
			sure = append(sure, name)
		}
	}
	if onlyTypes {
		return all
	}
	return sure
}

// Size returns the bytes of one element.
func Size(name string) int64 {
	switch name {
	case "float16", "bfloat16", "int16", "uint16":
		return 2
	case "float32", "int32", "uint32":
		return 4
	case "float64", "int64", "uint64", "complex64":
		return 8
	case "complex128":
		return 16
	}
	return 1
}

// Mention is a data type with the line that names it.
type Mention struct {
	Name string
	Line int
}

// List is a set of data types in the order in which a document names them.
type List []Mention

// Add adds the names that the list lacks.
func (l *List) Add(line int, names ...string) {
	for _, name := range names {
		if !l.Has(name) {
			*l = append(*l, Mention{name, line})
		}
	}
}

// Merge adds the mentions of another list.
func (l *List) Merge(other List) {
	for _, mention := range other {
		l.Add(mention.Line, mention.Name)
	}
}

// Has reports whether the list has the data type.
func (l List) Has(name string) bool {
	return slices.ContainsFunc(l, func(m Mention) bool { return m.Name == name })
}

// Names returns the data types without their lines.
func (l List) Names() []string {
	names := make([]string, len(l))
	for i, mention := range l {
		names[i] = mention.Name
	}
	return names
}
