package change

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/view"
)

// Affects returns the changed shared file that an operator uses, or "".
func (c *Change) Affects(op *project.Operator) string {
	shared := project.Cached(c.Head, "", "shared changes", c.sharedChanges)
	if len(shared) == 0 {
		return ""
	}
	used := op.Dependencies()
	// A deleted header is known only to the base.
	if before := c.Before(op); before != nil && slices.ContainsFunc(shared, func(name string) bool { return !c.Head.Files.Has(name) }) {
		used = slices.Concat(used, before.Dependencies())
	}
	for _, name := range shared {
		if slices.Contains(used, name) || op.Module == "" && c.setsFlagsFor(name, op) {
			return name
		}
	}
	return ""
}

// sharedChanges returns the changed paths that could reach beyond their owner.
func (c *Change) sharedChanges() []string {
	return slices.DeleteFunc(slices.Clone(c.Delta.Paths), func(name string) bool {
		if c.Head.IsFrameworkFile(name) {
			return !c.changedBeyondEntries(name)
		}
		return !project.IsSource(name) && !project.IsBuildFile(name) && !slices.Contains(c.Delta.Submodules, name)
	})
}

func (c *Change) setsFlagsFor(name string, op *project.Operator) bool {
	if slices.Contains(c.Delta.Submodules, name) {
		return view.Within(name, op.Root().Dir) && (!strings.Contains(name, "catlass") || op.Workflow() == project.Catlass)
	}
	if !project.IsBuildFile(name) || c.Head.Ignored(name) || c.Head.RootOf(name) != op.Root() {
		return false
	}
	dir, _, _ := strings.Cut(path.Dir(name)+"/", "cmake/")
	home := op.Dir
	if op.Home != nil {
		home = op.Home.Dir
	}
	return view.Within(home, path.Clean(dir))
}

// changedBeyondEntries reports whether a framework file differs in more than its entries, comments and spacing.
func (c *Change) changedBeyondEntries(name string) bool {
	return residue(c.Head, name) != residue(c.Base, c.Delta.Former(name))
}

func residue(p *project.Project, name string) string {
	text, _ := p.Text(name)
	var rest strings.Builder
	from := 0
	for _, entry := range p.EntriesOf(name) {
		rest.WriteString(text[from:entry.Start])
		from = entry.End
	}
	rest.WriteString(text[from:])

	comment := "//"
	if !project.IsCpp(name) {
		comment = "#"
	}
	var words []string
	for line := range strings.Lines(rest.String()) {
		code, _, _ := strings.Cut(line, comment)
		words = append(words, strings.FieldsFunc(code, func(r rune) bool { return r <= ' ' || r == ';' || r == '"' })...)
	}
	return strings.Join(words, "")
}

// Unowned returns the changed sources under a kernel root, and the Triton-Ascend modules, that belong to no operator.
func (c *Change) Unowned() []string {
	return slices.DeleteFunc(slices.Clone(project.Cached(c.Head, "", "shared changes", c.sharedChanges)), func(name string) bool {
		if !project.IsSource(name) || project.IsTest(name) || c.Head.Ignored(name) || c.Head.OperatorOf(name) != nil {
			return true
		}
		side := c.Head
		if !side.Files.Has(name) {
			if side = c.Base; side.OperatorOf(name) != nil {
				return true
			}
		}
		if project.IsPython(name) {
			text, _ := side.Text(name)
			return !side.IsTritonAscend(name) || !strings.Contains(text, "jit")
		}
		return len(side.RootOf(name).Operators()) == 0 && !side.Mentions(name, "__aicore__")
	})
}
