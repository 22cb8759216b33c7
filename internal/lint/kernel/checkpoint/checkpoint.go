// Package checkpoint holds what the code phase asks of an operator in any workflow.
package checkpoint

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Mark is what the generators leave where a person has to write. It is the same in code as in documents.
const Mark = markdown.Gap

// ReportMarks reports each Mark in the files.
func ReportMarks(pass *inspect.Pass, files []string) {
	for _, name := range files {
		text, _ := pass.Project.Text(name)
		number := 0
		for line := range strings.Lines(text) {
			number++
			_, task, ok := strings.Cut(line, Mark)
			if !ok {
				continue
			}
			said := message.New("a %s mark is left", Mark)
			if task = strings.Trim(task, ":： \t\n*/"); task != "" {
				said = message.New("%s: %.200s", said, task)
			}
			pass.Report(inspect.Issue{Path: name, Line: number, Key: "mark", Message: said, Help: message.New("write what the mark asks for, then delete it")})
		}
	}
}

// Convention is the doubt of a checkpoint that only the workflow asks for. An operator that was
// never written to the workflow breaks it without being wrong.
func Convention(op *project.Operator) inspect.Doubt {
	if op.Project.Files.Has(op.DesignPath()) || slices.Contains(op.Settings().Skip, "design") {
		return inspect.Certain
	}
	return inspect.AtMostNote
}

// RequireTests reports, at the given file, an operator that has no tests. They belong in dir.
func RequireTests(pass *inspect.Pass, file, dir string) {
	op := pass.Operator
	if len(op.Tests()) > 0 || len(op.ConfiguredTests()) > 0 {
		return
	}
	test := "test_" + op.Name + ".py"
	pass.Report(inspect.Issue{
		Path: file, Doubt: Convention(op),
		Message: message.New("%q has no %s", op.Name, test),
		Help:    message.New("write %s, or name its tests under tests in %s", path.Join(dir, test), config.FileName),
	})
}
