package spec

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

const keywords = `alignas alignof and as asm assert async auto await bitand bitor bool break case catch char class compl concept const constexpr
	continue decltype def default del delete do double elif else enum except explicit export extern false finally float for friend from global goto
	half if import in inline int is lambda long mutable namespace new noexcept nonlocal not nullptr operator or pass private protected public raise
	register requires return short signed sizeof static struct switch template this throw true try typedef typeid typename union unsigned using
	virtual void volatile while with xor yield False None True`

// IsKeyword reports whether C++, AscendC or Python reserves the word.
func IsKeyword(word string) bool {
	return slices.Contains(strings.Fields(keywords), word)
}

// pythonNames are what the generated Python needs for something else.
const pythonNames = "torch reference"

// isName reports whether an argument or a result can have this name in all the generated code.
func isName(word string) bool {
	return markdown.IsIdentifier(word) && !IsKeyword(word) && !slices.Contains(strings.Fields(pythonNames), word)
}
