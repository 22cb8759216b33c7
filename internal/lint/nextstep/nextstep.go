// Package nextstep works out how far an operator has come in its workflow, and which phases are out of order.
package nextstep

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/phases"
)

const staleRule = "report/stale"

// State is how far a phase has come.
type State string

// The states of a phase.
const (
	NotStarted State = "not-started"
	// Open means that the deliverable exists and lacks something.
	Open State = "open"
	Done State = "done"
	// Skipped means that the configuration does not ask for the phase.
	Skipped State = "skipped"
	// Unknown means that the deliverable cannot be read.
	Unknown State = "unknown"
)

// Step is one phase of one operator.
type Step struct {
	phases.Phase
	State State
	// Path and Line say where the deliverable is, or where it belongs.
	Path string
	Line int
	// Missing holds the unmet checkpoints that keep the phase open.
	Missing []inspect.Finding
	// stale marks a report that is about an earlier state of the operator.
	stale bool
}

func (s Step) unfinished() bool { return s.State == NotStarted || s.State == Open }

// Progress is an operator's way through its workflow.
type Progress struct {
	Operator *project.Operator
	Steps    []Step
	// begun says which steps have a deliverable, skipped or not.
	begun []bool
}

// Assess works out an operator's progress from the errors that stand against it, by the phase that each keeps open.
func Assess(op *project.Operator, missing map[string][]inspect.Finding) *Progress {
	skips := Skips(op)
	p := &Progress{Operator: op}
	for _, phase := range workflowNamed(string(op.Workflow())).Phases {
		step := Step{Phase: phase}
		begun := step.locate(op)
		switch {
		case slices.Contains(skips, phase.Name):
			step.State = Skipped
		case op.Project.Refused(step.Path):
			step.State = Unknown
		case !begun:
			step.State = NotStarted
		case len(missing[phase.Name]) > 0:
			step.State, step.Missing = Open, missing[phase.Name]
		default:
			step.State = Done
		}
		p.Steps, p.begun = append(p.Steps, step), append(p.begun, begun)
	}
	return p
}

// locate finds the step's deliverable, and reports whether there is anything in it.
func (s *Step) locate(op *project.Operator) bool {
	var reports []string
	switch s.Name {
	case phases.Init:
		s.Path = op.Dir
		return true
	case phases.Code, phases.Review:
		s.Path = op.Path()
		if code := op.FirstCode(); code.Path != "" {
			s.Path, s.Line = code.Path, code.Line
		}
		return op.HasCode()
	case phases.Design:
		s.Path = op.DesignPath()
	case phases.Cases:
		s.Path = op.Cases().Path()
		if op.CaseData() != nil {
			return true
		}
	case phases.Readme:
		s.Path = op.ReadmePath()
	case phases.Precision:
		reports = op.PrecisionReports()
	case phases.Performance:
		reports = op.PerformanceReports()
	}
	if len(reports) > 0 {
		s.Path = reports[len(reports)-1] // Markdown sorts after JSON
		s.stale = op.IsStale(op.Report(s.Path))
	}
	text, _ := op.Project.Text(s.Path)
	return strings.TrimSpace(text) != ""
}

// Step returns the step of a phase. A phase that the workflow does not have is skipped.
func (p *Progress) Step(phase string) Step {
	if i := p.index(phase); i >= 0 {
		return p.Steps[i]
	}
	return Step{State: Skipped}
}

func (p *Progress) index(phase string) int {
	return slices.IndexFunc(p.Steps, func(s Step) bool { return s.Name == phase })
}

// Phases returns the steps that are phases of the workflow; one that is part of another is folded into it.
func (p *Progress) Phases() []Step {
	var phases []Step
	for i, step := range p.Steps {
		if step.PartOf != "" {
			continue
		}
		if i > 0 && p.Steps[i-1].PartOf == step.Name &&
			(step.State == NotStarted && p.begun[i-1] || step.State == Done && p.Steps[i-1].unfinished()) {
			step.State, step.Missing = Open, p.Steps[i-1].Missing
		}
		phases = append(phases, step)
	}
	return phases
}

// Overtaken reports whether a later phase than this one has begun.
func (p *Progress) Overtaken(phase string) bool {
	i := p.index(phase)
	later, ok := p.firstLater(i)
	return ok && (i < 0 || !mayComeFirst(later, p.Steps[i]))
}

// mayComeFirst excuses a Triton README: the gate asks for it, and a contributor without a chip cannot write the reports that precede it.
func mayComeFirst(later, step Step) bool {
	return step.Measured && !later.Measured
}

func (p *Progress) firstLater(i int) (Step, bool) {
	for j := i + 1; j < len(p.Steps); j++ {
		later := p.Steps[j]
		// Times of earlier code have not run ahead of this code's precision.
		outdated := later.stale && i >= 0 && p.Steps[i].Measured
		if p.begun[j] && later.PartOf == "" && later.Name != phases.Review && !outdated {
			return later, true
		}
	}
	return Step{}, false
}

// OnlyMeasurementsLeft reports whether all is done that can be done without running the operator.
func (p *Progress) OnlyMeasurementsLeft() bool {
	return !slices.ContainsFunc(p.Steps, func(s Step) bool { return s.unfinished() && !s.Measured })
}

// Next says what to do now.
func (p *Progress) Next() message.Message {
	for _, step := range p.Steps {
		switch {
		case step.Measured && !p.OnlyMeasurementsLeft(): // a Triton README need not wait for a chip
		case step.State == Unknown:
			return message.New("make %s readable; opdev-hook check --all %s says why it is not", step.Path, step.Path)
		case step.State == Open:
			return message.New("finish %s: %s", message.Fixed(step.Deliverable), step.Missing[0].Advice())
		case step.State == NotStarted:
			return step.howToStart(p.Operator)
		case step.State == Done && step.Name == phases.Precision && step.stale && p.Operator.Settings().Severity(staleRule) != "off":
			return message.New("the operator has changed since its precision report; %s", step.howToStart(p.Operator))
		}
	}
	return p.offerTuning()
}

func (p *Progress) offerTuning() message.Message {
	op, timed := p.Operator, p.Step(phases.Performance)
	if timed.State != Done {
		return message.New("nothing is left; open a pull request, or first see how to make it faster with opdev-action tune %s --device cpu", op.Name)
	}
	required := op.Settings().Performance.MinSpeedup
	if report := op.Report(timed.Path); report != nil && !timed.stale && report.Speedup() > 0 && report.Speedup() < required {
		return message.New("its speed-up is %.3gx, and policy requires %gx; run opdev-action tune %s", report.Speedup(), required, op.Name)
	}
	return message.New("nothing is left; open a pull request, or first make it faster with opdev-action tune %s", op.Name)
}

func (s Step) howToStart(op *project.Operator) message.Message {
	operator := op.Name
	switch s.Name {
	case phases.Design:
		return message.New("write the design in %s; opdev-hook gen design %s -d DESCRIPTION gives a prompt for it", s.Path, operator)
	case phases.Cases:
		return message.New("run opdev-hook gen cases %s, which writes %s", operator, s.Path)
	case phases.Code, phases.Review:
		if op.IsTriton() {
			return message.New("run opdev-hook gen code %s, which writes the kernel and its test", operator)
		}
		return message.New("run opdev-hook gen code %s, then opdev-hook register %[1]s", operator)
	case phases.Readme:
		return message.New("run opdev-hook gen readme %s, which writes %s", operator, s.Path)
	case phases.Precision:
		return message.New("run the cases with opdev-action run --op %s --write-reports (add --device cpu without a chip)", operator)
	}
	return message.New("profile it on a chip with opdev-action run --op %s --write-reports, or open a pull request and let the gate measure it", operator)
}
