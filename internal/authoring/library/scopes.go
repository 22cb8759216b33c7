package library

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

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
