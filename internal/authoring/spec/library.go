package spec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

// Library is what a kernel root's files say of how operators join it. A file that it lacks is "".
type Library struct {
	Header, Registry, SourceList string
	// CppNamespace holds the host functions, and TorchNamespace the schemas.
	CppNamespace, TorchNamespace string
	// Package is the Python package that loads the library.
	Package string
	// LaunchHeader is the header that defines EXEC_KERNEL_CMD.
	LaunchHeader string
}

// LibraryOf reads a kernel root.
func LibraryOf(root *project.Root) Library {
	p, l := root.Project, Library{}
	most := -1
	for _, name := range root.FrameworkFiles() {
		switch base := path.Base(name); {
		case base == "ops.h":
			l.Header = cmp.Or(l.Header, name)
		case base == "CMakeLists.txt":
			l.SourceList = cmp.Or(l.SourceList, name)
		case p.Mentions(name, "TORCH_LIBRARY") && len(p.EntriesOf(name)) > most:
			l.Registry, most = name, len(p.EntriesOf(name))
		}
	}
	if l.Header == "" && l.Registry != "" {
		l.Header = declaringHeader(p, l.Registry)
	}
	header, _ := p.Text(l.Header)
	l.CppNamespace, _ = InnermostNamespace(header)
	if l.Header == "" {
		l.CppNamespace = "ascend_kernel"
	}
	registry, _ := p.Text(l.Registry)
	if blocks := Blocks(registry); len(blocks) > 0 {
		l.TorchNamespace = blocks[0].Arguments[0]
	}
	for _, name := range p.Files.Under(root.Dir) {
		switch base := path.Base(name); {
		case p.Ignored(name) || project.IsTest(name):
		case base == "__init__.py" && p.Mentions(name, "load_library"):
			// Of several packages, this root's is the one whose library its source list builds.
			if own := path.Base(path.Dir(name)); l.Package == "" || p.Mentions(l.SourceList, own) && !p.Mentions(l.SourceList, l.Package) {
				l.Package = own
			}
		case project.IsHeader(name) && l.LaunchHeader == "" && strings.Contains(base, "helper") && p.Mentions(name, "define EXEC_KERNEL_CMD"):
			l.LaunchHeader = base
		}
	}
	return l
}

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

// InnermostNamespace returns the full name of a header's first deepest namespace, and the offset of its closing brace, or -1.
func InnermostNamespace(text string) (name string, end int) {
	var open, words []string
	end, depth := -1, 0
	for token := range syntax.CppTokens(text) {
		switch {
		case token.Text == "{":
			scope := ""
			if i := slices.Index(words, "namespace"); i >= 0 {
				scope = strings.Join(words[i+1:], "::")
			}
			open, words = append(open, scope), nil
		case token.Text == "}" && len(open) > 0:
			if !slices.Contains(open, "") && len(open) > depth {
				name, end, depth = strings.Join(open, "::"), token.Start, len(open)
			}
			open = open[:len(open)-1]
		case token.Text == ";":
			words = nil
		case token.Kind == syntax.Word:
			words = append(words, token.Text)
		}
	}
	return name, end
}

// Block is a use of TORCH_LIBRARY or one of its kin.
type Block struct {
	Macro string
	// Arguments are the namespace, any dispatch key, and the variable.
	Arguments []string
	// Open and Close are the offsets of its braces.
	Open, Close int
}

// Blocks returns the registration blocks of a C++ file.
func Blocks(text string) []Block {
	var blocks []Block
	var block Block
	depth := 0
	for token := range syntax.CppTokens(text) {
		switch {
		case token.Kind == syntax.Word && strings.HasPrefix(token.Text, "TORCH_LIBRARY"):
			block, depth = Block{Macro: token.Text}, 0
		case block.Macro == "":
		case token.Text == "{":
			if depth++; depth == 1 {
				block.Open = token.Start
			}
		case token.Text == "}":
			if depth--; depth == 0 && len(block.Arguments) >= 2 {
				block.Close = token.Start
				blocks, block = append(blocks, block), Block{}
			}
		case token.Kind == syntax.Word && depth == 0:
			block.Arguments = append(block.Arguments, token.Text)
		}
	}
	return blocks
}
