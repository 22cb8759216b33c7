package readme

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// Example returns the examples as one script whose line numbers are those of the page, or "".
func (d *Document) Example() string {
	var script strings.Builder
	line := 1
	for _, example := range d.Examples {
		script.WriteString(strings.Repeat("\n", example.Line-line) + example.Text)
		line = example.Line + strings.Count(example.Text, "\n")
	}
	return script.String()
}

func isExample(block *markdown.Block) bool {
	unmarked := block.Kind == markdown.Code && block.Language == "" && strings.Contains(markdown.Fold(block.Text), "import torch")
	return (block.IsPython() || unmarked) && block.Section.About(exampleWords...)
}

func withoutPrompts(code string) string {
	if !strings.HasPrefix(code, ">>>") && !strings.Contains(code, "\n>>>") {
		return code
	}
	var script strings.Builder
	prompted, inStatement := false, false
	for line := range strings.Lines(code) {
		inStatement = strings.HasPrefix(line, ">>>") || inStatement && strings.HasPrefix(line, "...")
		switch {
		case inStatement:
			prompted = true
			statement := line[len(">>>"):]
			if space, size := utf8.DecodeRuneInString(statement); space != '\n' && unicode.IsSpace(space) {
				statement = statement[size:]
			}
			script.WriteString(statement)
		case prompted:
			script.WriteByte('\n')
		default:
			script.WriteString(line)
		}
	}
	return script.String()
}
