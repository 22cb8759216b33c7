// Package pycode parses the Python in documents, which is often typed with a Chinese input method or pasted from a web page.
package pycode

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Code is parsed Python.
type Code struct {
	// File holds the code in ASCII punctuation where only that makes it valid, else as it is written.
	*syntax.File
	// Valid reports whether Python accepts the code in File.
	Valid bool
	// ErrorLine is the line of the first syntax error in the code as it is written, or zero.
	ErrorLine int
}

// Parse reads a piece of Python.
func Parse(text string) (Code, error) {
	written, err := syntax.ParsePython(text)
	if err != nil {
		return Code{}, err
	}
	line := errorLine(written)
	if line == 0 {
		return Code{written, true, 0}, nil
	}
	// Curly quotes come last, since they may stand inside a string.
	folded := markdown.Fold(text)
	for _, mended := range slices.Compact([]string{text, folded, markdown.StraightenQuotes(folded)})[1:] {
		if file, err := syntax.ParsePython(mended); err == nil && errorLine(file) == 0 {
			return Code{file, true, line}, nil
		}
	}
	return Code{written, false, line}, nil
}

// errorLine also finds two errors that the grammar lets through: a number such as 033, and uneven indentation.
func errorLine(file *syntax.File) int {
	if file.Root.Broken {
		return file.Root.FirstError().Line
	}
	if line := unevenLine(file, file.Root); line > 0 {
		return line
	}
	for node := range file.Root.All("integer", "block") {
		if node.Is("integer") && hasLeadingZero(node.Text()) {
			return node.Line
		}
		if line := unevenLine(file, node); line > 0 {
			return line
		}
	}
	return 0
}

func hasLeadingZero(number string) bool {
	return number[0] == '0' && strings.Trim(number, "0_") != "" && strings.Trim(number, "0123456789_") == ""
}

// unevenLine returns the line of the first statement that is not indented as the first of its block is, or zero.
func unevenLine(file *syntax.File, block *syntax.Node) int {
	var indents []string
	for _, statement := range block.Operands() {
		before := strings.TrimRight(file.Text[:statement.Start], " \t")
		if before != "" && (!strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\\\n")) {
			continue // it does not start its line
		}
		if indents = append(indents, file.Text[len(before):statement.Start]); indents[len(indents)-1] != indents[0] {
			return statement.Line
		}
	}
	return 0
}
