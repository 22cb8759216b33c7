package engine

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/nextstep"
	"github.com/ascend-opdev/opdev/internal/lint/suppress"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/phases"
)

// identity is what makes a finding the same in two revisions.
type identity struct{ rule, owner, key string }

// ratchet tells the head's findings that one base already had from those that it did not.
type ratchet struct {
	change     *change.Change
	head, base *inspection
	// old holds indices into base.findings, under each finding's operator and under its file.
	old   map[identity][]int
	taken map[int]bool
	// baseFindings and headFindings hold each side's findings about a phase, by operator and phase.
	baseFindings, headFindings map[operatorPhase][]found
}

type operatorPhase struct {
	operator *project.Operator
	phase    string
}

func byPhase(findings []found) map[operatorPhase][]found {
	grouped := map[operatorPhase][]found{}
	for _, f := range findings {
		if f.phase != "" {
			key := operatorPhase{f.operator, f.phase}
			grouped[key] = append(grouped[key], f)
		}
	}
	return grouped
}

// newFindings returns those of the findings that the change's base did not have.
func newFindings(c *change.Change, head *inspection, findings []found) []found {
	if len(findings) == 0 {
		return nil
	}
	r := ratchet{change: c, head: head, base: newInspection(c.Base, rulesBehind(findings, head.rules), head.atGate), old: map[identity][]int{}, taken: map[int]bool{}}
	r.base.run(r.baseSubjects(findings))
	r.baseFindings, r.headFindings = byPhase(r.base.findings), byPhase(head.findings)
	for i, f := range r.base.findings {
		for _, id := range identities(f, f.operator, f.Path) {
			r.old[id] = append(r.old[id], i)
		}
	}
	var rest []found
	for _, f := range findings {
		if f, keep := r.excuse(f); keep {
			rest = append(rest, f)
		}
	}
	// Among findings of one identity, those whose line reads as before are the old ones.
	for _, sameLine := range []bool{true, false} {
		rest = slices.DeleteFunc(rest, func(f found) bool { return !f.breach && r.take(f, sameLine) })
	}
	return rest
}

// rulesBehind returns the rules that tell whether some findings are old: their own, and those that decide the phases.
func rulesBehind(findings []found, rules []*checks.Rule) []*checks.Rule {
	fired := xslices.Set(xslices.Map(findings, func(f found) string { return f.Rule }))
	return xslices.Filter(rules, func(rule *checks.Rule) bool {
		return fired[rule.ID] || fired[suppress.UnusedRule] || rule.Phase != "" || naming.HasPrefix(rule.ID, "workflow/", "triton/")
	})
}

func (r *ratchet) baseSubjects(findings []found) []subject {
	c := r.change
	var operators []*project.Operator
	var files, names []string
	for _, f := range findings {
		if f.operator != nil {
			operators = append(operators, c.Before(f.operator))
		} else if f.Operator != "" {
			names = append(names, f.Operator)
		}
		files = append(files, c.Delta.Former(f.Path))
	}
	files = slices.DeleteFunc(xslices.SortedSet(files), func(name string) bool { return !c.Base.Files.Has(name) })
	operators = slices.DeleteFunc(operators, func(op *project.Operator) bool { return op == nil })
	operators = project.Sorted(append(operators, c.Base.OperatorsOf(files)...))
	names = append(names, c.EntryNames()...)
	return slices.Concat(operatorSubjects(operators), looseSubjects(c.Base, files), rootSubjects(c.Base, files, xslices.SortedSet(names), false))
}

// identities returns a finding's identity under its owner at the base, then under its file there.
func identities(f found, owner *project.Operator, path string) []identity {
	key := f.key
	if f.operator != nil { // a key may hold the name or folder of an operator that is then renamed
		key = strings.NewReplacer(f.operator.Dir+"/", "", f.operator.Name, "*").Replace(key)
	}
	byFile := identity{f.Rule, path, f.key}
	if owner == nil {
		return []identity{byFile}
	}
	return []identity{{f.Rule, owner.Path() + "/", key}, byFile}
}

// take finds an old finding for a new one to be counted against.
func (r *ratchet) take(f found, sameLine bool) bool {
	var owner *project.Operator
	if f.operator != nil {
		if owner = r.change.Before(f.operator); owner == nil && f.phase != "" {
			return false
		}
	}
	for _, id := range identities(f, owner, r.change.Delta.Former(f.Path)) {
		for _, i := range r.old[id] {
			old := r.base.findings[i]
			if !r.taken[i] && rank(old.Severity) >= rank(f.Severity) && (!sameLine || strings.TrimSpace(old.Source) == strings.TrimSpace(f.Source)) {
				r.taken[i] = true
				return true
			}
		}
	}
	return false
}

// excuse deals with a phase that was already unfinished at the base: getting nearer to done is never a new error,
// and the documents of an old operator without a test-case document may arrive in any order.
func (r *ratchet) excuse(f found) (_ found, keep bool) {
	if f.phase == "" || f.operator == nil {
		return f, true
	}
	if !f.breach && r.change.IsSplitOff(f.operator) {
		f.Severity = atMostWarning(f.Severity)
	}
	before := r.change.Before(f.operator)
	if r.base.progress[before] == nil {
		return f, true
	}
	was, is := r.base.progress[before].Step(f.phase), r.head.progress[f.operator].Step(f.phase)
	legacy := before.HasCode() && !before.HasRunnableDocument()
	had, has := r.baseFindings[operatorPhase{before, f.phase}], r.headFindings[operatorPhase{f.operator, f.phase}]
	hadBreach := slices.ContainsFunc(had, func(old found) bool {
		return old.breach && rank(old.Severity) >= rank(f.Severity) && (old.Rule == f.Rule || before.HasCode())
	})
	// At the gate, an operator whose code is new owes every phase, whatever was merged before.
	if r.head.atGate && !before.HasCode() && f.operator.HasCode() {
		hadBreach = false
	}
	wasAbsent := was.State == nextstep.NotStarted || was.State == nextstep.Unknown || was.State == nextstep.Skipped
	// Code without a design is held to less, so the design's arrival can open a phase that lacks no more than it did.
	lenient := legacy || before.HasCode() && r.base.progress[before].Step(phases.Design).State == nextstep.NotStarted
	noWorse := lenient && is.State != nextstep.NotStarted && unmet(has) <= unmet(had)
	stillOpen := was.State == nextstep.Open && is.State == nextstep.Open
	switch {
	case f.breach:
		old := (legacy || hadBreach) && (wasAbsent || stillOpen) || noWorse
		return f, !old
	case wasAbsent && (legacy || hadBreach), noWorse:
		f.Severity = atMostWarning(f.Severity)
	}
	return f, true
}

// unmet counts the checkpoints among one phase's findings, whatever their severity.
func unmet(findings []found) int {
	return len(xslices.Filter(findings, func(f found) bool { return !f.breach }))
}
