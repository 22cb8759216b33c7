package project

import (
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cmake"
	"github.com/ascend-opdev/opdev/internal/text/shell"
)

// CMake returns the commands of a CMake file. One that cannot be read has none.
func (p *Project) CMake(name string) cmake.File {
	return Cached(p, name, "cmake commands", func() cmake.File {
		text, _ := p.Text(name)
		return cmake.Parse(text)
	})
}

// BuildCode returns the lines of a CMake file or a build script, without their comments.
func (p *Project) BuildCode(name string) []string {
	text, _ := p.Text(name)
	if path.Ext(name) == ".sh" {
		return strings.Split(shell.Code(text), "\n")
	}
	if !IsPython(name) {
		return strings.Split(cmake.Code(text), "\n")
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i], _, _ = strings.Cut(line, "#")
	}
	return lines
}
