package engine

import (
	"slices"
	"sync/atomic"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/runtime"
	"github.com/ascend-opdev/opdev/checks/tuning"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/suppress"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// directive is a suppression, which serves one finding.
type directive struct {
	suppress.Directive
	used atomic.Bool
}

func (in *inspection) directivesOf(path string) []*directive {
	in.mu.Lock()
	directives, known := in.directives[path]
	in.mu.Unlock()
	if known {
		return directives
	}
	text, _ := in.project.Text(path)
	for _, parsed := range suppress.Parse(text) {
		directives = append(directives, &directive{Directive: parsed})
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if _, known := in.directives[path]; !known {
		in.directives[path] = directives
	}
	return in.directives[path]
}

// commented returns the subject's own files that can hold a suppression.
func (s subject) commented() []string {
	op := s.operator
	if op == nil {
		return s.sources
	}
	return slices.Concat(op.Sources(), []string{op.DesignPath(), op.CaseDocumentPath(), op.ReadmePath()}, op.PrecisionReports(), op.PerformanceReports())
}

// unsuppressed drops the findings that a directive silences: one on its own line first, then, for a finding
// that has no line of code, one anywhere in its file or operator.
func (in *inspection) unsuppressed(s subject, findings []found) []found {
	own := s.commented()
	for _, path := range own {
		in.directivesOf(path) // while the text is at hand
	}
	silence := func(f found, paths []string, fits func(*directive) bool) bool {
		return slices.ContainsFunc(paths, func(path string) bool {
			return slices.ContainsFunc(in.directivesOf(path), func(d *directive) bool {
				return d.Rule == f.Rule && d.Reason != "" && fits(d) && d.used.CompareAndSwap(false, true)
			})
		})
	}
	findings = slices.DeleteFunc(findings, func(f found) bool {
		return silence(f, []string{f.Path}, func(d *directive) bool { return d.Covers(f.Line) })
	})
	return slices.DeleteFunc(findings, func(f found) bool {
		return f.anywhere && silence(f, append([]string{f.Path}, own...), func(*directive) bool { return true })
	})
}

// judgeDirectives reports the suppressions that are invalid or unused.
func (in *inspection) judgeDirectives(subjects []subject) []found {
	invalid, unused := Rule(suppress.InvalidRule), Rule(suppress.UnusedRule)
	var findings []found
	report := func(rule *checks.Rule, op *project.Operator, issue inspect.Issue) {
		if slices.Contains(in.rules, rule) {
			findings = in.add(findings, rule, op, issue)
		}
	}
	seen := map[string]bool{}
	for _, s := range subjects {
		paths, whole := s.commented(), true
		if s.root != nil {
			// Unless every entry was looked at, a suppression in a shared file may serve one that was not.
			paths, whole = s.root.FrameworkFiles(), s.whole
		}
		for _, path := range paths {
			if seen[path] || s.root == nil && in.project.IsFrameworkFile(path) {
				continue
			}
			seen[path] = true
			for _, d := range in.directivesOf(path) {
				issue := inspect.Issue{Path: path, Line: d.Line, Key: d.Rule}
				switch rule := Rule(d.Rule); {
				case rule == nil:
					issue.Message = message.New("there is no rule %q", d.Rule)
					issue.Help = message.New("the nearest is %s; write %s RULE reason", naming.Nearest(d.Rule, RuleIDs()), suppress.Marker)
					report(invalid, s.operator, issue)
				case d.Reason == "":
					issue.Message, issue.Help = message.New("the suppression of %s gives no reason", d.Rule), message.New("say after the rule's ID why it does not apply")
					report(invalid, s.operator, issue)
				case whole && !d.used.Load() && in.couldFire(rule, s.operator, path):
					issue.Message, issue.Help = message.New("there is no finding of %s to silence here", d.Rule), message.New("remove the comment, or move it to the finding's line")
					report(unused, s.operator, issue)
				}
			}
		}
	}
	for i, f := range findings {
		findings[i].Source = in.sourceLine(f.Path, f.Line)
	}
	return findings
}

func (in *inspection) couldFire(rule *checks.Rule, op *project.Operator, path string) bool {
	onlyAtGate := rule.ID == "workflow/phase-unfinished"
	return !runtime.Has(rule.ID) && !tuning.Has(rule.ID) && slices.Contains(in.rules, rule) && in.settings(op, path).Severity(rule.ID) != off && (in.atGate || !onlyAtGate)
}
