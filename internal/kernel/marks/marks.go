// Package marks finds the marks that the generators leave in code where a person has to write.
package marks

import (
	"fmt"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/inspect"
)

// Report reports each mark in the files.
func Report(pass *inspect.Pass, files []string) {
	for _, name := range files {
		text, _ := pass.Project.Text(name)
		number := 0
		for line := range strings.Lines(text) {
			number++
			if _, task, ok := strings.Cut(line, markdown.Gap); ok {
				pass.Report(inspect.Issue{
					Path: name, Line: number, Key: "mark",
					Message: strings.TrimSuffix(fmt.Sprintf("a %s mark is left: %s", markdown.Gap, strings.Trim(task, ":： \t\n*/")), ": "),
					Help:    "write what the mark asks for, then delete it",
				})
			}
		}
	}
}
