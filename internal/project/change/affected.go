package change

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/cmake"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// sharedChanges are the changed paths that could reach beyond their owner.
type sharedChanges struct {
	// files are those that a source could include or import, sorted; flags are those that can set a build's flags.
	files, flags []string
	// readable are those that cases or tests could import or read.
	readable []string
	deletes  bool
}

func (c *Change) findShared() sharedChanges {
	var shared sharedChanges
	for _, name := range c.Delta.Paths {
		if project.MayGrade(name) {
			shared.readable = append(shared.readable, name)
		}
		switch {
		case strings.HasSuffix(name, ".md"), c.Head.IsFrameworkFile(name) && !c.changedBeyondEntries(name):
		case project.IsBuildFile(name), slices.Contains(c.Delta.Submodules, name):
			shared.flags = append(shared.flags, name)
		default: // an #include may name a file with any extension
			shared.files, shared.deletes = append(shared.files, name), shared.deletes || !c.Head.Files.Has(name)
		}
	}
	return shared
}

// WithinReach returns the operators that the change touches or might affect, ordered by path.
// It spares finding the Triton modules, which means parsing them, where no Python has changed.
func (c *Change) WithinReach() []*project.Operator {
	switch shared := c.shared(); {
	case c.Has(config.FileName) || slices.ContainsFunc(shared.files, project.IsPython) || len(c.testSupport()) > 0:
		return project.Sorted(slices.Concat(c.Head.Operators(), c.Touched()))
	case len(shared.files) > 0 && len(shared.flags)+len(shared.readable)+len(c.bindings()) == 0:
		including := c.Head.OperatorsOf(c.Head.MayInclude(shared.files))
		return project.Sorted(slices.Concat(including, xslices.FlatMap(including, (*project.Operator).Guests), c.Touched()))
	case len(shared.files)+len(shared.flags) > 0:
		return project.Sorted(slices.Concat(c.Head.OperatorsOf(slices.DeleteFunc(slices.Clone(c.Head.Files.Paths()), project.IsPython)), c.Touched()))
	}
	return c.Touched()
}

// Affects returns a changed shared file that an operator uses, or "".
func (c *Change) Affects(op *project.Operator) string {
	if name := cmp.Or(c.sourceUsedBy(op), c.bindingOf(op)); name != "" {
		return name
	}
	if name := cmp.Or(c.ChangedCaseImports(op)...); name != "" {
		return name
	}
	// No build shows what Python does around an operator; only its cases can.
	if readable := c.shared().readable; len(readable) > 0 && op.HasRunnableDocument() {
		return cmp.Or(c.usedOf(readable, op, (*project.Operator).LoadedWith)...)
	}
	return ""
}

func (c *Change) sourceUsedBy(op *project.Operator) string {
	shared := c.shared()
	if i := slices.IndexFunc(shared.flags, func(name string) bool { return !op.IsTriton() && c.setsFlagsFor(name, op) }); i >= 0 {
		return shared.flags[i]
	}
	if !slices.ContainsFunc(shared.files, func(name string) bool { return project.IsPython(name) == op.IsTriton() }) && !mixesLanguages(op) {
		return ""
	}
	if name := shared.firstOf(op.Dependencies()); name != "" || !shared.deletes {
		return name
	}
	if before := c.Before(op); before != nil { // a deleted header is known only to the base
		return shared.firstOf(before.Dependencies())
	}
	return ""
}

func mixesLanguages(op *project.Operator) bool {
	return slices.ContainsFunc(op.Sources(), func(name string) bool { return project.IsPython(name) != op.IsTriton() })
}

func (s sharedChanges) firstOf(used []string) string {
	for _, name := range used {
		if _, found := slices.BinarySearch(s.files, name); found {
			return name
		}
	}
	return ""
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
	if !project.IsCpp(name) && !project.IsBuildFile(name) || project.IsPython(name) { // the configuration may name any file
		return true
	}
	return residue(c.Head, name) != residue(c.Base, c.Delta.Former(name))
}

func residue(p *project.Project, name string) string {
	text, _ := p.Text(name)
	if !project.IsCpp(name) {
		text = cmake.Code(text)
	}
	var rest strings.Builder
	from := 0
	for _, entry := range p.EntriesOf(name) {
		rest.WriteString(text[from:entry.Start])
		from = entry.End
	}
	rest.WriteString(text[from:])

	var words []string
	for line := range strings.Lines(rest.String()) {
		code := line
		if project.IsCpp(name) {
			code, _, _ = strings.Cut(line, "//")
		}
		words = append(words, strings.FieldsFunc(code, func(r rune) bool { return r <= ' ' || r == ';' || r == '"' })...)
	}
	return strings.Join(words, "")
}
