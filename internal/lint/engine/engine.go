package engine

import (
	"slices"
	"sync"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

// Options chooses how the rules run.
type Options struct {
	// Rules defaults to all.
	Rules []*checks.Rule
	// AtGate makes every phase owed.
	AtGate bool
	// Also are operators to look at although the change does not touch them.
	Also []*project.Operator
}

func (o Options) inspect(p *project.Project) *inspection {
	if o.Rules == nil {
		o.Rules = Rules()
	}
	return newInspection(p, o.Rules, o.AtGate)
}

// All returns every finding, or those about the given files and folders and the operators that they belong to.
func All(p *project.Project, options Options, paths ...string) *Report {
	in := options.inspect(p)
	within := func(name string) bool {
		return len(paths) == 0 || slices.ContainsFunc(paths, func(dir string) bool { return view.Within(name, dir) })
	}
	files := slices.DeleteFunc(slices.Clone(p.Files.Paths()), func(name string) bool { return !within(name) })
	// Telling which modules are operators means parsing them, which is worth every core.
	each(in, slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !project.IsPython(name) }),
		func(name string) string { return name }, func(name string) { p.OperatorOf(name) })

	in.run(slices.Concat(operatorSubjects(p.OperatorsOf(files)), looseSubjects(p, files), rootSubjects(p, files, nil, true)))
	findings := slices.DeleteFunc(in.findings, func(f found) bool { return f.operator == nil && !within(f.Path) })
	return in.report(findings, within)
}

// Operators returns the findings and the progress of some operators.
func Operators(p *project.Project, operators []*project.Operator) *Report {
	in := Options{}.inspect(p)
	in.run(operatorSubjects(operators))
	return in.report(in.findings, func(string) bool { return true })
}

// Introduced returns the findings that a head has and none of its bases had. The changes share their head.
func Introduced(changes []*change.Change, options Options) *Report {
	c := changes[0]
	in := options.inspect(c.Head)
	var ahead sync.WaitGroup
	ahead.Go(func() { in.readAhead(c.Delta.Paths) })
	operators := project.Sorted(slices.Concat(c.Touched(), options.Also, launchers(c), relisted(c)))
	in.run(slices.Concat(operatorSubjects(operators), looseSubjects(c.Head, c.Delta.Paths), rootSubjects(c.Head, c.Delta.Paths, c.EntryNames(), false)))
	ahead.Wait()
	findings := slices.Clone(in.findings)
	for _, c := range changes {
		findings = newFindings(c, in, findings)
	}
	return in.report(findings, func(name string) bool {
		return !slices.ContainsFunc(changes, func(c *change.Change) bool { return !c.Has(name) })
	})
}

// readAhead parses what the rules will ask for. Most commits change one operator, which would leave a core idle.
func (in *inspection) readAhead(changed []string) {
	defer in.survive(".", "")
	for _, op := range in.project.OperatorsOf(changed[:min(len(changed), 1)]) {
		op.HasRunnableCases()
		op.Readme()
		ascendc.UnitOf(in.project, op.Sources())
	}
}
