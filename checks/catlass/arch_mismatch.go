package catlass

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/syntax"
	"github.com/ascend-opdev/opdev/internal/view"
)

var archMismatch = &checks.Rule{
	ID:       "catlass/arch-mismatch",
	Severity: checks.Warning,
	Summary:  "`CATLASS_ARCH` does not fit the operator's architecture tag",
	Why: "`CATLASS_ARCH` selects Catlass's copy routines: 2201 for `Arch::AtlasA2`, 3510 for `Arch::Ascend950`. With another value the templates " +
		"do not compile, or use the other chip's block sizes. A build that can set either value is not judged, and one that sets none is a note.",
	Bad: `-- CMakeLists.txt --
add_compile_definitions(CATLASS_ARCH=3510)
-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
using ArchTag = Catlass::Arch::AtlasA2;
`,
	Good: `-- CMakeLists.txt --
add_compile_definitions(CATLASS_ARCH=2201)
-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
using ArchTag = Catlass::Arch::AtlasA2;
`,
	Check: kernel.Check(checkArch),
}

func checkArch(pass kernel.Pass) {
	var first *syntax.Node
	var wanted []string
	for _, tag := range []string{"AtlasA2", "Ascend950"} {
		if i := slices.IndexFunc(pass.Named(tag), isCatlassTag); i >= 0 {
			first, wanted = pass.Named(tag)[i], append(wanted, archOfTag(tag))
		}
	}
	if first == nil || pass.Operator != nil && pass.Operator.Workflow() != project.Catlass {
		return
	}
	settings := archSettings(pass)
	for _, setting := range settings {
		if setting.value != "" && setting.value != archA2 && setting.value != arch950 && pass.Operator != nil {
			pass.Report(inspect.Issue{
				Path: setting.Path, Line: setting.Line, Key: "value " + setting.value,
				Message: fmt.Sprintf("CATLASS_ARCH is %q, which Catlass does not know, so it has no copy routines", setting.value),
				Help:    fmt.Sprintf("use %s for Arch::%s", wanted[len(wanted)-1], first.Text()),
			})
			return
		}
	}
	switch {
	case len(wanted) > 1 || slices.ContainsFunc(settings, func(s archSetting) bool { return s.value == wanted[0] }):
	case slices.ContainsFunc(settings, func(s archSetting) bool { return s.value == "" }):
		pass.Unknown(first, "the build computes CATLASS_ARCH")
	case len(settings) > 0:
		pass.At(first, inspect.Issue{
			Key: "tag",
			Message: fmt.Sprintf("Arch::%s needs CATLASS_ARCH=%s, and %s:%d sets %s, which selects the other chip's copy routines",
				first.Text(), wanted[0], settings[0].Path, settings[0].Line, settings[0].value),
			Help: "change the tag or the build's value, whichever is not for your chip",
		})
	case pass.Operator != nil:
		pass.At(first, inspect.Issue{
			Key: "unset", Doubt: inspect.AtMostNote,
			Message: "no build file sets CATLASS_ARCH, and recent Catlass leaves out its copy routines without it",
			Help:    fmt.Sprintf("add -DCATLASS_ARCH=%s to the kernel's compile options", wanted[0]),
		})
	}
}

func isCatlassTag(name *syntax.Node) bool { return name.Parent.Field("scope").Text() == "Arch" }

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
		settings = append(settings, project.Cached(p, dir+"/", "CATLASS_ARCH", func() []archSetting {
			files, _ := p.Files.Children(dir)
			files = slices.DeleteFunc(append(files, p.Files.Under(path.Join(dir, "cmake"))...), project.IsCpp)
			return settingsIn(p, files)
		})...)
	}
	return settings
}

func settingsIn(p *project.Project, files []string) []archSetting {
	const macro = "CATLASS_ARCH"
	var settings []archSetting
	for _, name := range files {
		if !project.IsBuildFile(name) && !project.IsCpp(name) {
			continue
		}
		text, _ := p.Text(name)
		if !strings.Contains(text, macro) {
			continue
		}
		number, isDefault := 0, strings.Contains(text, "DEFINED "+macro) || strings.Contains(text, "NOT "+macro) || strings.Contains(text, "ifndef "+macro)
		for line := range strings.Lines(text) {
			number++
			if !project.IsCpp(name) {
				line, _, _ = strings.Cut(line, "#")
			}
			before, after, ok := strings.Cut(line, macro)
			opener := strings.ToLower(strings.Join(strings.Fields(before), ""))
			assigns := strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==") && !project.IsCpp(name)
			if !ok || !assigns && (opener != "set(" && opener != "#define" || !strings.HasPrefix(after, " ")) {
				continue
			}
			value := strings.TrimLeft(after, `= "'`)
			value = value[:len(value)-len(strings.TrimLeft(value, "0123456789"))]
			// A default can be overridden from outside. Otherwise, passing the variable on to the compiler sets nothing.
			if isDefault || strings.Contains(after, "CACHE") {
				settings = append(settings, archSetting{project.Place{Path: name, Line: number}, ""})
			}
			if !strings.Contains(after, "${"+macro+"}") || !strings.Contains(strings.ToLower(text), "set(catlass_arch ") {
				settings = append(settings, archSetting{project.Place{Path: name, Line: number}, value})
			}
		}
	}
	return settings
}
