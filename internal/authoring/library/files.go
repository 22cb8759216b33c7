package library

import (
	"embed"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// DefaultName is what the workflows call a kernel root's package, and its C++ namespace.
const DefaultName = "ascend_kernel"

//go:embed templates
var templates embed.FS

// HasRoom reports whether a kernel root can be made at the top of the repository.
func HasRoom(p *project.Project) bool {
	isVisible := func(name string) bool { return !strings.HasPrefix(path.Base(name), ".") } // unlike .gitkeep, or what a killed run has left
	return len(p.NativeOperators()) == 0 && !slices.ContainsFunc(p.Files.Under("csrc"), isVisible) && !p.Files.Has("build.sh") && !p.Files.Has("CMakeLists.txt")
}

// New returns the files of a kernel root at the top of the repository. The name is that of its package and its torch namespace.
func New(p *project.Project, name, soc string) ([]authoring.File, error) {
	data := struct{ Library, SoC, Catlass string }{name, soc, p.Config.CatlassPath}
	file := func(path, template string) authoring.File {
		return authoring.File{Path: path, Text: authoring.Render(templates, template+".tmpl", data), Executable: path == "build.sh"}
	}
	gitignore, err := ignoring(p, "/build/", "/output/", "/opdev-out/", "/catlass/", "__pycache__/")
	return []authoring.File{
		file("build.sh", "build.sh"),
		file("CMakeLists.txt", "top.cmake"),
		file("cmake/config_ascend.cmake", "config_ascend.cmake"),
		file("cmake/config_envs.cmake", "config_envs.cmake"),
		file("csrc/CMakeLists.txt", "csrc.cmake"),
		file("csrc/ops.h", "ops.h"),
		file("csrc/register.cpp", "register.cpp"),
		LaunchHelper("."),
		file("python/setup.py", "setup.py"),
		file("python/"+name+"/__init__.py", "package.py"),
		gitignore,
	}, err
}

// LaunchHelper returns the header that defines EXEC_KERNEL_CMD, for the kernel root in a folder.
func LaunchHelper(root string) authoring.File {
	return authoring.File{Path: path.Join(root, "csrc/utils/torch_kernel_helper.h"), Text: authoring.Render(templates, "torch_kernel_helper.h.tmpl", nil)}
}

// ignoring returns .gitignore with those of the patterns that it lacks.
func ignoring(p *project.Project, patterns ...string) (authoring.File, error) {
	return authoring.Edited(p, ".gitignore", func(text string) ([]textfile.Edit, error) {
		var added strings.Builder
		for _, pattern := range patterns {
			if !slices.Contains(strings.Fields(text), pattern) {
				added.WriteString(pattern + "\n")
			}
		}
		if added.Len() > 0 && text != "" && !strings.HasSuffix(text, "\n") {
			return []textfile.Edit{textfile.Insert(len(text), "\n"+added.String())}, nil
		}
		return []textfile.Edit{textfile.Insert(len(text), added.String())}, nil
	})
}
