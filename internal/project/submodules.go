package project

import (
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Submodules returns the paths in .gitmodules.
func (p *Project) Submodules() []string {
	return Cached(p, "", "submodule paths", func() (paths []string) {
		for line := range strings.Lines(p.Content(".gitmodules")) {
			if key, value, ok := strings.Cut(line, "="); ok && strings.TrimSpace(key) == "path" {
				paths = append(paths, path.Clean(strings.Trim(value, " \t\n\"")))
			}
		}
		return paths
	})
}

// OutOfSight says where the operators may be of a repository in which opdev finds none. Of any other it says nothing.
func (p *Project) OutOfSight() message.Message {
	if len(p.Submodules()) == 0 || len(p.Operators()) > 0 {
		return message.None
	}
	return message.New("opdev does not look into submodules (%s); if one holds the kernels, use opdev in that repository", message.Some(p.Submodules(), 10))
}
