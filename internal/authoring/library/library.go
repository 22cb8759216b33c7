// Package library knows a kernel root's shared files: what they say of how operators join it, and what a new one starts with.
package library

import (
	"cmp"
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/launch"
)

// Library is what a kernel root's files say of how operators join it. A file that it lacks is "".
type Library struct {
	Header, Registry, SourceList string
	// CppNamespace holds the host functions, and TorchNamespace the schemas.
	CppNamespace, TorchNamespace string
	// LaunchHeader is the name of the header that defines EXEC_KERNEL_CMD.
	LaunchHeader string
}

// Of reads a kernel root.
func Of(root *project.Root) Library {
	p, l := root.Project, Library{CppNamespace: DefaultName}
	l.Header, l.Registry = root.Header(), root.Registry()
	for _, name := range root.FrameworkFiles() {
		if path.Base(name) == "CMakeLists.txt" {
			l.SourceList = cmp.Or(l.SourceList, name)
		}
	}
	if l.Header == "" && l.Registry != "" {
		l.Header = declaringHeader(p, l.Registry)
	}
	if l.Header != "" {
		header, _ := p.Text(l.Header)
		l.CppNamespace = cpp.NamespacesOf(header).Innermost().Name
	}
	registry, _ := p.Text(l.Registry)
	if blocks := Blocks(registry); len(blocks) > 0 {
		l.TorchNamespace = blocks[0].Namespace()
	}
	for _, name := range p.Files.Under(root.Dir) {
		if project.IsHeader(name) && strings.Contains(path.Base(name), "helper") && isOwn(p, name) && p.Mentions(name, "define "+launch.KernelCommand) {
			l.LaunchHeader = path.Base(name)
			break
		}
	}
	return l
}

func isOwn(p *project.Project, name string) bool { return !p.Ignored(name) && !project.IsTest(name) }

// declaringHeader returns the header from which a registration source knows the most of its functions, or "".
func declaringHeader(p *project.Project, registry string) string {
	registered := map[string]bool{}
	for _, entry := range p.EntriesOf(registry) {
		registered[entry.Function] = true
	}
	best, most := "", 0
	for _, name := range p.Uses(registry) {
		count := 0
		for _, entry := range p.EntriesOf(name) {
			if entry.Kind == project.Declaration && registered[entry.Function] {
				count++
			}
		}
		// A header with one of them is that operator's own.
		if count > max(most, 1) {
			best, most = name, count
		}
	}
	return best
}
