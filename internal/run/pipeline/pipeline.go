// Package pipeline takes a plan's operators through build, tests, precision and profile on one device.
package pipeline

import (
	"context"
	"slices"
	"time"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/run/gate"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// Job is one run on one device.
type Job struct {
	Terms  gate.Terms
	Change *change.Change
	// Dir is the top of the work tree.
	Dir string
	// Watch, if not nil, tells whether that tree is edited during the run.
	Watch *Watch
	// Device is "npu" or "cpu". Open is called only when something needs it.
	Device  string
	Open    func(context.Context, device.Options) (device.Device, error)
	Options device.Options
	// Shard, if not nil, is the only part of the plan to run.
	Shard *plan.Shard
	// Gating means that nothing will merge this result with others, so that it must cover every required chip.
	Gating bool
	// Cases, if not empty, are the only precision cases to run.
	Cases []string
	// AllCases runs every row of case data.
	AllCases bool
	// ExportBase writes the base revision, or without one the head commit, into an empty folder.
	ExportBase func(dir string) error
	// RetryPause is the wait before a stage that failed through the runner's fault is tried again.
	RetryPause time.Duration
}

// run is a job under way.
type run struct {
	Job
	plan    *plan.Plan
	res     *outcome.Result
	device  device.Device
	openErr error
	baseDir string
	// operators are those of the plan that this job runs.
	operators []plan.Operator
	// isTuning means that only the cases count: there is no base, no probe and no least number.
	isTuning bool
}

// Run does the job and returns its result, with the verdict.
func Run(ctx context.Context, job Job) *outcome.Result {
	r := &run{Job: job, plan: job.Terms.Plan, res: gate.Start(job.Terms.Plan)}
	r.res.Device, r.res.Partial = job.Device, len(job.Cases) > 0
	operators := r.plan.Operators
	if job.Shard != nil {
		r.res.Shard = job.Shard.ID
		operators = r.plan.OperatorsOf(*job.Shard)
		names := map[string]bool{}
		for _, op := range operators {
			names[op.Name] = true
		}
		r.res.Findings = slices.DeleteFunc(r.res.Findings, func(f inspect.Finding) bool { return !names[f.Operator] })
	}
	r.operators = operators
	defer r.release()

	for i := range operators {
		r.Options.Progress("[%d/%d] %s (%s)", i+1, len(operators), operators[i].Name, message.Fixed(string(operators[i].Change)))
		r.res.Operators = append(r.res.Operators, r.operator(ctx, &operators[i]))
	}
	r.buildUntested(ctx)
	if r.device != nil {
		r.res.Environment = r.device.Environment()
		r.demandChips()
	}
	if ctx.Err() != nil {
		r.res.Problems = append(r.res.Problems, message.New("the run was interrupted"))
	}
	if job.Watch != nil {
		r.res.Problems = append(r.res.Problems, job.Watch.problems()...)
	}
	gate.Decide(r.res, r.Terms)
	return r.res
}

func (r *run) release() {
	if r.device != nil {
		_ = r.device.Close() // a lease ends with the process in any case
	}
}

// peers returns, in one revision, the job's operators that its checks have not stopped.
func (r *run) peers(in func(*plan.Operator) *project.Operator) []*project.Operator {
	var peers []*project.Operator
	for i := range r.operators {
		if op := in(&r.operators[i]); op != nil && r.operators[i].Checks.Status != result.Fail {
			peers = append(peers, op)
		}
	}
	return peers
}

// open returns the device, or nil with the reason why there is none.
func (r *run) open(ctx context.Context) (device.Device, message.Message) {
	switch {
	case ctx.Err() != nil:
		return nil, message.New("the run was interrupted")
	case r.plan.Draft && r.Device == result.NPU:
		return nil, gate.DraftReason
	case r.device == nil && r.openErr == nil:
		opened, err := r.Open(ctx, r.Options)
		r.openErr = err
		if err == nil {
			r.device = opened
		}
	}
	if r.openErr != nil {
		return nil, message.Of(r.openErr)
	}
	return r.device, message.None
}

func (r *run) buildUntested(ctx context.Context) {
	for _, untested := range r.plan.Untested {
		if !plan.NeedsBuild(untested) {
			if r.Shard == nil {
				untested.Build = gate.NothingToBuild()
				r.res.Untested = append(r.res.Untested, untested)
			}
			continue
		}
		if r.Shard != nil && !slices.Contains(r.Shard.Roots, untested.Root) {
			continue
		}
		dev, reason := r.open(ctx)
		untested.Build = outcome.Stage{Status: result.Skipped, Reason: reason}
		if dev != nil {
			r.Options.Progress("building %s, for sources that belong to no operator", untested.Root)
			r.retry(ctx, &untested.Build, func() {
				untested.Build = dev.BuildRoot(ctx, r.Dir, r.Change.Head.RootOf(untested.Paths[0]), untested.Paths)
			})
		}
		r.res.Untested = append(r.res.Untested, untested)
	}
}

// demandChips keeps a run on one chip from standing for those that it was not on.
func (r *run) demandChips() {
	if r.Device != result.NPU || r.Shard != nil {
		return
	}
	for _, shard := range r.plan.Shards {
		if shard.Device != result.NPU || chip.Fits(r.res.Environment.Chip, shard.Chip) {
			continue
		}
		said := message.New("the policy requires %s, and this run was on %s", shard.Chip, r.res.Environment.Chip)
		if r.Gating {
			r.res.Problems = append(r.res.Problems, message.New("%s; run a job for each shard of opdev-action plan, and gate with opdev-action report", said))
		} else if !slices.ContainsFunc(r.res.Notices, func(notice outcome.Notice) bool { return notice.Message.Equal(said) }) {
			r.res.Notices = append(r.res.Notices, outcome.Notice{Message: said})
		}
	}
}
