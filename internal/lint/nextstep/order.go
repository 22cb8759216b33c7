package nextstep

import (
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/phases"
)

// The rules of the phases package that this one raises.
const (
	codeBeforeDesignRule = "workflow/code-before-design"
	codeBeforeCasesRule  = "workflow/code-before-cases"
	phaseSkippedRule     = "workflow/phase-skipped"
	phaseUnfinishedRule  = "workflow/phase-unfinished"
)

var owedBeforeCode = map[string]message.Message{phases.Design: message.New("design"), phases.Cases: message.New("test-case document")}

// Breach is a phase that is unfinished although it is owed.
type Breach struct {
	// Rule is the ID of the rule that is broken.
	Rule string
	// Owes is the unfinished phase.
	Owes string
	inspect.Issue
}

// Breaches returns the phases that a later one has run ahead of. At the gate, every phase is owed but those that the job measures.
func (p *Progress) Breaches(atGate bool) []Breach {
	var breaches []Breach
	for i, step := range p.Steps {
		// The findings that keep init and review open say all that there is to say.
		if !step.unfinished() || step.Name == phases.Init || step.Name == phases.Review || atGate && step.Measured {
			continue
		}
		later, overtaken := p.firstLater(i)
		rule := phaseSkippedRule
		if code := p.index(phases.Code); i < code && p.begun[code] {
			later, rule = p.Steps[code], codeBeforeCasesRule
			if step.Name == phases.Design {
				rule = codeBeforeDesignRule
			}
		}
		issue := inspect.Issue{Path: later.Path, Line: later.Line, Key: step.Name, Help: step.howToStart(p.Operator)}
		lack := message.New("%s is missing", message.Fixed(step.Deliverable))
		if step.State == Open {
			lack = message.New("%s is unfinished", message.Fixed(step.Deliverable))
			issue.Help = message.New("finish it first; opdev-hook status %s lists what it lacks", p.Operator.Name)
		}
		switch {
		case overtaken && later.Name == phases.Code && step.State == NotStarted:
			issue.Message = message.New("%q has code and no %s", p.Operator.Name, owedBeforeCode[step.Name])
		case overtaken:
			issue.Message = message.New("%q has %s, but %s", p.Operator.Name, message.Fixed(later.Deliverable), lack)
		case atGate && step.State == NotStarted:
			rule, issue.Path, issue.Line = phaseUnfinishedRule, p.anchor(), 0
			issue.Message = message.New("%q cannot be merged while %s", p.Operator.Name, lack)
		default:
			continue
		}
		if mayComeFirst(later, step) {
			issue.Doubt = inspect.AtMostNote
		}
		breaches = append(breaches, Breach{Rule: rule, Owes: step.Name, Issue: issue})
	}
	return breaches
}

// anchor returns a file that stands for the operator.
func (p *Progress) anchor() string {
	op := p.Operator
	if op.Project.Files.Has(op.DesignPath()) || len(op.Files()) == 0 {
		return op.DesignPath()
	}
	return op.Files()[0]
}
