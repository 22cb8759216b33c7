// Package plan decides which operators a run owes, and spreads them over devices, chips and runners.
// A plan depends only on the two revisions, so every job of a pipeline works out the same one.
package plan

import (
	"crypto/sha256"
	"encoding/binary"
	"reflect"
	"slices"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/proc/parallel"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// The labels of a pull or merge request that opdev obeys.
const (
	// WaiverLabel waives its performance regressions.
	WaiverLabel = "opdev:waive-performance"
	// SkipCPULabel takes it straight to the NPU, past a false alarm of the CPU device, unless the gate needs the CPU's result.
	SkipCPULabel = "opdev:skip-cpu"
)

// Plan is what a change owes.
type Plan struct {
	// Base is empty when every operator is taken.
	Head, Base string
	Seed       int64
	Policy     *config.Policy
	// Named means that the user has asked for these operators, without a base. They get no allowance.
	Named bool
	// Draft, PerformanceWaived and SkipCPU come from the pull or merge request.
	Draft, PerformanceWaived, SkipCPU bool

	Operators []Operator
	Untested  []outcome.Untested
	Shards    []Shard
	// Untaken has, for each shard that no runner took, the labels that its job asked for.
	Untaken map[string][]string

	// Findings are the new errors and warnings.
	Findings []inspect.Finding
	Notices  []outcome.Notice
	// Problems are the files outside any operator that could not be checked.
	Problems []message.Message
}

// Operator is one operator that a run owes.
type Operator struct {
	// Operator is the start of its result: what it is, why it is taken, and how its checks ended.
	outcome.Operator
	// Head is the operator in the work tree; it is nil for one that dropped out of view. Before is nil for a new one.
	Head, Before *project.Operator
	// Skips lists the phases that the configuration skips.
	Skips []string
	// Inherited means that it had case data, which was not written for opdev, before the change.
	Inherited bool
	// Settled means that every stage has its outcome, so that no device is taken for it.
	Settled bool
	// regraded means that Via is something that its cases or tests use.
	regraded bool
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

	p.Operators, p.Named = request.operators(), request.Base == "" && len(request.Named) > 0
	p.addChecks(c, len(request.Named) > 0)
	p.ownRegraded()
	if len(request.Named) == 0 {
		p.addLost(c)
	}
	if request.Base == "" && !c.Head.OutOfSight().IsZero() {
		p.Notices = append(p.Notices, outcome.Notice{Path: ".gitmodules", Message: c.Head.OutOfSight()})
	}
	if request.Base != "" {
		p.Notices = append(p.Notices, notices(c, p.Operators)...)
		if len(request.Named) == 0 {
			p.addUnowned(c)
		}
	}
	p.Shards = p.spread()
	return p
}

// operators returns the operators that the request takes, ordered by path.
func (r Request) operators() []Operator {
	candidates := r.Named
	switch {
	case len(candidates) > 0:
	case r.Base != "":
		candidates = r.Change.WithinReach()
	default: // a new schema without documents is seen only by the change
		candidates = project.Sorted(slices.Concat(r.Change.Head.Operators(), r.Change.Touched()))
	}
	reconfigured := reconfiguration(r.Change)
	planned := parallel.Map(candidates, func(op *project.Operator) Operator { return r.take(op, reconfigured(op)) })
	return slices.DeleteFunc(planned, func(op Operator) bool { return op.Change == "" })
}

// take says why an operator is owed. Its Change is empty if it is not.
func (r Request) take(op *project.Operator, reconfigured bool) Operator {
	c := r.Change
	planned := Operator{Head: op}
	switch {
	case r.Base == "":
		planned.Change = result.ChangeSelected
	case c.Touches(op):
		planned.Change = result.ChangeChanged
	case len(r.Named) > 0:
		planned.Change = result.ChangeSelected
	case c.Regrades(op) != "":
		planned.Change, planned.Via, planned.regraded = result.ChangeAffected, c.Regrades(op), true
	case reconfigured:
		planned.Change, planned.Via = result.ChangeAffected, config.FileName
	default:
		if planned.Via = c.Affects(op); planned.Via == "" {
			return Operator{}
		}
		planned.Change = result.ChangeAffected
	}
	if planned.Before = c.Before(op); planned.Before == nil {
		planned.Change, planned.Via = result.ChangeNew, ""
	}
	if planned.Change == result.ChangeAffected && !reconfigured && !planned.regraded && op.IsTriton() && !op.HasRunnableCases() {
		// It has no build of its own either, so a runner could do nothing for it.
		planned.settle(message.New("a Triton kernel is compiled only when a case launches it"))
		planned.Precision.Stage = NoCases(op)
	}
	if planned.Change == result.ChangeChanged && len(r.Named) == 0 && !reconfigured && c.OnlyDocuments(op) {
		planned.settle(message.New("only its documents change"))
	}
	planned.Name, planned.Path = op.Name, op.Path()
	planned.Workflow = string(op.Workflow())
	// An old folder in which no code is recognised has nothing to run either.
	idle := planned.Before != nil && !planned.Before.HasCode() && !op.HasCode()
	planned.Inherited = planned.Before != nil && planned.Before.HasCode() && planned.Before.CaseData() != nil && op.CaseData() != nil
	planned.Legacy = (c.IsLegacy(op) || idle) && (r.Base != "" || len(r.Named) == 0)
	return planned
}

// ownRegraded makes a change of what grades an operator a change of the operator, so that all its stages run.
// To the checks it was only affected: its sources are as they were.
func (p *Plan) ownRegraded() {
	for i := range p.Operators {
		if op := &p.Operators[i]; op.regraded && op.Change == result.ChangeAffected {
			op.Change = result.ChangeChanged
		}
	}
}

// settle ends the stages that need a device, for a reason why none applies.
func (o *Operator) settle(reason message.Message) {
	nothing := outcome.NotApplicable(reason)
	o.Settled, o.Build, o.Tests, o.Precision.Stage, o.Performance.Stage = true, nothing, nothing, nothing, nothing
}

// NoCases is the precision stage of an operator that is let through without runnable cases.
func NoCases(op *project.Operator) outcome.Stage {
	if data := op.CaseData(); data != nil && !data.Runnable() {
		return outcome.Stage{Status: result.Unverified, Reason: message.New("its case data cannot be run: %s", data.Lack().Message())}
	}
	return outcome.Stage{Status: result.Unverified, Reason: message.New("it has no runnable cases, so nothing checked its results; add %s", op.Cases().Path())}
}

// reconfiguration returns a test of whether the change gives an operator another build.
func reconfiguration(c *change.Change) func(*project.Operator) bool {
	never := func(*project.Operator) bool { return false }
	if !c.Has(config.FileName) {
		return never
	}
	base, err := engine.Open(c.Delta.Base, nil)
	if err != nil {
		return never
	}
	return func(op *project.Operator) bool {
		was, _ := base.ConfiguredBuild(op.Name, op.Path())
		is, _ := op.ConfiguredBuild()
		was.Paths, is.Paths = nil, nil
		return !reflect.DeepEqual(was, is)
	}
}

func (p *Plan) addLost(c *change.Change) {
	for _, before := range c.Lost() {
		op := Operator{Before: before}
		op.Name, op.Path, op.Workflow, op.Change = before.Name, before.Path(), string(before.Workflow()), result.ChangeChanged
		op.Checks = outcome.Stage{
			Status: result.Fail,
			Reason: message.New("its code is still there, but where opdev sees no operator, so its cases would no longer run; move it back, or name its folder under operators: in " + config.FileName),
		}
		p.Operators = append(p.Operators, op)
	}
}

// MayBeUnverified reports whether policy lets the operator with this path through where its cases cannot verify it.
func (p *Plan) MayBeUnverified(path string) bool {
	return p.Policy.AllowsLegacy() && !p.Named && slices.ContainsFunc(p.Operators, func(op Operator) bool { return op.Path == path && op.Inherited })
}
