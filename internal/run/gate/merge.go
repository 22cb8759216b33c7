package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/result"
)

// Start returns a result that holds what the plan already knows, and no operator yet.
func Start(p *plan.Plan) *result.Result {
	return &result.Result{
		Version: result.Version, Head: p.Head, Base: p.Base, Seed: p.Seed, Language: p.Policy.Language,
		Operators: []result.Operator{}, Findings: slices.Clone(p.Findings), Notices: slices.Clone(p.Notices), Problems: slices.Clone(p.Problems),
	}
}

// SkipRest marks the stages that have no outcome yet as skipped.
func SkipRest(op *result.Operator, excuse result.Excuse, reason string) {
	for _, stage := range op.Stages() {
		if stage.Status == "" {
			*stage.Stage = result.Stage{Status: result.Skipped, Excuse: excuse, Reason: reason}
		}
	}
}

// Merge joins the results of a pipeline's jobs and decides. Every shard of the plan is owed exactly once, from this
// commit. The checks are the gate's own; a result from a device that is not owed can fail the change, but not pass it.
func Merge(results []*result.Result, terms Terms) *result.Result {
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
		if merged.Environment.Opdev == "" || res.Device == result.NPU && merged.Environment.CANN == "" {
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
	slices.Sort(merged.Problems)
	merged.Problems = slices.Compact(merged.Problems)

	for _, shard := range p.Shards {
		demand(merged, p, shard, results)
	}
	addUnplaced(merged, p)
	slices.SortStableFunc(merged.Operators, func(a, b result.Operator) int { return cmp.Compare(a.Path, b.Path) })

	// What the CPU cannot run goes on to the NPU.
	terms.AllowUnsupported = terms.AllowUnsupported || slices.Contains(p.Policy.Devices, result.NPU)
	Decide(merged, terms)
	return merged
}

// admit returns the results that are about this plan, and records a problem for each of the others.
func admit(merged *result.Result, p *plan.Plan, results []*result.Result) []*result.Result {
	var admitted []*result.Result
	for _, res := range results {
		shard, planned := p.Shard(res.Shard)
		var flaw string
		switch {
		case res.Device != result.NPU && res.Device != result.CPU:
			flaw = "is itself a merged result"
		case res.Head != p.Head:
			flaw = fmt.Sprintf("is from commit %.10s, not %.10s", res.Head, p.Head)
		case res.Base != p.Base:
			flaw = fmt.Sprintf("was compared with the base %.10q, not %.10q", res.Base, p.Base)
		case res.Partial || res.Seed != p.Seed:
			flaw = "comes from a run with --case or --seed"
		case res.Shard != "" && (!planned || shard.Device != res.Device):
			flaw = "is of no shard of this plan"
		case res.Verdict != result.VerdictPass && !showsTrouble(res) && !p.Draft:
			flaw = "did not pass, and does not say why"
		case res.Shard != "" && slices.ContainsFunc(admitted, func(other *result.Result) bool { return other.Shard == res.Shard }):
			flaw = "was given twice"
		default:
			admitted = append(admitted, res)
			continue
		}
		merged.Problems = append(merged.Problems, fmt.Sprintf("the result of %s %s; run the whole pipeline again", cmp.Or(res.Shard, res.Device), flaw))
	}
	return admitted
}

// showsTrouble reports whether a result holds anything that could have kept it from passing.
// One from a later release may have failed for a reason that this one cannot read.
func showsTrouble(res *result.Result) bool {
	troubled := func(stage result.Stage) bool {
		return stage.Status != result.Pass && stage.Status != result.Waived && stage.Excuse == ""
	}
	return len(res.Problems) > 0 ||
		slices.ContainsFunc(res.Findings, func(f checks.Finding) bool { return f.Severity == checks.Error }) ||
		slices.ContainsFunc(res.Untested, func(u result.Untested) bool { return troubled(u.Build) }) ||
		slices.ContainsFunc(res.Operators, func(op result.Operator) bool {
			return slices.ContainsFunc(op.Stages(), func(stage result.NamedStage) bool { return troubled(*stage.Stage) })
		})
}

// demand adds an outcome that cannot pass for all that a shard owes and no result, or more than one, delivers.
func demand(merged *result.Result, p *plan.Plan, shard plan.Shard, results []*result.Result) {
	missing := fmt.Sprintf("the job %s gave no result; it did not run, failed early or was cancelled", shard.ID)
	switch {
	case shard.Device != result.NPU:
	case p.Draft:
		missing = DraftReason
	case slices.ContainsFunc(results, func(res *result.Result) bool { return res.Device == result.CPU && res.Verdict != result.VerdictPass }):
		missing = "the NPU jobs wait for the CPU run to pass; if the CPU device is wrong, a maintainer can set the label " + ci.SkipCPULabel
	}
	results = slices.DeleteFunc(slices.Clone(results), func(res *result.Result) bool {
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
			merged.Problems = append(merged.Problems, fmt.Sprintf("%s has %d results on %s; give the gate one", op.Name, delivered, cmp.Or(shard.Chip, shard.Device)))
		}
	}
	for _, untested := range p.Untested {
		if slices.Contains(shard.Roots, untested.Root) && !slices.ContainsFunc(results, func(res *result.Result) bool {
			return slices.ContainsFunc(res.Untested, func(built result.Untested) bool { return built.Root == untested.Root })
		}) {
			untested.Build = result.Stage{Status: result.Skipped, Reason: missing}
			merged.Untested = append(merged.Untested, untested)
		}
	}
}

// addUnplaced adds what no shard runs, so that the report still shows it.
func addUnplaced(merged *result.Result, p *plan.Plan) {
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
				SkipRest(&op, result.ByPolicy, "it supports none of the chips that the policy requires")
				merged.Operators = append(merged.Operators, op)
			}
		}
	}
	for _, untested := range p.Untested {
		if !plan.NeedsBuild(untested) && !slices.ContainsFunc(merged.Untested, func(u result.Untested) bool { return u.Root == untested.Root }) {
			untested.Build = NothingToBuild()
			merged.Untested = append(merged.Untested, untested)
		}
	}
}

// NothingToBuild is the build stage of sources that are only Python.
func NothingToBuild() result.Stage {
	return result.Stage{Status: result.Skipped, Excuse: result.NotApplicable, Reason: "there is nothing to compile"}
}
