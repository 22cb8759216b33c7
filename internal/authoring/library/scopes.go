package library

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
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

// Block is a use of TORCH_LIBRARY or one of its kin.
type Block struct {
	macro string
	// arguments are the namespace, any dispatch key, and the variable.
	arguments []string
	// Open and Close are the offsets of its braces.
	Open, Close int
}

// Namespace returns the block's torch namespace.
func (b Block) Namespace() string { return b.arguments[0] }

// Variable returns the name on which def and impl are called.
func (b Block) Variable() string { return b.arguments[len(b.arguments)-1] }

// Takes reports whether an entry of this kind for the chip belongs in the block.
func (b Block) Takes(kind project.EntryKind) bool {
	if kind == project.Def {
		return !strings.Contains(b.macro, "_IMPL")
	}
	return slices.Contains(b.arguments, "PrivateUse1")
}

// Blocks returns the registration blocks of a C++ file.
func Blocks(text string) []Block {
	var blocks []Block
	var block Block
	depth := 0
	for token := range syntax.CppTokens(text) {
		switch {
		case token.Kind == syntax.Word && strings.HasPrefix(token.Text, "TORCH_LIBRARY"):
			block, depth = Block{macro: token.Text}, 0
		case block.macro == "":
		case token.Text == "{":
			if depth++; depth == 1 {
				block.Open = token.Start
			}
		case token.Text == "}":
			if depth--; depth == 0 && len(block.arguments) >= 2 {
				block.Close = token.Start
				blocks, block = append(blocks, block), Block{}
			}
		case token.Kind == syntax.Word && depth == 0:
			block.arguments = append(block.arguments, token.Text)
		}
	}
	return blocks
}
