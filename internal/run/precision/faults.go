package precision

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/runtime"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/suppress"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

const off checks.Severity = "off"

const wrongInference = "wrong-inference"

// tolerated are faults that shipped operators have, since the tools that their cases and tests were written for do not see them.
var tolerated = []string{wrongInference, "queue-misuse"}

func hasFault(seen worker.Record, kind string) bool {
	return slices.ContainsFunc(seen.Findings, func(fault worker.Problem) bool { return fault.Kind == kind })
}

// ruleOf returns nil for what is no run-time fault.
func ruleOf(fault worker.Problem) *checks.Rule {
	return xslices.Find(runtime.Rules(), func(rule *checks.Rule) bool { return rule.ID == runtime.Family+fault.Kind })
}

// severityOf returns what the policy and the source's comments make of a run-time fault. What is no such fault is an error.
// survived means that the call went on after it.
func severityOf(op *project.Operator, fault worker.Problem, survived bool) checks.Severity {
	rule := ruleOf(fault)
	if rule == nil {
		return checks.Error
	}
	text, _ := op.Project.Text(fault.Path)
	if slices.ContainsFunc(suppress.Parse(text), func(d suppress.Directive) bool { return d.Silences(rule.ID, fault.Line) }) {
		return off
	}
	usual := rule.Severity
	if !op.HasRunnableDocument() && survived && slices.Contains(tolerated, fault.Kind) {
		usual = checks.Warning
	}
	return cmp.Or(checks.Severity(op.Settings().Severity(rule.ID)), usual)
}

// excused turns a case that a fault has stopped into one that was not checked, if that fault is not to block.
func excused(op *project.Operator, out graded, fault worker.Problem) graded {
	if out.Status == result.Fail && severityOf(op, fault, false) != checks.Error {
		out.Status = result.Unsupported
		out.Reason = message.New("%s is no error here, but the CPU device cannot go on after it: %s", runtime.Family+fault.Kind, fault.Message)
		out.Diagnosis.Fault, out.Diagnosis.Remedy = result.FaultUnknown, message.New("Run this operator with --device npu.")
	}
	return out
}

// weighFindings fails a case for a fault that it went on after, if that is an error. A wrong result is shown with its first hazard.
func (r *runner) weighFindings(out graded) graded {
	for _, fault := range out.ran.Findings {
		fault.Message = message.New("%s: %s", fault.Kind, fault.Message)
		stage := r.problem(message.New("the operator failed"), &fault)
		switch severity := severityOf(r.operator, fault, true); {
		case severity == checks.Error && (out.Status == result.Pass || out.Status == result.Fail && out.kind == wrongValues):
			out.Status, out.Reason, out.Diagnosis, out.kind = stage.Status, stage.Reason, stage.Diagnosis, raised
		case severity != off && out.Status == result.Fail && out.Diagnosis == nil:
			out.Diagnosis = stage.Diagnosis
			out.Diagnosis.Cause = message.New("the case met this on its way to the wrong result")
		}
	}
	return out
}

// failBrought fails a case for a fault that is let through only because shipped operators have it, if the change brings it.
func (c *crew) failBrought(ctx context.Context, outcomes []graded) {
	for _, kind := range append([]string{"live-tiles"}, tolerated...) {
		at := slices.IndexFunc(outcomes, func(out graded) bool { return out.Status == result.Pass && hasFault(out.ran.Record, kind) })
		if at < 0 || c.operator.Settings().Severity(runtime.Family+kind) != "" {
			continue
		}
		out := &outcomes[at]
		fault := xslices.Find(out.ran.Findings, func(fault worker.Problem) bool { return fault.Kind == kind })
		if severityOf(c.operator, fault, true) == off {
			continue
		}
		was, _ := c.witness.run(ctx, worker.Case{ID: out.ID, Shape: out.Shape, Boundary: out.Boundary, File: out.file})
		if was.Status == result.Pass && !hasFault(was.ran.Record, kind) {
			fault.Message = message.New("%s: %s", kind, fault.Message)
			stage := c.problem(message.New("the change brings a fault"), &fault)
			out.Status, out.Reason, out.Diagnosis, out.kind = stage.Status, stage.Reason, stage.Diagnosis, raised
		}
	}
}

// met is a fault that a case went on after.
type met struct {
	worker.Problem
	caseID string
}

// faultsMet gathers those of one kind and line.
func faultsMet(outcomes []graded) [][]met {
	var all []met
	for _, out := range outcomes {
		for _, fault := range out.ran.Findings {
			all = append(all, met{fault, out.ID})
		}
	}
	return xslices.GroupBy(all, func(m met) [3]any { return [3]any{m.Kind, m.Path, m.Line} })
}

// furtherErrors lists the errors that no case shows, since a case shows only its first. Races seldom come alone.
func furtherErrors(op *project.Operator, outcomes []graded) []message.Message {
	var further []message.Message
	for _, alike := range faultsMet(outcomes) {
		fault := alike[0]
		isShown := func(out graded) bool {
			return out.Diagnosis != nil && out.Diagnosis.Path == fault.Path && out.Diagnosis.Line == fault.Line
		}
		if severityOf(op, fault.Problem, true) == checks.Error && !slices.ContainsFunc(outcomes, isShown) {
			further = append(further, message.New("another error, at %s:%d: %s: %s; %s", fault.Path, fault.Line, fault.Kind, fault.Message, fault.Remedy))
		}
	}
	return atMost(further, message.New("more lines have such errors"))
}

// hazards returns the faults of the cases that are no errors, each once.
func hazards(op *project.Operator, outcomes []graded) []inspect.Finding {
	return findingsOf(op, outcomes, off)
}

// findingsOf returns the faults of the cases, each once. Errors get another severity.
func findingsOf(op *project.Operator, outcomes []graded, ofErrors checks.Severity) []inspect.Finding {
	var findings []inspect.Finding
	for _, alike := range faultsMet(outcomes) {
		first := alike[0]
		severity := severityOf(op, first.Problem, true)
		if severity == checks.Error {
			severity = ofErrors
		}
		if severity == off {
			continue
		}
		text, _ := op.Project.Text(first.Path)
		findings = append(findings, inspect.Finding{
			Rule: runtime.Family + first.Kind, Severity: severity, Path: cmp.Or(first.Path, op.Path()), Line: max(1, first.Line), Column: 1, Operator: op.Name,
			Message: message.New("%s (in %s, such as %s)", first.Message, message.Count(len(alike), "case"), first.caseID), Help: first.Remedy,
			Source: xslices.At(strings.Split(text, "\n"), first.Line-1),
		})
	}
	return findings
}
