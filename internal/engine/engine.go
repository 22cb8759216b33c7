package engine

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/change"
	"github.com/ascend-opdev/opdev/internal/progress"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/view"
)

// Report is what a run of the rules came to.
type Report struct {
	Findings []checks.Finding
	// Problems are the files that could not be checked. With any, the run is no pass.
	Problems []Remark
	// Unreadable are further such files, which the change leaves alone or which hold no kernel.
	Unreadable []Remark
	// Unchecked is what single rules could not judge.
	Unchecked []Remark
	Progress  map[*project.Operator]*progress.Progress
	// owned holds the findings by operator, and named those of shared files by the name that they are about.
	owned map[*project.Operator][]checks.Finding
	named map[string][]checks.Finding
}

// Remark is something said about a place that is not a finding.
type Remark struct {
	Path     string
	Line     int
	Rule     string
	Operator *project.Operator
	Message  string
}

func (r Remark) String() string {
	if r.Line > 0 {
		return fmt.Sprintf("%s:%d: %s", r.Path, r.Line, r.Message)
	}
	return r.Path + ": " + r.Message
}

// Of returns the findings about an operator.
func (r *Report) Of(op *project.Operator) []checks.Finding {
	return slices.Concat(r.owned[op], r.named[op.Name])
}

// Append adds the findings and remarks of another run.
func (r *Report) Append(other *Report) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Problems = append(r.Problems, other.Problems...)
	r.Unreadable = append(r.Unreadable, other.Unreadable...)
	r.Unchecked = append(r.Unchecked, other.Unchecked...)
}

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

// New returns the findings that a head has and none of its bases had. The changes share their head.
func New(changes []*change.Change, options Options) *Report {
	c := changes[0]
	in := options.inspect(c.Head)
	operators := slices.Clone(c.Touched())
	for _, op := range slices.Concat(options.Also, launchers(c)) {
		if !slices.Contains(operators, op) {
			operators = append(operators, op)
		}
	}
	in.run(slices.Concat(operatorSubjects(operators), looseSubjects(c.Head, c.Delta.Paths), rootSubjects(c.Head, c.Delta.Paths, c.EntryNames(), false)))
	findings := slices.Clone(in.findings)
	for _, c := range changes {
		findings = newFindings(c, in, findings)
	}
	return in.report(findings, func(name string) bool {
		return !slices.ContainsFunc(changes, func(c *change.Change) bool { return !c.Has(name) })
	})
}

// launchers returns the operators that import a changed Triton module, since their launches may no longer fit its kernels.
func launchers(c *change.Change) []*project.Operator {
	p := c.Head
	modules := slices.DeleteFunc(slices.Clone(c.Delta.Paths), func(name string) bool {
		return !project.IsPython(name) || project.IsTest(name) || !c.Base.Files.Has(name) || !p.Files.Has(name) || p.Ignored(name) ||
			!p.IsTritonAscend(name) || kernelSignatures(p, name) == kernelSignatures(c.Base, name)
	})
	if len(modules) == 0 {
		return nil
	}
	return p.OperatorsOf(slices.DeleteFunc(slices.Clone(p.Files.Paths()), func(name string) bool {
		return !project.IsPython(name) || project.IsTest(name) || p.Ignored(name) || !slices.ContainsFunc(modules, func(module string) bool {
			return p.Mentions(name, project.Stem(module)) && slices.Contains(p.Uses(name), module)
		})
	}))
}

func kernelSignatures(p *project.Project, module string) (signatures string) {
	if file := p.Syntax(module); file != nil {
		for _, statement := range file.Root.Children {
			if parameters := statement.Field("definition").Field("parameters"); parameters != nil {
				signatures += file.Text[statement.Start:parameters.End]
			}
		}
	}
	return signatures
}

// report gathers the outcome. An unreadable file is a problem only if it is in question and could hold a finding.
func (in *inspection) report(findings []found, inQuestion func(string) bool) *Report {
	report := &Report{
		Problems: in.crashes, Unchecked: in.unchecked, Progress: in.progress,
		owned: map[*project.Operator][]checks.Finding{}, named: map[string][]checks.Finding{},
	}
	count := map[identity]int{}
	for _, f := range findings {
		id := identities(f, f.operator, f.Path)[0]
		count[id]++
		f.Fingerprint = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %d", id, count[id])))
		report.Findings = append(report.Findings, f.Finding)
		if f.operator != nil {
			report.owned[f.operator] = append(report.owned[f.operator], f.Finding)
		} else {
			report.named[f.Operator] = append(report.named[f.Operator], f.Finding)
		}
	}
	p := in.project
	for name, err := range p.Unreadable() {
		remark := Remark{Path: name, Operator: p.OperatorOf(name), Message: err.Error()}
		if inQuestion(name) && (remark.Operator != nil || p.IsFrameworkFile(name) || p.Mentions(name, "__aicore__") || p.Mentions(name, "triton")) {
			report.Problems = append(report.Problems, remark)
		} else {
			report.Unreadable = append(report.Unreadable, remark)
		}
	}
	for _, remarks := range [][]Remark{report.Problems, report.Unreadable, report.Unchecked} {
		slices.SortFunc(remarks, func(a, b Remark) int {
			return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
		})
	}
	return report
}
