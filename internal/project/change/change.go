// Package change works out what a difference between two trees means for the operators in them.
package change

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/internal/proc/parallel"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

// Change is a head revision against one base, both under one configuration.
type Change struct {
	Delta      view.Delta
	Base, Head *project.Project

	// Touched returns the head's operators whose own files, tests or entries changed, ordered by path.
	Touched func() []*project.Operator
	// TouchedBefore is the same for the base's operators, removed ones included.
	TouchedBefore func() []*project.Operator
	// entries returns what the framework files of the head and of the base say that the other side's do not.
	entries func() (added, removed []project.Entry)
	shared  func() sharedChanges
	vacated func() vacated
	// testSupport returns the changed files that could be among an operator's TestSupport.
	testSupport func() []string
	bindings    func() []binding
	// reworked returns those of Touched of which more than pages for readers changed.
	reworked func() []*project.Operator
}

// New compares the delta's base with a head that was made from the delta's head.
func New(delta view.Delta, head *project.Project) *Change {
	c := &Change{Delta: delta, Head: head}
	c.Base = head.Earlier(delta.Base, func(name string) bool { return !c.Has(name) })
	c.entries = sync.OnceValues(c.changedEntries)
	c.TouchedBefore = sync.OnceValue(func() []*project.Operator {
		_, removed := c.entries()
		return touched(c.Base, delta.Paths, removed)
	})
	c.shared, c.vacated = sync.OnceValue(c.findShared), sync.OnceValue(c.findVacated)
	c.testSupport, c.bindings = sync.OnceValue(c.findTestSupport), sync.OnceValue(c.findBindings)
	c.Touched = sync.OnceValue(func() []*project.Operator { return c.touchedAtHead(delta.Paths, c.TouchedBefore()) })
	c.reworked = sync.OnceValue(c.findReworked)
	return c
}

// Has reports whether the path was added, edited, renamed or deleted.
func (c *Change) Has(name string) bool {
	_, found := slices.BinarySearch(c.Delta.Paths, name)
	return found
}

// Touches reports whether the operator is among Touched.
func (c *Change) Touches(op *project.Operator) bool { return isAmong(c.Touched(), op) }

// isAmong looks an operator up by its path, in a list that is ordered by it.
func isAmong(operators []*project.Operator, op *project.Operator) bool {
	_, found := slices.BinarySearchFunc(operators, op.Path(), func(each *project.Operator, path string) int { return cmp.Compare(each.Path(), path) })
	return found
}

func (c *Change) touchedAtHead(paths []string, touchedBefore []*project.Operator) []*project.Operator {
	added, _ := c.entries()
	operators := touched(c.Head, paths, added)
	// What lost a file or an entry has changed too.
	for _, before := range touchedBefore {
		if op := samePlace(c.Head, before); op != nil {
			operators = append(operators, op)
		}
	}
	for _, op := range project.Sorted(operators) {
		operators = append(append(operators, c.newSchemas(op, added)...), c.displacedBy(op)...)
	}
	return project.Sorted(operators)
}

// displacedBy returns the operators that lose their documents to the arrival of a module of the same name.
func (c *Change) displacedBy(op *project.Operator) []*project.Operator {
	if !op.IsTriton() || !c.Head.Files.HasDir(project.DocsDir) {
		return nil
	}
	return slices.DeleteFunc(c.Head.Namesakes(op.ModulePath()), func(other *project.Operator) bool {
		before := samePlace(c.Base, other)
		return before == nil || before.Dir == other.Dir || !c.Head.Files.HasDir(before.Dir)
	})
}

func touched(p *project.Project, paths []string, entries []project.Entry) []*project.Operator {
	operators := p.OperatorsOf(paths)
	for _, name := range paths {
		operators = append(operators, testedBy(p, name)...)
	}
	for _, entry := range entries {
		if op := p.RootOf(entry.Path).OwnerOf(entry); op != nil {
			operators = append(operators, op)
		}
	}
	for _, op := range project.Sorted(operators) {
		operators = append(operators, op.Guests()...)
	}
	return project.Sorted(operators)
}

// testedBy returns the operators whose test_<op>.py this is.
func testedBy(p *project.Project, file string) []*project.Operator {
	name, ok := strings.CutPrefix(project.Stem(file), "test_")
	if !ok || !project.IsPython(file) || !p.Files.Has(file) {
		return nil
	}
	candidates := slices.Concat(p.NativeOperatorsNamed(name), p.OperatorsOf(p.Named(name+".py")), p.OperatorsOf(p.Files.Under(path.Join(project.DocsDir, name))))
	return slices.DeleteFunc(candidates, func(op *project.Operator) bool {
		return op.Name != name || !slices.Contains(op.Tests(), file)
	})
}

func (c *Change) changedEntries() (added, removed []project.Entry) {
	var head, base []project.Entry
	for _, name := range c.Delta.Paths {
		if !c.Head.IsFrameworkFile(name) && !c.Base.IsFrameworkFile(name) {
			continue
		}
		sides := parallel.Map([]*project.Project{c.Head, c.Base}, func(p *project.Project) []project.Entry {
			if !p.Files.Has(name) || !p.IsFrameworkFile(name) {
				return nil
			}
			return p.EntriesOf(name)
		})
		after, before := trimCommon(sides[0], sides[1])
		head, base = append(head, after...), append(base, before...)
	}
	return without(head, base), without(base, head)
}

// trimCommon drops the entries before and after an edit, so that most need no lookup.
func trimCommon(head, base []project.Entry) (_, _ []project.Entry) {
	for len(head) > 0 && len(base) > 0 && sameEntry(head[0], base[0]) {
		head, base = head[1:], base[1:]
	}
	for len(head) > 0 && len(base) > 0 && sameEntry(head[len(head)-1], base[len(base)-1]) {
		head, base = head[:len(head)-1], base[:len(base)-1]
	}
	return head, base
}

func sameEntry(a, b project.Entry) bool {
	a.Line, a.Start, a.End = b.Line, b.Start, b.End
	return a == b
}

func without(entries, others []project.Entry) []project.Entry {
	count := make(map[project.Entry]int, len(others))
	for _, entry := range others {
		count[entry.Content()]++
	}
	var rest []project.Entry
	for _, entry := range entries {
		content := entry.Content()
		if count[content]--; count[content] < 0 {
			rest = append(rest, entry)
		}
	}
	return rest
}

// EntryNames returns the names whose registration the change puts in question.
func (c *Change) EntryNames() []string {
	added, removed := c.entries()
	entries := slices.Concat(added, removed)
	for _, op := range c.Touched() {
		entries = append(entries, op.Entries()...)
	}
	for _, op := range c.TouchedBefore() {
		entries = append(entries, op.Entries()...)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
