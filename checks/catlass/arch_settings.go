package catlass

import (
	"path"
	"slices"
	"strings"

	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

const archMacro = "CATLASS_ARCH"

// archSetting is a place that gives CATLASS_ARCH a value, which is "" if it is computed.
type archSetting struct {
	project.Place
	value string
}

// archSettings returns the settings nearest to the unit: its own, else those of the folders above it.
func archSettings(pass kernel.Pass) []archSetting {
	p, own := pass.Project, pass.Sources
	if pass.Operator != nil {
		own = pass.Operator.Files()
	}
	if settings := settingsIn(p, own); len(settings) > 0 {
		return settings
	}
	var settings []archSetting
	for _, dir := range view.Ancestors(pass.Files[0].Path) {
		settings = append(settings, project.Cached(p, dir+"/", archMacro, func() []archSetting {
			files, _ := p.Files.Children(dir)
			files = slices.DeleteFunc(append(files, p.Files.Under(path.Join(dir, "cmake"))...), project.IsCpp)
			return settingsIn(p, files)
		})...)
	}
	return settings
}

func settingsIn(p *project.Project, files []string) (settings []archSetting) {
	for _, name := range files {
		if !project.IsBuildFile(name) && !project.IsCpp(name) {
			continue
		}
		if text, _ := p.Text(name); strings.Contains(text, archMacro) {
			settings = append(settings, settingsOf(name, archLines(p, name))...)
		}
	}
	return settings
}

// archLine is a line of a build file, or a directive, cut at archMacro. It has no comment, and no spaces before the cut.
type archLine struct {
	number        int
	before, after string
}

func archLines(p *project.Project, name string) (lines []archLine) {
	add := func(number int, code string) {
		if before, after, ok := strings.Cut(code, archMacro); ok && !strings.HasSuffix(before, "_") && !strings.HasPrefix(after, "_") {
			lines = append(lines, archLine{number, strings.ToLower(strings.Join(strings.Fields(before), "")), after})
		}
	}
	if project.IsCpp(name) {
		text, _ := p.Text(name)
		for token := range syntax.CppTokens(text) {
			if token.Kind == syntax.Directive {
				keyword, rest := syntax.SplitDirective(token.Text)
				add(token.Line, "#"+keyword+rest)
			}
		}
		return lines
	}
	for i, code := range p.BuildCode(name) {
		add(i+1, code)
	}
	return lines
}

// declares recognises set(CATLASS_ARCH 2201) and #define CATLASS_ARCH 2201.
func (l archLine) declares() bool { return l.before == "set(" || l.before == "#define" }

// assigns recognises CATLASS_ARCH=2201, with or without -D.
func (l archLine) assigns() bool {
	return strings.HasPrefix(l.after, "=") && !strings.HasPrefix(l.after, "==")
}

// allowsOverride recognises what makes the file's value a mere default.
func (l archLine) allowsOverride() bool {
	return strings.HasSuffix(l.before, "defined") || strings.HasSuffix(l.before, "not") || strings.HasSuffix(l.before, "defined(") ||
		l.before == "#ifndef" || strings.Contains(l.after, "CACHE")
}

func settingsOf(name string, lines []archLine) (settings []archSetting) {
	isDeclared, isDefault := slices.ContainsFunc(lines, archLine.declares), slices.ContainsFunc(lines, archLine.allowsOverride)
	for _, line := range lines {
		passesOn := isDeclared && strings.Contains(line.after, "${"+archMacro+"}")
		if !line.declares() && !line.assigns() || passesOn {
			continue
		}
		place, value := project.Place{Path: name, Line: line.number}, strings.TrimLeft(line.after, "= \t\"'")
		if isDefault {
			settings = append(settings, archSetting{place, ""})
		}
		settings = append(settings, archSetting{place, strings.TrimSuffix(value, strings.TrimLeft(value, "0123456789"))})
	}
	return settings
}
