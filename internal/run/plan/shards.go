package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// Shard is the work of one CI job.
type Shard struct {
	ID     string `json:"id"`
	Device string `json:"device"`
	// Chip is empty where any chip will do.
	Chip string `json:"chip"`
	// Labels choose the runner; they are empty where the policy names none.
	Labels []string `json:"labels"`
	// Operators holds the operators' paths, and Roots the kernel roots whose untested sources are to be built.
	Operators []string `json:"operators"`
	Roots     []string `json:"roots,omitempty"`
}

// RunnerLabels returns the policy's labels. Without any, a job asks for the usual ones, "ascend", and its chip's name if it has one.
func (s Shard) RunnerLabels(usual ...string) []string {
	if len(s.Labels) > 0 {
		return s.Labels
	}
	return slices.DeleteFunc(append(usual, "ascend", s.Chip), func(label string) bool { return label == "" })
}

// Supports reports whether policy has the operator run on a chip.
func (o *Operator) Supports(soc string) bool {
	if o.Head == nil || soc == "" {
		return true
	}
	supported := o.Head.Settings().Chips
	return slices.Equal(supported, o.Head.Project.Config.Chips) || len(supported) == 0 ||
		slices.ContainsFunc(supported, func(name string) bool { return chip.Fits(soc, name) || chip.Fits(name, soc) })
}

// NeedsBuild reports whether untested sources hold anything that a build compiles.
func NeedsBuild(untested outcome.Untested) bool {
	return slices.ContainsFunc(untested.Paths, func(name string) bool { return !project.IsPython(name) })
}

func (p *Plan) spread() []Shard {
	var roots []string
	for _, untested := range p.Untested {
		if NeedsBuild(untested) {
			roots = append(roots, untested.Root)
		}
	}
	var shards []Shard
	if slices.Contains(p.Policy.Devices, result.CPU) {
		shards = split(Shard{Device: result.CPU, Roots: roots}, p.paths(func(*Operator) bool { return true }), 1)
	}
	if !slices.Contains(p.Policy.Devices, result.NPU) {
		return shards
	}
	chips, runsOn := p.Policy.Chips, (*Operator).Supports
	if len(chips) == 0 {
		// No chip is required, so an operator runs once: on the first chip that it supports, else on any.
		chips = []string{""}
		runsOn = func(op *Operator, soc string) bool { return op.preferredChip() == soc }
		for i := range p.Operators {
			chips = append(chips, p.Operators[i].preferredChip())
		}
	}
	for i, soc := range chips {
		if slices.Index(chips, soc) < i {
			continue
		}
		runner := p.Policy.Runners[soc]
		first := Shard{Device: result.NPU, Chip: soc, Labels: runner.Labels}
		if i == 0 || len(p.Policy.Chips) > 0 {
			first.Roots = roots
		}
		shards = append(shards, split(first, p.paths(func(op *Operator) bool { return runsOn(op, soc) }), runner.Count)...)
	}
	return shards
}

func (o *Operator) preferredChip() string {
	if o.Head == nil || len(o.Head.Settings().Chips) == 0 {
		return ""
	}
	return o.Head.Settings().Chips[0]
}

func (p *Plan) paths(keep func(*Operator) bool) []string {
	var paths []string
	for i := range p.Operators {
		if !p.Operators[i].Settled && keep(&p.Operators[i]) {
			paths = append(paths, p.Operators[i].Path)
		}
	}
	return paths
}

// split deals the operators out in runs, since neighbours share a kernel root and so a build.
func split(first Shard, paths []string, most int) []Shard {
	if len(paths) == 0 && len(first.Roots) == 0 {
		return nil
	}
	shards := make([]Shard, max(1, min(most, len(paths))))
	for i := range shards {
		shard := first
		shard.ID = cmp.Or(first.Chip, first.Device)
		if len(shards) > 1 {
			shard.ID += fmt.Sprintf("-%dof%d", i+1, len(shards))
		}
		shard.Labels = append([]string{}, first.Labels...)
		shard.Operators = append([]string{}, paths[i*len(paths)/len(shards):(i+1)*len(paths)/len(shards)]...)
		if i > 0 {
			shard.Roots = nil
		}
		shards[i] = shard
	}
	return shards
}

// HasWork reports whether a device has anything to do.
func (p *Plan) HasWork() bool {
	return slices.ContainsFunc(p.Operators, func(op Operator) bool { return !op.Settled }) || slices.ContainsFunc(p.Untested, NeedsBuild)
}

// Shard returns the shard with this ID.
func (p *Plan) Shard(id string) (Shard, bool) {
	i := slices.IndexFunc(p.Shards, func(shard Shard) bool { return shard.ID == id })
	if i < 0 {
		return Shard{}, false
	}
	return p.Shards[i], true
}

// OperatorsOf returns a shard's operators.
func (p *Plan) OperatorsOf(shard Shard) []Operator {
	owed := xslices.Set(shard.Operators)
	return slices.DeleteFunc(slices.Clone(p.Operators), func(op Operator) bool { return !owed[op.Path] })
}
