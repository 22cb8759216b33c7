// Package plan decides which operators a run owes, and spreads them over devices, chips and runners.
// A plan depends only on the two revisions, so every job of a pipeline works out the same one.
package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/change"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/engine"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/result"
)

// Plan is what a change owes.
type Plan struct {
	// Base is empty when every operator is taken.
	Head, Base string
	Seed       int64
	Policy     *config.Policy
	// Draft and PerformanceWaived come from the pull or merge request.
	Draft, PerformanceWaived bool

	Operators []Operator
	Untested  []result.Untested
	Shards    []Shard

	// Findings are the new errors and warnings.
	Findings []checks.Finding
	Notices  []result.Notice
	// Problems are the files outside any operator that could not be checked.
	Problems []string
}

// Operator is one operator that a run owes.
type Operator struct {
	// Operator is the start of its result: what it is, why it is taken, and how its checks ended.
	result.Operator
	// Head is the operator in the work tree; it is nil for one that dropped out of view. Before is nil for a new one.
	Head, Before *project.Operator
	// Skips lists the phases that the configuration skips.
	Skips []string
}

// Request says what to plan.
type Request struct {
	Change     *change.Change
	Head, Base string
	// SeedFrom is the commit from which the seed is derived.
	SeedFrom string
	// Named, if not empty, are the only operators to take. They get no legacy allowance without a base.
	Named []*project.Operator
}

// Make runs the checks and plans the rest.
func Make(request Request) *Plan {
	c := request.Change
	digest := sha256.Sum256([]byte(request.SeedFrom))
	p := &Plan{Head: request.Head, Base: request.Base, Policy: &c.Head.Config.Policy, Seed: int64(binary.BigEndian.Uint32(digest[:]) >> 1)}

	candidates := request.Named
	if len(candidates) == 0 {
		// A new schema without documents is seen only by the change.
		candidates = slices.Concat(c.Head.Operators(), c.Touched())
		slices.SortFunc(candidates, func(a, b *project.Operator) int { return cmp.Compare(a.Path(), b.Path()) })
		candidates = slices.CompactFunc(candidates, func(a, b *project.Operator) bool { return a.Path() == b.Path() })
	}
	var taken []*project.Operator
	for _, op := range candidates {
		if planned, ok := request.take(op); ok {
			p.Operators, taken = append(p.Operators, planned), append(taken, op)
		}
	}
	p.addChecks(engine.Introduced([]*change.Change{c}, engine.Options{AtGate: true, Also: taken}), len(request.Named) > 0)
	if len(request.Named) == 0 {
		p.addLost(c)
		p.addUntested(c, taken)
	}
	if request.Base != "" {
		p.Notices = notices(c, p.Operators)
	}
	p.Shards = p.spread()
	return p
}

func (r Request) take(op *project.Operator) (Operator, bool) {
	c := r.Change
	planned := Operator{Head: op, Before: c.Before(op)}
	planned.Name, planned.Path = op.Name, op.Path()
	switch {
	case planned.Before == nil:
		planned.Change = result.ChangeNew
	case r.Base == "":
		planned.Change = result.ChangeSelected
	case slices.Contains(c.Touched(), op):
		planned.Change = result.ChangeChanged
	case len(r.Named) > 0:
		planned.Change = result.ChangeSelected
	default:
		if planned.Via = cmp.Or(c.Affects(op), reconfigured(c, op)); planned.Via == "" {
			return Operator{}, false
		}
		planned.Change = result.ChangeAffected
	}
	planned.Workflow = string(op.Workflow())
	// An old folder in which no code is recognised has nothing to run either.
	idle := planned.Before != nil && !planned.Before.HasCode() && !op.HasCode()
	planned.Legacy = (c.IsLegacy(op) || idle) && (r.Base != "" || len(r.Named) == 0)
	return planned, true
}

// reconfigured returns the configuration's name if the change alters how the operator is built or tested.
func reconfigured(c *change.Change, op *project.Operator) string {
	if !c.Has(config.FileName) {
		return ""
	}
	base, err := config.Load(c.Delta.Base, engine.RuleIDs())
	if err != nil {
		return ""
	}
	settings := func(cfg *config.Config) (applying []any) {
		for _, build := range cfg.Builds {
			if config.Matches(build.Paths, op.Name, op.Path()) {
				build.Paths = nil
				applying = append(applying, build)
			}
		}
		return applying
	}
	if reflect.DeepEqual(settings(base), settings(c.Head.Config)) {
		return ""
	}
	return config.FileName
}

func (p *Plan) addChecks(report *engine.Report, onlyNamed bool) {
	unreadable := map[*project.Operator]string{}
	for _, problem := range report.Problems {
		if slices.ContainsFunc(p.Operators, func(op Operator) bool { return op.Head == problem.Operator }) {
			unreadable[problem.Operator] = cmp.Or(unreadable[problem.Operator], "could not check "+problem.String())
		} else if !onlyNamed || problem.Operator == nil {
			p.Problems = append(p.Problems, "could not check "+problem.String())
		}
	}
	if !onlyNamed {
		p.Findings = slices.Clone(report.Findings)
	}
	for i := range p.Operators {
		op := &p.Operators[i]
		findings := report.Of(op.Head)
		if onlyNamed {
			p.Findings = append(p.Findings, findings...)
		}
		op.Checks = checksStage(findings, unreadable[op.Head])
		if progress := report.Progress[op.Head]; progress != nil {
			for _, step := range progress.Phases() {
				op.Phases = append(op.Phases, result.Phase{Name: step.Name, State: string(step.State)})
			}
			op.Skips = progress.Skipped()
		}
	}
	p.Findings = slices.DeleteFunc(p.Findings, func(f checks.Finding) bool { return f.Severity == checks.Note })
}

func checksStage(findings []checks.Finding, problem string) result.Stage {
	failures := slices.DeleteFunc(findings, func(f checks.Finding) bool { return f.Severity != checks.Error })
	switch {
	case len(failures) > 0:
		first := failures[0]
		reason := fmt.Sprintf("%s [%s]", first.Message, first.Rule)
		if len(failures) > 1 {
			reason += fmt.Sprintf(", and %d more", len(failures)-1)
		}
		return result.Stage{Status: result.Fail, Reason: reason}
	case problem != "":
		return result.Stage{Status: result.Error, Reason: problem}
	}
	return result.Stage{Status: result.Pass}
}

func (p *Plan) addLost(c *change.Change) {
	for _, before := range c.Lost() {
		op := Operator{Before: before}
		op.Name, op.Path, op.Workflow, op.Change = before.Name, before.Path(), string(before.Workflow()), result.ChangeChanged
		op.Checks = result.Stage{
			Status: result.Fail,
			Reason: "its code is still there, but where opdev sees no operator, so its cases would no longer run; move it back, or name its folder under operators: in " + config.FileName,
		}
		p.Operators = append(p.Operators, op)
	}
}

// addUntested lists, by kernel root, the changed sources that no planned operator uses.
func (p *Plan) addUntested(c *change.Change, taken []*project.Operator) {
	if p.Base == "" {
		return
	}
	for _, name := range c.Unowned() {
		if slices.ContainsFunc(taken, func(op *project.Operator) bool { return slices.Contains(op.Dependencies(), name) }) {
			continue
		}
		root := c.Head.RootOf(name).Dir
		i := slices.IndexFunc(p.Untested, func(u result.Untested) bool { return u.Root == root })
		if i < 0 {
			i, p.Untested = len(p.Untested), append(p.Untested, result.Untested{Root: root})
		}
		p.Untested[i].Paths = append(p.Untested[i].Paths, name)
	}
}
