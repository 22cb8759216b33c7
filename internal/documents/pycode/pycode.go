// Package pycode parses the Python in documents, which is often typed with a Chinese input method or pasted from a web page.
package pycode

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

// Code is parsed Python.
type Code struct {
	// File holds the code in ASCII punctuation where only that makes it valid, else as it is written.
	*syntax.File
	// ErrorLine is the line of the first syntax error in the code as it is written, or zero.
	ErrorLine int
}

// Parse reads a piece of Python.
func Parse(text string) (Code, error) {
	written, err := syntax.ParsePython(text)
	if err != nil || !written.Root.Broken {
		return Code{File: written}, err
	}
	code := Code{written, firstError(written.Root).Line}
	// Curly quotes come last, since they may stand inside a string.
	folded := markdown.Fold(text)
	for _, mended := range slices.Compact([]string{text, folded, markdown.StraightenQuotes(folded)})[1:] {
		if file, err := syntax.ParsePython(mended); err == nil && !file.Root.Broken {
			code.File = file
			break
		}
	}
	return code, nil
}

// firstError returns the innermost node of the first syntax error under a broken node.
func firstError(node *syntax.Node) *syntax.Node {
	for {
		i := slices.IndexFunc(node.Children, func(child *syntax.Node) bool { return child.Broken })
		if i < 0 {
			return node
		}
		node = node.Children[i]
	}
}
