package project

import (
	"path"
	"strings"
)

// BuildStyle is the kind of a build.sh.
type BuildStyle int

// The styles.
const (
	// OwnBuild is any other script, which is given the SoC.
	OwnBuild BuildStyle = iota
	// LibraryBuild takes --pkg, --soc and --ops, as in CANN's operator libraries.
	LibraryBuild
	// ProjectBuild is that of a project which msopgen made, and takes nothing.
	ProjectBuild
)

// BuildStyle returns that of the build.sh in a folder. The last two make a custom package.
func (p *Project) BuildStyle(dir string) BuildStyle {
	script := p.buildScript(dir)
	switch {
	case strings.Contains(script, "--pkg") && strings.Contains(script, "--soc") && strings.Contains(script, "--ops"):
		return LibraryBuild
	case p.Files.Has(path.Join(dir, "CMakePresets.json")) && strings.Contains(script, "build_out"):
		return ProjectBuild
	}
	return OwnBuild
}

// buildScript returns the text of the build.sh in a folder and of the scripts that it sources, where its options may be.
func (p *Project) buildScript(dir string) string {
	texts := []string{p.Content(path.Join(dir, "build.sh"))}
	for line := range strings.Lines(texts[0]) {
		words := strings.Fields(line)
		if len(words) < 2 || words[0] != "source" && words[0] != "." {
			continue
		}
		sourced := strings.Trim(words[1], `"'`)
		if strings.HasPrefix(sourced, "$") { // the variable holds the script's own folder
			_, sourced, _ = strings.Cut(sourced, "/")
		}
		if name := path.Join(dir, sourced); p.Files.Has(name) {
			texts = append(texts, p.Content(name))
		}
	}
	return strings.Join(texts, "\n")
}
