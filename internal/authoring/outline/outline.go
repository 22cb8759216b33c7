// Package outline writes the design that a new operator starts with, and has a model fill it in.
package outline

import (
	"embed"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

//go:embed templates
var templates embed.FS

// Design returns the outline of a design, with authoring.Mark wherever its author has to decide.
func Design(name string, workflow project.Workflow, target chip.Chip, language message.Language) string {
	return authoring.Render(templates, string(workflow)+language.Pick(".en.md.tmpl", ".zh.md.tmpl"), struct {
		Name string
		chip.Chip
	}{name, target})
}
