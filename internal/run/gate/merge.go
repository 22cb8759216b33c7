package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/runtime"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// Start returns a result that holds what the plan already knows, and no operator yet.
func Start(p *plan.Plan) *outcome.Result {
	return &outcome.Result{
		Version: result.Version, Head: p.Head, Base: p.Base, Seed: p.Seed, Language: p.Policy.Language,
		Operators: []outcome.Operator{}, Findings: slices.Clone(p.Findings), Notices: slices.Clone(p.Notices), Problems: slices.Clone(p.Problems),
	}
}

// SkipRest marks the stages that have no outcome yet as skipped.
func SkipRest(op *outcome.Operator, excuse result.Excuse, reason message.Message) {
	for _, stage := range op.Stages() {
		if stage.Status == "" {
			*stage.Stage = outcome.Stage{Status: result.Skipped, Excuse: excuse, Reason: reason}
		}
	}
}

// Merge joins the results of a pipeline's jobs and decides. Every shard of the plan is owed exactly once, from this
// commit. The checks are the gate's own; a result from a device that is not owed can fail the change, but not pass it.
func Merge(stored []*result.Result, terms Terms) *outcome.Result {
	var results []*outcome.Result
	for _, res := range stored {
		results = append(results, outcome.Stored(res))
	}
	p := terms.Plan
	merged := Start(p)
	results = admit(merged, p, results)

	planned := map[string]*plan.Operator{}
	for i := range p.Operators {
		planned[p.Operators[i].Path] = &p.Operators[i]
	}
	devices := slices.Clone(p.Policy.Devices)
	for _, res := range results {
		devices = append(devices, res.Device)
		merged.Problems = append(merged.Problems, res.Problems...)
		merged.Untested = append(merged.Untested, res.Untested...)
		// Only a run can find a hazard.
		merged.Findings = append(merged.Findings, xslices.Filter(res.Findings, func(f inspect.Finding) bool { return runtime.Has(f.Rule) })...)
		if res.Device != result.CANN && (merged.Environment.Opdev == "" || res.Device == result.NPU && merged.Environment.CANN == "") {
			merged.Environment = res.Environment
		}
		for _, op := range res.Operators {
			if own := planned[op.Path]; own != nil {
				op.Change, op.Legacy, op.Checks = own.Change, own.Legacy, own.Checks
			}
			op.Device, op.Chip = res.Device, res.Environment.Chip
			reviewWaivers(&op, terms)
			merged.Operators = append(merged.Operators, op)
		}
	}
	slices.Sort(devices)
	merged.Device = strings.Join(slices.Compact(devices), "+")
	merged.Problems = message.Sorted(merged.Problems)

	for _, shard := range p.Shards {
		demand(merged, p, shard, results)
	}
	addUnplaced(merged, p)
	slices.SortStableFunc(merged.Operators, func(a, b outcome.Operator) int { return cmp.Compare(a.Path, b.Path) })

	// What the CPU cannot run goes on to the NPU.
	terms.AllowUnsupported = terms.AllowUnsupported || slices.Contains(p.Policy.Devices, result.NPU)
	Decide(merged, terms)
	return merged
}

// admit returns the results that are about this plan, and records a problem for each of the others.
func admit(merged *outcome.Result, p *plan.Plan, results []*outcome.Result) []*outcome.Result {
	var admitted []*outcome.Result
	for _, res := range results {
		shard, planned := p.Shard(res.Shard)
		var flaw message.Message
		switch {
		case !slices.Contains([]string{result.NPU, result.CPU, result.CANN}, res.Device):
			flaw = message.New("is itself a merged result")
		case res.Head != p.Head:
			flaw = message.New("is from commit %.10s, not %.10s", res.Head, p.Head)
		case res.Base != p.Base:
			flaw = message.New("was compared with the base %.10q, not %.10q", res.Base, p.Base)
		case res.Partial || res.Seed != p.Seed:
			flaw = message.New("comes from a run with --case or --seed")
		case res.Shard != "" && (!planned || shard.Device != res.Device):
			flaw = message.New("is of no shard of this plan")
		case res.Verdict != result.VerdictPass && !showsTrouble(res) && !p.Draft:
			flaw = message.New("did not pass, and does not say why")
		case res.Shard != "" && slices.ContainsFunc(admitted, func(other *outcome.Result) bool { return other.Shard == res.Shard }):
			flaw = message.New("was given twice")
		default:
			admitted = append(admitted, res)
			continue
		}
		merged.Problems = append(merged.Problems, message.New("the result of %s %s; run the whole pipeline again", cmp.Or(res.Shard, res.Device), flaw))
	}
	return admitted
}

// showsTrouble reports whether a result holds anything that could have kept it from passing.
// One from a later release may have failed for a reason that this one cannot read.
func showsTrouble(res *outcome.Result) bool {
	troubled := func(stage outcome.Stage) bool {
		return stage.Status != result.Pass && stage.Status != result.Waived && stage.Excuse == ""
	}
	return len(res.Problems) > 0 ||
		slices.ContainsFunc(res.Findings, func(f inspect.Finding) bool { return f.Severity == checks.Error }) ||
		slices.ContainsFunc(res.Untested, func(u outcome.Untested) bool { return troubled(u.Build) }) ||
		slices.ContainsFunc(res.Operators, func(op outcome.Operator) bool {
			return slices.ContainsFunc(op.Stages(), func(stage outcome.NamedStage) bool { return troubled(*stage.Stage) })
		})
}

// demand adds an outcome that cannot pass for all that a shard owes and no result, or more than one, delivers.
func demand(merged *outcome.Result, p *plan.Plan, shard plan.Shard, results []*outcome.Result) {
	missing := whyMissing(p, shard, results)
	results = slices.DeleteFunc(slices.Clone(results), func(res *outcome.Result) bool {
		// A job that never reached a chip does not know which it had.
		onChip := chip.Fits(res.Environment.Chip, shard.Chip) || res.Shard == shard.ID && res.Verdict != result.VerdictPass
		return res.Device != shard.Device || !onChip
	})
	deliveries := map[string]int{}
	for _, res := range results {
		for i := range res.Operators {
			deliveries[res.Operators[i].Path]++
		}
	}
	for _, planned := range p.OperatorsOf(shard) {
		switch op, delivered := planned.Operator, deliveries[planned.Path]; {
		case delivered == 0:
			op.Device, op.Chip = shard.Device, shard.Chip
			SkipRest(&op, "", missing)
			merged.Operators = append(merged.Operators, op)
		case delivered > 1:
			merged.Problems = append(merged.Problems, message.New("%s has %d results on %s; give the gate one", op.Name, delivered, cmp.Or(shard.Chip, shard.Device)))
		}
	}
	for _, untested := range p.Untested {
		if slices.Contains(shard.Roots, untested.Root) && !slices.ContainsFunc(results, func(res *outcome.Result) bool {
			return slices.ContainsFunc(res.Untested, func(built outcome.Untested) bool { return built.Root == untested.Root })
		}) {
			untested.Build = outcome.Stage{Status: result.Skipped, Reason: missing}
			merged.Untested = append(merged.Untested, untested)
		}
	}
}

func whyMissing(p *plan.Plan, shard plan.Shard, results []*outcome.Result) message.Message {
	failed := func(device string) bool {
		return slices.ContainsFunc(results, func(res *outcome.Result) bool { return res.Device == device && res.Verdict != result.VerdictPass })
	}
	missing := message.New("the job %s gave no result; it did not run, failed early or was cancelled", shard.ID)
	switch labels, isUntaken := p.Untaken[shard.ID]; {
	case shard.Device != result.NPU:
		return missing
	case p.Draft:
		return DraftReason
	case isUntaken:
		return message.New("no runner took the job %s; register one with the labels %s, or put `devices: [cpu]` in .opdev.yml to gate without an NPU", shard.ID, strings.Join(labels, ", "))
	case failed(result.CPU):
		return message.New("the NPU jobs wait for the CPU run to pass; if the CPU device is wrong, a maintainer can set the label %s", plan.SkipCPULabel)
	case failed(result.CANN):
		return message.New("the NPU jobs wait for the build with CANN to pass")
	}
	return message.New("%s. If no runner took it, register one with the labels %s", missing, strings.Join(shard.RunnerLabels(), ", "))
}

// addUnplaced adds what no shard runs, so that the report still shows it.
func addUnplaced(merged *outcome.Result, p *plan.Plan) {
	type place struct{ path, device string }
	placed := map[place]bool{}
	for i := range merged.Operators {
		placed[place{merged.Operators[i].Path, merged.Operators[i].Device}] = true
	}
	for _, planned := range p.Operators {
		for _, device := range p.Policy.Devices {
			if !placed[place{planned.Path, device}] {
				op := planned.Operator
				op.Device = device
				SkipRest(&op, result.ByPolicy, message.New("it supports none of the chips that the policy requires"))
				merged.Operators = append(merged.Operators, op)
			}
		}
	}
	for _, untested := range p.Untested {
		if !plan.NeedsBuild(untested) && !slices.ContainsFunc(merged.Untested, func(u outcome.Untested) bool { return u.Root == untested.Root }) {
			untested.Build = NothingToBuild()
			merged.Untested = append(merged.Untested, untested)
		}
	}
}

// NothingToBuild is the build stage of sources that are only Python.
func NothingToBuild() outcome.Stage {
	return outcome.NotApplicable(message.New("there is nothing to compile"))
}
