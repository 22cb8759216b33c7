// Package scaffold writes what a repository, and then each operator in it, starts with.
package scaffold

import (
	"embed"
	"net/url"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/cifiles"
	"github.com/ascend-opdev/opdev/internal/authoring/library"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

//go:embed templates
var templates embed.FS

// The forges that have a CI file.
const (
	GitHub = "github"
	GitLab = "gitlab"
)

// Options are the choices of init.
type Options struct {
	// Forge is GitHub or GitLab; any other gets no CI file.
	Forge string
	CI    cifiles.Options
	// Library names the package and the torch namespace of a new kernel root.
	Library       string
	SoC, Language string
	// HasOpDefs adds the keys to the configuration that a library of OpDef operators may want.
	HasOpDefs bool
}

// Forge tells GitHub from GitLab by the host in origin's address, else by the CI files that are there.
func Forge(p *project.Project, origin string) string {
	host := strings.ToLower(hostOf(origin))
	if strings.Contains(host, GitLab) || !strings.Contains(host, GitHub) && p.Files.Has(cifiles.GitLab.Path) {
		return GitLab
	}
	return GitHub
}

// hostOf reads a URL, or git's short form USER@HOST:PATH.
func hostOf(address string) string {
	if !strings.Contains(address, "://") {
		address = "ssh://" + strings.Replace(address, ":", "/", 1)
	}
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Hostname()
	}
	return ""
}

// Repository returns the configuration, the CI file and, where there is no code yet, a kernel root.
func Repository(p *project.Project, options Options) (*authoring.Draft, error) {
	opdefs := opdefOperators(p)
	options.HasOpDefs = len(opdefs) > 0
	draft := &authoring.Draft{Notes: libraryNotes(p, opdefs), Files: []authoring.File{{Path: config.FileName, Text: authoring.Render(templates, "opdev.yml.tmpl", options), Optional: true}}}
	if file, wanted := map[string]cifiles.File{GitHub: cifiles.GitHub, GitLab: cifiles.GitLab}[options.Forge]; wanted {
		content, err := file.Render(options.CI)
		switch {
		case err != nil:
			return nil, err
		case file != cifiles.GitLab || !p.Files.Has(file.Path):
			draft.Files = append(draft.Files, authoring.File{Path: file.Path, Text: string(content), Optional: true})
		case !p.Mentions(file.Path, "/opdev@"): // this one file is the whole of a project's pipeline, so not even --force replaces it
			draft.Notes = append(draft.Notes, message.New("%s is yours; add this to it, or to its include list:\n\n%s", file.Path, content))
		}
	}
	if !library.HasRoom(p) || slices.ContainsFunc(p.Files.Paths(), project.IsSource) {
		return draft, nil
	}
	root, err := library.New(p, options.Library, options.SoC)
	draft.Files = append(draft.Files, root...)
	return draft, err
}
