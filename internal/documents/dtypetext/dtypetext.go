// Package dtypetext finds the data types that a document names.
package dtypetext

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// In returns the data types that a text names, each once. Words that are also plain English or the type of
// a scalar, such as "half" and "int", count only in a text that is nothing but a list of types.
func In(text string) []string {
	var sure, all []string
	onlyTypes := true
	judged := map[string]bool{}
	for word := range markdown.Words(text) {
		name := dtype.Name(word)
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
	return xslices.Map(l, func(mention Mention) string { return mention.Name })
}
