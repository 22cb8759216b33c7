// Package scaffold writes what a repository, and then each operator in it, starts with.
package scaffold

import (
	"embed"
	"slices"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/cifiles"
	"github.com/ascend-opdev/opdev/internal/authoring/library"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
)

//go:embed templates
var templates embed.FS

// Options are the choices of init.
type Options struct {
	// Forge is one of the constants; any other gets no CI file.
	Forge string
	CI    cifiles.Options
	// Library names the package and the torch namespace of a new kernel root.
	Library       string
	SoC, Language string
	// HasOpDefs adds the keys to the configuration that a library of OpDef operators may want.
	HasOpDefs bool
}

// Repository returns the configuration, the CI file and, where there is no code yet, a kernel root.
func Repository(p *project.Project, options Options) (*authoring.Draft, error) {
	opdefs := opdefOperators(p)
	options.HasOpDefs = len(opdefs) > 0
	draft := &authoring.Draft{Notes: libraryNotes(p, opdefs), Files: []authoring.File{{Path: config.FileName, Text: authoring.Render(templates, "opdev.yml.tmpl", options), Optional: true}}}
	if err := addPipeline(draft, p, options); err != nil {
		return nil, err
	}
	if !library.HasRoom(p) || slices.ContainsFunc(p.Files.Paths(), project.IsSource) {
		return draft, nil
	}
	root, err := library.New(p, options.Library, options.SoC)
	draft.Files = append(draft.Files, root...)
	return draft, err
}
