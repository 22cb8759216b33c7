package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

// BuildLines returns the lines of the kernel root's CMake files and scripts that name the operator, other than comments.
func BuildLines(op *project.Operator) []Fact {
	var found []Fact
	for _, name := range op.Project.Files.Under(op.Root().Dir) {
		if op.Project.Ignored(name) || !project.IsBuildFile(name) && path.Ext(name) != ".sh" || !view.Within(name, op.Dir) && op.Project.OperatorOf(name) != nil {
			continue
		}
		for i, line := range op.Project.BuildCode(name) {
			if slices.ContainsFunc(slices.Collect(markdown.Words(line)), func(word string) bool { return markdown.Squeeze(word) == markdown.Squeeze(op.Name) }) {
				found = append(found, Fact{Place: project.Place{Path: name, Line: i + 1}, Code: strings.TrimSpace(line)})
			}
		}
	}
	return found
}
