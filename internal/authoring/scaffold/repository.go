// Package scaffold writes what a repository, and then each operator in it, starts with.
package scaffold

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/code"
	"github.com/ascend-opdev/opdev/internal/cifiles"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
)

//go:embed templates
var templates embed.FS

// Options are the choices of init.
type Options struct {
	// Forge is "github", "gitlab" or "none".
	Forge string
	CI    cifiles.Options
	// Library names the package and the torch namespace of a new kernel root.
	Library       string
	SoC, Language string
	// Force replaces a configuration or a workflow that is already there.
	Force bool
}

// Forge tells GitHub from GitLab by the host in origin's address, else by the CI files that are there.
func Forge(p *project.Project, origin string) string {
	_, address, hasScheme := strings.Cut(strings.ToLower(origin), "://")
	if !hasScheme {
		address = strings.ToLower(origin)
	}
	host, _, _ := strings.Cut(strings.Replace(address, ":", "/", 1), "/")
	if strings.Contains(address, "@") {
		host, _, _ = strings.Cut(strings.ReplaceAll(address[strings.IndexByte(address, '@'):], ":", "/"), "/")
	}
	if strings.Contains(host, "gitlab") || !strings.Contains(host, "github") && p.Files.Has(cifiles.GitLab.Path) {
		return "gitlab"
	}
	return "github"
}

// Repository returns the configuration, the CI file and, where there is no code yet, a kernel root.
func Repository(p *project.Project, options Options) (*authoring.Draft, error) {
	draft := &authoring.Draft{}
	add := func(name, text string) {
		if existing, ok := p.Text(name); ok && existing != text && !options.Force {
			draft.Notes = append(draft.Notes, name+" is already there and is kept; --force replaces it")
			return
		}
		draft.Files = append(draft.Files, authoring.File{Path: name, Text: text})
	}
	add(config.FileName, authoring.Render(templates, "opdev.yml.tmpl", options))
	if file, wanted := map[string]cifiles.File{"github": cifiles.GitHub, "gitlab": cifiles.GitLab}[options.Forge]; wanted {
		content, err := file.Render(options.CI)
		if err != nil {
			return nil, err
		}
		// This one file is the whole of a project's pipeline, so not even --force replaces it.
		if existing, ok := p.Text(file.Path); !ok || file != cifiles.GitLab {
			add(file.Path, string(content))
		} else if !strings.Contains(existing, "/opdev@") {
			draft.Notes = append(draft.Notes, fmt.Sprintf("%s is yours; add this to it, or to its include list:\n\n%s", file.Path, content))
		}
	}
	if hasRoomForRoot(p) && !slices.ContainsFunc(p.Files.Paths(), project.IsSource) {
		root, err := kernelRoot(p, options.Library, options.SoC)
		draft.Files = append(draft.Files, root...)
		return draft, err
	}
	return draft, nil
}

func hasRoomForRoot(p *project.Project) bool {
	return len(p.NativeOperators()) == 0 && !p.Files.HasDir("csrc") && !p.Files.Has("build.sh") && !p.Files.Has("CMakeLists.txt")
}

func kernelRoot(p *project.Project, library, soc string) ([]authoring.File, error) {
	data := map[string]string{"Library": library, "SoC": soc, "Catlass": p.Config.CatlassPath}
	files := []authoring.File{code.LaunchHelper(".")}
	for _, file := range [][2]string{
		{"build.sh", "build.sh"}, {"CMakeLists.txt", "top.cmake"},
		{"cmake/config_ascend.cmake", "config_ascend.cmake"}, {"cmake/config_envs.cmake", "config_envs.cmake"},
		{"csrc/CMakeLists.txt", "csrc.cmake"}, {"csrc/ops.h", "ops.h"}, {"csrc/register.cpp", "register.cpp"},
		{"python/setup.py", "setup.py"}, {"python/" + library + "/__init__.py", "package.py"},
	} {
		files = append(files, authoring.File{Path: file[0], Text: authoring.Render(templates, file[1]+".tmpl", data), Executable: file[0] == "build.sh"})
	}
	ignored, _ := p.Text(".gitignore")
	lines := ""
	for _, line := range []string{"/build/", "/output/", "/opdev-out/", "/catlass/", "__pycache__/"} {
		if !slices.Contains(strings.Fields(ignored), line) {
			lines += line + "\n"
		}
	}
	if ignored != "" && !strings.HasSuffix(ignored, "\n") && lines != "" {
		lines = "\n" + lines
	}
	existing, _ := p.Files.ReadFile(".gitignore") // one that is absent is empty
	gitignore, err := authoring.Edited(".gitignore", existing, []authoring.Edit{{Start: len(ignored), End: len(ignored), Text: lines}})
	return append(files, gitignore), err
}
