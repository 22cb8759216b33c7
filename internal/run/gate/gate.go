// Package gate decides the verdict, once. Exit code, comment, status and JSON only render it.
package gate

import (
	"slices"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/lint/nextstep"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/phases"
	"github.com/ascend-opdev/opdev/result"
)

// DraftReason is why a draft has no result from an NPU.
var DraftReason = message.New("a draft takes no NPU and does not pass the gate; mark it as ready for review")

// Terms are what decides a verdict besides the results.
type Terms struct {
	Plan *plan.Plan
	// Now is the time against which waivers expire.
	Now time.Time
	// AllowUnsupported lets through what the CPU device cannot run.
	AllowUnsupported bool
}

// Decide sets a result's verdict, with its reasons, and marks the stages that policy waives. It uses nothing but its arguments.
func Decide(res *outcome.Result, terms Terms) {
	d := decision{said: map[string]bool{}}
	excused, runs := map[string]bool{}, map[string]int{}
	for i := range res.Operators {
		runs[res.Operators[i].Path]++
	}
	demandLaunches(res, terms.Plan)
	for i := range res.Operators {
		op := &res.Operators[i]
		d.operator(op, subject(op, runs[op.Path]), terms)
		// Its errors are counted, or waived, through its checks stage.
		excused[op.Name] = excused[op.Name] || op.Checks.Status == result.Fail || op.Checks.Status == result.Waived
	}
	for _, f := range res.Findings {
		if f.Severity == checks.Error && !excused[f.Operator] {
			d.fail("%s:%d: %s [%s]", f.Path, f.Line, f.Message, f.Rule)
		}
	}
	for _, untested := range res.Untested {
		d.stage(message.New("the sources of %s that belong to no operator", untested.Root), result.StageBuild, untested.Build, false, terms)
	}
	for _, problem := range res.Problems {
		d.error("%s", problem)
	}
	if terms.Plan.Draft && res.Device != result.CPU && res.Device != result.CANN {
		d.error("%s", DraftReason)
	}

	res.Verdict, res.Reasons, res.Unchecked = result.VerdictPass, slices.Concat(d.failures, d.errors), d.unchecked
	if len(d.failures) > 0 {
		res.Verdict = result.VerdictFail
	} else if len(d.errors) > 0 {
		res.Verdict = result.VerdictError
	}
}

type decision struct {
	failures, errors []message.Message
	said             map[string]bool
	unchecked        int
}

func (d *decision) fail(format string, args ...any) { d.add(&d.failures, message.New(format, args...)) }

func (d *decision) error(format string, args ...any) { d.add(&d.errors, message.New(format, args...)) }

func (d *decision) add(reasons *[]message.Message, reason message.Message) {
	if words := reason.String(); !d.said[words] {
		d.said[words] = true
		*reasons = append(*reasons, reason)
	}
}

// subject names an operator, with its device or chip where it has run more than once.
func subject(op *outcome.Operator, runs int) message.Message {
	switch {
	case runs == 1 || op.Checks.Status != result.Pass:
		return message.Verbatim(op.Name)
	case op.Device == result.CANN:
		return message.New("%s, built with CANN", op.Name)
	case op.Device == result.NPU && op.Chip != "":
		return message.New("%s on %s", op.Name, op.Chip)
	}
	return message.New("%s on the %s", op.Name, strings.ToUpper(op.Device))
}

func (d *decision) operator(op *outcome.Operator, subject message.Message, terms Terms) {
	demandEvidence(op)
	stopped := false
	for _, stage := range op.Stages() {
		terms.Waive(op, stage)
		if stopped && (stage.Status == result.Skipped || stage.Status == result.Unsupported) {
			continue
		}
		// An operator without tests is a matter for the checks, and an affected one owes only the cases that it has.
		mayBeUnverified := stage.Name == result.StageTests || op.Change == result.ChangeAffected || op.Legacy && terms.Plan.Policy.AllowsLegacy() ||
			stage.Name == result.StagePrecision && (allAlreadyFailing(op.Precision.Cases) || stage.Status == result.Unverified && terms.Plan.MayBeUnverified(op.Path))
		through := d.stage(subject, stage.Name, *stage.Stage, mayBeUnverified, terms)
		stopped = stopped || !through || stage.Status == result.Unsupported
	}
	if op.Checks.Status == result.Pass && slices.ContainsFunc(op.Phases, skippedUnmeasured) {
		d.unchecked++
	}
}

func allAlreadyFailing(cases []outcome.Case) bool {
	return len(cases) > 0 && !slices.ContainsFunc(cases, func(c outcome.Case) bool { return !c.AlreadyFailing })
}

func skippedUnmeasured(phase result.Phase) bool {
	return phase.State == string(nextstep.Skipped) && phase.Name != phases.Precision && phase.Name != phases.Performance
}

// demandEvidence turns a pass that has nothing behind it into an error.
func demandEvidence(op *outcome.Operator) {
	if op.Precision.Status == result.Pass && op.Precision.Passed == 0 {
		op.Precision.Status, op.Precision.Reason = result.Error, message.New("no case passed")
	}
	if op.Performance.Status == result.Pass && (len(op.Performance.Cases) == 0 || op.Device != result.NPU) {
		op.Performance.Status, op.Performance.Reason = result.Error, message.New("nothing was measured on a chip")
	}
}

// stage records what a stage means for the verdict, and reports whether it lets the change through.
func (d *decision) stage(subject message.Message, stageName string, stage outcome.Stage, mayBeUnverified bool, terms Terms) bool {
	name := message.Fixed(stageName)
	switch status := stage.Status; {
	case status == result.Pass, status == result.Skipped && stage.Excuse == result.NotApplicable:
		return true
	case status == result.Waived, status == result.Skipped && stage.Excuse == result.ByPolicy,
		status == result.Unverified && mayBeUnverified, status == result.Unsupported && terms.AllowUnsupported:
		d.unchecked++
		return true
	case status == result.Fail:
		d.fail("%s: %s failed: %s", subject, name, stage.Reason)
	case status == result.Unverified:
		d.fail("%s: %s is unverified, which the policy does not allow: %s", subject, name, stage.Reason)
	case status == result.Unsupported:
		d.error("%s: the CPU device cannot run it: %s; run it on an NPU, or pass --allow-unsupported", subject, stage.Reason)
	case status == result.Skipped && !stage.Reason.IsZero(): // what kept it from running is not the operator's own, and is said once
		d.error("%s", stage.Reason)
	case status == result.Error:
		d.error("%s: %s could not be checked: %s", subject, name, stage.Reason)
	default:
		d.error("%s: %s has no outcome", subject, name)
	}
	return false
}

// Waive marks a stage that did not pass as waived, if the policy or the request's label says so.
func (t Terms) Waive(op *outcome.Operator, stage outcome.NamedStage) {
	if stage.Status != result.Fail && stage.Status != result.Error && stage.Status != result.Unverified {
		return
	}
	if stage.Name == result.StagePerformance && op.Performance.Regressed && t.Plan.PerformanceWaived {
		stage.Status, stage.Reason = result.Waived, message.New("a maintainer's label waives this regression: %s", stage.Reason)
		return
	}
	for _, waiver := range t.Plan.Policy.Waivers {
		if !covers(waiver.Check, stage.Name, op.Device) || waiver.Device != "" && waiver.Device != op.Device || !config.Matches([]string{waiver.Operator}, op.Name, op.Path) {
			continue
		}
		if waiver.Holds(t.Now) {
			stage.Status, stage.Reason = result.Waived, message.New("waived until %s (%s): %s", waiver.Until, waiver.Reason, stage.Reason)
			return
		}
		stage.Warnings = message.Add(stage.Warnings, message.New("its waiver ended on %s", waiver.Until))
	}
}

// covers reports whether a waiver of one check holds for a stage. On the CPU the tests only compare results, as precision does.
func covers(check, stage, device string) bool {
	return check == stage || check == result.StagePrecision && stage == result.StageTests && device == result.CPU
}
