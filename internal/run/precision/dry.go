package precision

import (
	"context"
	"slices"
	"time"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// mostDryDerived is how many other sizes a dry run tries.
const mostDryDerived = 16

// ofCode are the faults that wrong sizes and values do not cause.
var ofCode = []string{"pipe-race", "missing-barrier", "unordered-scalar", "event-misuse", "event-set-twice", "read-after-free", "bad-dtype"}

// ofInputs are those that made-up values cause in a correct kernel.
var ofInputs = []string{"assertion", "hang"}

// RunDry runs the kernel on the inputs of the operator's tiling tests, and compares nothing. Those inputs were not written for
// a kernel, so a fault is only reported, unless the case ran without one before the change. The stage then fails; else it is unverified.
func RunDry(ctx context.Context, job Job) outcome.Stage {
	job.Head.Dry = true
	run, stage := openCrew(ctx, job, "-dry")
	if run == nil {
		return notDry(stage.Reason)
	}
	defer run.close()
	if err := run.tested.Open(ctx); err != nil {
		return notDry(run.trouble(notLoaded, err).Reason)
	}
	outcomes := run.dryCases(ctx)
	ran := xslices.Filter(outcomes, func(out graded) bool {
		return out.unrun == 0 && !out.isRefusal && (out.Status == result.Pass || out.Status == result.Fail)
	})
	if len(ran) == 0 {
		return notDry(message.First(xslices.At(outcomes, 0).Reason, message.New("none fits precision.time_budget")))
	}
	faulty := xslices.Filter(ran, func(out graded) bool { return out.Status == result.Fail })
	for _, out := range faulty[:min(len(faulty), mostConfirmed)] {
		if passed, _ := run.witness.passes(ctx, worker.Case{ID: out.ID, File: out.file}); passed {
			return outcome.Stage{Status: result.Fail, Diagnosis: out.Diagnosis, Reason: message.New("the dry run of %s had no fault before this change, and now: %s", dryName(out), out.Reason)}
		}
	}
	job.Report(tellingFindings(run.operator, ran))
	return outcome.Stage{Status: result.Unverified, Reason: message.New("%s from its tiling tests had a dry run, which looks for faults and compares no results", message.Count(len(ran), "case"))}
}

func notDry(why message.Message) outcome.Stage {
	return outcome.Stage{Status: result.Unverified, Reason: message.New("its tiling tests give no dry run: %s", why)}
}

func dryName(out graded) message.Message { return message.New("%s, %s", out.ID, out.Description) }

// dryCases runs as many tests as the budget allows, one for each tiling key first, and then other sizes of them.
func (c *crew) dryCases(ctx context.Context) []graded {
	var ended []graded
	choice := pool{budget: c.policy.TimeBudget}
	for _, one := range c.survey(ctx, shuffled(c.Cases, c.seed), max(choice.budget, leastSurvey)) {
		if one.ended != nil {
			ended = append(ended, *one.ended)
		} else {
			choice.rest = append(choice.rest, one)
		}
	}
	derived := c.derive(ctx, choice.rest)
	first := choice.cover(nil)
	more := choice.fill()
	choice.rest = derived[:min(len(derived), mostDryDerived)]
	more = append(more, choice.fill()...)

	c.pace.expect(len(first) + len(more))
	outcomes, _ := c.all(ctx, casesOf(first), nil)
	deadline := time.Now().Add(choice.budget)
	further, _ := c.all(ctx, casesOf(more), func() bool { return time.Now().Before(deadline) })
	return slices.Concat(outcomes, further, ended)
}

// tellingFindings returns the faults of cases in doubt, as warnings. One missing habit can give dozens, so each rule gets only its first few.
func tellingFindings(op *project.Operator, outcomes []graded) []inspect.Finding {
	const mostOfARule = 5
	findings := findingsOf(op, xslices.Map(outcomes, withTellingFaults), checks.Warning)
	return xslices.FlatMap(xslices.GroupBy(findings, func(f inspect.Finding) string { return f.Rule }), func(alike []inspect.Finding) []inspect.Finding {
		return alike[:min(len(alike), mostOfARule)]
	})
}

// withTellingFaults keeps those of a case's faults that its inputs cannot be blamed for.
func withTellingFaults(out graded) graded {
	faults := out.ran.Findings
	if out.stoppedBy != nil && ruleOf(*out.stoppedBy) != nil {
		faults = append(slices.Clone(faults), *out.stoppedBy)
	}
	isMeant := out.doubt.IsZero() && !out.Derived && !hasFault(out.ran.Record, wrongInference)
	out.ran.Findings = xslices.Filter(faults, func(fault worker.Problem) bool {
		return slices.Contains(ofCode, fault.Kind) || isMeant && !slices.Contains(ofInputs, fault.Kind)
	})
	return out
}
