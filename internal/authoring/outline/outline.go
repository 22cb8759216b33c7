// Package outline writes the design that a new operator starts with, and has a model fill it in.
package outline

import (
	"embed"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/project"
)

//go:embed templates
var templates embed.FS

// Design returns the outline of a design, with authoring.Mark wherever its author has to decide.
// The language is "zh" or "en".
func Design(name string, workflow project.Workflow, target chip.Chip, language string) string {
	if language != "zh" {
		language = "en"
	}
	return authoring.Render(templates, string(workflow)+"."+language+".md.tmpl", struct {
		Name string
		chip.Chip
	}{name, target})
}
