package pipeline

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/phases"
	"github.com/ascend-opdev/opdev/result"
)

// comparesWork reports whether the base is to be built for its counts.
func (o *operatorRun) comparesWork() bool {
	code := func(op *project.Operator) []string {
		return xslices.Map(slices.Concat(op.Sources(), op.Dependencies()), op.Project.Content)
	}
	op, before := o.planned.Head, o.planned.Before
	return o.Device == result.CPU && o.hasBase() && before.HasRunnableCases() && len(o.Cases) == 0 && !slices.Contains(o.planned.Skips, phases.Performance) &&
		o.planned.Change != result.ChangeAffected && op.Settings().Performance.MoreWork != "ignore" && !slices.Equal(code(op), code(before))
}

// judgeWork warns of a change that gives the chip more to do, or fails it where policy asks for that.
func (o *operatorRun) judgeWork() {
	if o.out.Work == nil || !o.comparesWork() {
		return
	}
	ended, cases := &o.out.Performance, o.out.Work.Cases
	blocks := o.planned.Head.Settings().Performance.MoreWork == "block"
	if at := slices.IndexFunc(cases, func(c outcome.CaseWork) bool { return c.MoreWork }); at >= 0 {
		said := message.New("in %s the change gives the chip more work than the base: %s", cases[at].ID, cases[at].Change)
		if !blocks {
			ended.Warnings = append(ended.Warnings, said)
			return
		}
		ended.Regressed, ended.Stage = true, outcome.Stage{Status: result.Fail, Reason: said, Diagnosis: &outcome.Diagnosis{
			Message: message.New("the policy has performance.more_work: block"), Fault: result.FaultChange,
			Remedy: message.New("opdev-action tune %s --device cpu says what to change. If the work is needed, a maintainer can waive it.", o.planned.Name),
		}}
	} else if blocks && !slices.ContainsFunc(cases, func(c outcome.CaseWork) bool { return c.Base != nil }) {
		ended.Regressed, ended.Stage = true, outcome.Stage{
			Status: result.Error, Reason: message.New("the policy blocks more work, but the base revision passes none of the largest cases here; a maintainer can waive it"),
		}
	}
}
