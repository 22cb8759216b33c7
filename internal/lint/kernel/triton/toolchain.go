package triton

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// Version is a release of triton-ascend.
type Version [3]int

// Toolchain is what a repository says that it is compiled with.
type Toolchain struct {
	// versions are the releases of triton-ascend that it names.
	versions []Version
	// Forked means that it names FlagTree, a fork with an API of its own.
	Forked bool
}

// Split reports whether the repository names a release before the given one, and whether it names that or a later one.
func (t Toolchain) Split(at Version) (older, newer bool) {
	for _, version := range t.versions {
		before := slices.Compare(version[:], at[:]) < 0
		older = older || before
		newer = newer || !before
	}
	return older, newer
}

// pin matches a requirement as pip, conda or Poetry spell it, and captures its operator and its version.
var pin = pattern.Lazy(`(?i)triton[-_]ascend(?:\[[^\]]*\])?[\s"'(]*([=<>~][\s"'=<>~^]*)(\d+)\.(\d+)(?:\.(\d+))?`)

// ToolchainOf reads the lists of requirements in the folders above a module.
func ToolchainOf(p *project.Project, module string) Toolchain {
	var all Toolchain
	for _, dir := range view.Ancestors(module) {
		here := project.Cached(p, dir+"/", "triton toolchain", func() Toolchain { return toolchainIn(p, dir) })
		all.versions = append(all.versions, here.versions...)
		all.Forked = all.Forked || here.Forked
	}
	return all
}

func toolchainIn(p *project.Project, dir string) (found Toolchain) {
	files, _ := p.Files.Children(dir)
	for _, name := range slices.Concat(files, p.Files.Under(path.Join(dir, "requirements"))) {
		if !slices.Contains([]string{".txt", ".toml", ".cfg", ".yml", ".yaml"}, path.Ext(name)) && path.Base(name) != "setup.py" {
			continue
		}
		// Project.Text would make a fault of a file that may be no list of requirements at all.
		data, _ := p.Files.ReadFile(name)
		text, err := textfile.Decode(data)
		if err != nil {
			text = string(data) // a requirement is ASCII
		}
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			found.Forked = found.Forked || strings.Contains(strings.ToLower(line), "flagtree")
			if match := pin().FindStringSubmatch(line); match != nil {
				var version Version
				for i := range version {
					version[i], _ = strconv.Atoi(match[i+2])
				}
				if strings.Contains(match[1], "<") && !strings.Contains(match[1], "<=") {
					version[2]-- // just before it
				}
				found.versions = append(found.versions, version)
			}
		}
	}
	return found
}

// MaxGrid is the most programs that one launch can have, over all axes.
const MaxGrid = 65535

// AllBlocksParallel is the environment variable that lifts MaxGrid.
const AllBlocksParallel = "TRITON_ALL_BLOCKS_PARALLEL"

// LiftsGridLimit reports whether the module, a package above it or a configured build sets AllBlocksParallel.
func LiftsGridLimit(p *project.Project, module string) bool {
	for _, build := range p.Config.Builds {
		if value := strings.ToLower(build.Env[AllBlocksParallel]); value == "1" || value == "true" {
			return true
		}
	}
	return namesVariable(p, module) || slices.ContainsFunc(view.Ancestors(module), func(dir string) bool {
		return namesVariable(p, path.Join(dir, "__init__.py"))
	})
}

func namesVariable(p *project.Project, module string) bool {
	text, _ := p.Text(module)
	return strings.Contains(text, `"`+AllBlocksParallel+`"`) || strings.Contains(text, `'`+AllBlocksParallel+`'`)
}
