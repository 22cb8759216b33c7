package engine

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/nextstep"
	"github.com/ascend-opdev/opdev/internal/proc/parallel"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// found is a finding with what the ratchet needs to know of it.
type found struct {
	inspect.Finding
	key      string
	operator *project.Operator
	// phase is the phase that it is about, for a checkpoint or a breach of order.
	phase  string
	breach bool
	// anywhere means that it has no line of code on which a suppression could stand.
	anywhere bool
	// wholeFile means that it is about no line in particular.
	wholeFile bool
}

// inspection is one run of the rules over one revision.
type inspection struct {
	project *project.Project
	rules   []*checks.Rule
	atGate  bool

	mu         sync.Mutex
	findings   []found
	progress   map[*project.Operator]*nextstep.Progress
	unchecked  []Remark
	crashes    []Remark
	directives map[string][]*directive
}

func newInspection(p *project.Project, rules []*checks.Rule, atGate bool) *inspection {
	return &inspection{
		project: p, rules: rules, atGate: atGate,
		progress: map[*project.Operator]*nextstep.Progress{}, directives: map[string][]*directive{},
	}
}

// each calls do for all items, on every core. A panic in one is recorded against its place, and the others go on.
func each[T any](in *inspection, items []T, place func(T) string, do func(T)) {
	parallel.Each(items, func(item T) {
		defer in.survive(place(item), "")
		do(item)
	})
}

func (in *inspection) survive(path, rule string) {
	if crash := recover(); crash != nil {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.crashes = append(in.crashes, Remark{Path: path, Rule: rule, Message: message.New("internal error in %s: %v; please report it", cmp.Or(rule, "opdev"), crash)})
	}
}

func (s subject) place() string {
	switch {
	case s.operator != nil:
		return s.operator.Path()
	case s.root != nil:
		return s.root.Dir
	}
	return s.sources[0]
}

func (in *inspection) run(subjects []subject) {
	each(in, subjects, subject.place, func(s subject) {
		if s.operator != nil {
			s.sources = s.operator.Sources()
		}
		findings := in.unsuppressed(s, in.runRules(s))
		if s.operator != nil {
			findings = in.applyPhases(s, findings)
		}
		for i := range findings {
			if !findings[i].wholeFile {
				findings[i].Source = in.sourceLine(findings[i].Path, findings[i].Line)
			}
		}
		if len(subjects) > manySubjects {
			in.project.Forget(s.commented())
		}
		in.mu.Lock()
		defer in.mu.Unlock()
		in.findings = append(in.findings, findings...)
	})
	in.findings = append(in.findings, in.judgeDirectives(subjects)...)
	slices.SortStableFunc(in.findings, func(a, b found) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Rule, b.Rule), a.Message.Compare(b.Message))
	})
}

// manySubjects is the count above which syntax trees are dropped as soon as their subject is done.
const manySubjects = 16

func (in *inspection) settings(op *project.Operator, path string) *config.Settings {
	if op != nil {
		return op.Settings()
	}
	return in.project.Config.For("", path)
}

func (in *inspection) runRules(s subject) []found {
	var findings []found
	settings := in.settings(s.operator, s.place())
	pass := inspect.Pass{
		Project: in.project, Operator: s.operator, Sources: s.sources, Root: s.root, Entries: s.entries,
		Settings: settings, Chip: settings.Chip(),
	}
	for _, rule := range in.rules {
		// A registration entry is judged by the settings of the operator that it names.
		if s.root == nil && settings.Severity(rule.ID) == off {
			continue
		}
		pass.Report = func(issue inspect.Issue) { findings = in.add(findings, rule, s.operator, issue) }
		remark := func(notApplicable bool) func(string, int, message.Message) {
			return func(path string, line int, said message.Message) {
				in.mu.Lock()
				defer in.mu.Unlock()
				in.unchecked = append(in.unchecked, Remark{Path: path, Line: line, Rule: rule.ID, Operator: s.operator, Message: said, NotApplicable: notApplicable})
			}
		}
		pass.Unchecked, pass.NotApplicable = remark(false), remark(true)
		func() {
			defer in.survive(s.place(), rule.ID)
			inspect.Run(rule.Check, &pass)
		}()
	}
	return findings
}

func (in *inspection) sourceLine(path string, number int) string {
	const longest = 500
	lines := project.Cached(in.project, path, "lines", func() []string {
		text, _ := in.project.Text(path)
		return strings.Split(text, "\n")
	})
	if number > len(lines) {
		return ""
	}
	line := lines[number-1]
	return strings.Clone(strings.ToValidUTF8(line[:min(len(line), longest)], ""))
}
