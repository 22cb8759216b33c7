package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/proc/parallel"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Operators returns every operator, ordered by path. It reads every Python module.
func (p *Project) Operators() []*Operator {
	return Cached(p, "", "operators", func() []*Operator {
		// Telling which modules are operators means parsing them, which is worth every core.
		parallel.Each(filter(p.Files.Paths(), IsPython), func(name string) { p.OperatorOf(name) })
		return p.OperatorsOf(p.Files.Paths())
	})
}

// OperatorsOf returns the operators that own any of the files, ordered by path.
func (p *Project) OperatorsOf(files []string) []*Operator {
	var operators []*Operator
	for _, name := range files {
		if op := p.OperatorOf(name); op != nil && (len(operators) == 0 || operators[len(operators)-1] != op) {
			operators = append(operators, op)
		}
	}
	return Sorted(operators)
}

// Sorted returns operators of one revision ordered by path, each once.
func Sorted(operators []*Operator) []*Operator {
	operators = slices.Clone(operators)
	slices.SortStableFunc(operators, func(a, b *Operator) int { return cmp.Compare(a.Path(), b.Path()) })
	return slices.CompactFunc(operators, func(a, b *Operator) bool { return a.Path() == b.Path() })
}

// Find returns the operators with this name or path, or an error that names the nearest.
func (p *Project) Find(name string) ([]*Operator, error) {
	found := slices.DeleteFunc(p.mayBeNamed(name), func(op *Operator) bool {
		return op.Name != name && op.Path() != path.Clean(name) && op.Dir != path.Clean(name)
	})
	switch {
	case len(found) > 0:
		return found, nil
	case !p.OutOfSight().IsZero():
		return nil, message.Errorf("there is no operator %q: %s", name, p.OutOfSight())
	case len(p.Operators()) == 0:
		return nil, message.Errorf("there is no operator %q, nor any other in this repository", name)
	}
	return nil, message.Errorf("there is no operator %q; the nearest is %q", name, naming.Nearest(name, p.Names()))
}

// mayBeNamed returns some operators, among which are all with a name or a path. It spares reading the other modules.
func (p *Project) mayBeNamed(name string) []*Operator {
	word := Stem(name)
	found := p.OperatorsOf(filter(p.Files.Paths(), func(file string) bool { return strings.Contains(file, word) }))
	if slices.ContainsFunc(found, func(op *Operator) bool { return op.Name == word }) {
		return found
	}
	return slices.Clone(p.Operators()) // a name may be made of two folders'
}

// Names returns the name of every operator, sorted.
func (p *Project) Names() []string {
	names := xslices.Map(p.Operators(), func(op *Operator) string { return op.Name })
	return xslices.SortedSet(names)
}

// OperatorOf returns the operator that owns a file, or nil. The file need not exist in this revision.
func (p *Project) OperatorOf(name string) *Operator {
	if p.Ignored(name) {
		return nil
	}
	if dir := p.folderOf(name); dir != "" {
		return p.folderOperator(dir)
	}
	if !IsPython(name) {
		return nil
	}
	if p.isTritonOperator(name) {
		return p.moduleOperator(name)
	}
	return p.documentedModule(name)
}
