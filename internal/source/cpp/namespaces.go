package cpp

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Namespace is the body of a C++ namespace.
type Namespace struct {
	// Name is the full one, such as "lib::ops".
	Name string
	// Open and Close are the offsets of its braces.
	Open, Close int
}

// Namespaces are those of a file that are closed, each before any that holds it.
type Namespaces []Namespace

// NamespacesOf returns the named namespaces of a C++ file.
func NamespacesOf(text string) Namespaces {
	type scope struct {
		// path names the namespaces that are open in it.
		path    string
		brace   int
		isNamed bool
	}
	var all Namespaces
	var words []string // of the statement so far
	open := []scope{{}}
	for token := range syntax.CppTokens(text) {
		switch current := open[len(open)-1]; {
		case token.Kind == syntax.Word:
			words = append(words, token.Text)
		case token.Text == "{":
			inner := scope{path: current.path, brace: token.Start}
			if i := slices.Index(words, "namespace"); i >= 0 && i < len(words)-1 && len(current.path) < longestNamespace {
				inner.path, inner.isNamed = strings.TrimPrefix(current.path+"::"+strings.Join(words[i+1:], "::"), "::"), true
			}
			open, words = append(open, inner), nil
		case token.Text == "}" && len(open) > 1:
			if open = open[:len(open)-1]; current.isNamed {
				all = append(all, Namespace{current.path, current.brace, token.Start})
			}
		case token.Text == ";":
			words = nil
		}
	}
	return all
}

// longestNamespace is far above any real name, and keeps endless nesting from taking all memory.
const longestNamespace = 1024

// At returns the name of the namespace that is open at an offset.
func (all Namespaces) At(offset int) string {
	for _, namespace := range all {
		if namespace.Open < offset && offset <= namespace.Close {
			return namespace.Name
		}
	}
	return ""
}

// Innermost returns the first of the deepest namespaces, which has no name if there is none.
func (all Namespaces) Innermost() Namespace {
	if len(all) == 0 {
		return Namespace{}
	}
	return slices.MaxFunc(all, func(a, b Namespace) int { return strings.Count(a.Name, "::") - strings.Count(b.Name, "::") })
}
