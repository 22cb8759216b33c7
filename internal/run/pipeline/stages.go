package pipeline

import (
	"context"
	"slices"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/run/gate"
	"github.com/ascend-opdev/opdev/internal/run/performance"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/run/precision"
	"github.com/ascend-opdev/opdev/internal/run/work"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/phases"
	"github.com/ascend-opdev/opdev/result"
)

func (o *operatorRun) build(ctx context.Context) {
	op := o.planned.Head
	if len(op.Sources()) == 0 {
		o.out.Build = outcome.NotApplicable(message.New("it has no sources"))
		o.out.Tests = o.out.Build
		return
	}
	dev, reason := o.open(ctx)
	if dev == nil {
		gate.SkipRest(&o.out, "", reason)
		return
	}
	if o.Device != result.CPU {
		o.out.Chip = dev.Environment().Chip
		if !o.planned.Supports(o.out.Chip) {
			gate.SkipRest(&o.out, result.ByPolicy, message.New("it does not support %s", o.out.Chip))
			return
		}
		// A shared file reaches the operators of other chips too. One that the change itself edits is refused by the device.
		if known, _ := chip.Lookup(o.out.Chip); o.planned.Change == result.ChangeAffected && op.Kind() == project.KindOpDef && op.OpDefs().Excludes(known.Family) {
			gate.SkipRest(&o.out, result.ByPolicy, message.New("its OpDef does not declare %s", o.out.Chip))
			return
		}
	}
	target := device.Target{Operator: op, Dir: o.Dir, With: o.peers(func(peer *plan.Operator) *project.Operator { return peer.Head }), Lazy: op.HasRunnableCases() && !slices.Contains(o.planned.Skips, phases.Precision)}
	o.retry(ctx, &o.out.Build, func() { o.built, o.out.Build = dev.Build(ctx, target) })
	o.out.Build = o.unlessAtBase(ctx, o.out.Build, target)
}

const (
	onlyAffected = "an affected operator owes only a build and its cases"
	onlyCases    = "only chosen cases were asked for"
)

func (o *operatorRun) test(ctx context.Context) {
	switch tester, isTester := o.device.(device.Tester); {
	case o.planned.Change == result.ChangeAffected:
		o.out.Tests = outcome.NotApplicable(message.New(onlyAffected))
	case len(o.Cases) > 0:
		o.out.Tests = outcome.NotApplicable(message.New(onlyCases))
	case o.Device == result.NPU && o.hasOnlyOldScripts():
		o.out.Tests = outcome.Stage{Status: result.Unverified, Reason: message.New("%s is a script without a test function, so it was not run; add one, or list it under tests in %s with script: true",
			o.planned.Head.Tests()[0], config.FileName)}
	case isTester:
		o.retry(ctx, &o.out.Tests, func() { o.out.Tests = tester.Test(ctx, o.built) })
	case len(o.planned.Head.PytestFiles()) == 0:
		o.out.Tests = outcome.NotApplicable(message.New("it has no pytest file; any other test, and its README's example, need an NPU"))
	default:
		job := o.job()
		job.Report = o.report
		o.out.Tests = precision.RunTests(ctx, job)
		if tests := &o.out.Tests; tests.Status == result.Fail && o.hasBase() && o.Change.IsSplitOff(o.planned.Head) && !o.changesTests() {
			tests.Status, tests.Reason = result.Unverified, message.New("the change only moves its sources, so this is taken to be old: %s", tests.Reason)
		}
	}
}

func (o *operatorRun) changesTests() bool {
	return slices.ContainsFunc(o.planned.Head.Tests(), o.Change.Has)
}

// job returns what the tests and the cases have in common.
func (o *operatorRun) job() precision.Job {
	job := precision.Job{Head: o.built, Before: o.planned.Before, Seed: o.plan.Seed, Only: o.Cases, All: o.AllCases, Options: o.Options}
	if o.hasEarlier() {
		job.Earlier = func() *device.Built {
			built, _ := o.base()
			return built
		}
	}
	if o.hasBase() {
		job.Base = job.Earlier
	}
	return job
}

// report adds hazards to the result. One that the tests have met already is not added again for the cases.
func (o *operatorRun) report(hazards []inspect.Finding) {
	for _, f := range hazards {
		if !slices.ContainsFunc(o.res.Findings, func(old inspect.Finding) bool {
			return old.Rule == f.Rule && old.Operator == f.Operator && old.Path == f.Path && old.Line == f.Line
		}) {
			o.res.Findings = append(o.res.Findings, f)
		}
	}
}

// hasOnlyOldScripts tells a legacy operator whose test files never were for pytest from one whose tests have been emptied.
func (o *operatorRun) hasOnlyOldScripts() bool {
	op := o.planned
	return (op.Legacy || op.Inherited) && len(op.Head.ConfiguredTests()) == 0 && op.Head.TestsAreScripts() && (op.Before.TestsAreScripts() || len(op.Before.Tests()) == 0)
}

// skipped reports whether the configuration skips a phase, and if so marks its stage.
func (o *operatorRun) skipped(phase string, stage *outcome.Stage) bool {
	if !slices.Contains(o.planned.Skips, phase) {
		return false
	}
	*stage = outcome.Stage{Status: result.Skipped, Excuse: result.ByPolicy, Reason: message.New("the configuration skips the %s phase", message.Fixed(phase))}
	return true
}

func (o *operatorRun) compare(ctx context.Context) {
	op, before, stage := o.planned.Head, o.planned.Before, &o.out.Precision.Stage
	allowed := o.planned.Legacy && o.plan.Policy.AllowsLegacy()
	hadCases := before != nil && before.HasRunnableCases()
	switch {
	case o.skipped(phases.Precision, stage):
	case len(op.Sources()) == 0 && slices.Contains(o.planned.Skips, phases.Code):
		o.skipped(phases.Code, stage)
	case !op.HasRunnableCases() && slices.Contains(o.planned.Skips, phases.Cases):
		o.skipped(phases.Cases, stage)
	case o.built.Operator == nil, !op.HasRunnableCases() && (allowed || o.planned.Change == result.ChangeAffected):
		*stage = plan.NoCases(op)
	case !op.HasRunnableCases() && hadCases:
		*stage = outcome.Stage{Status: result.Fail, Reason: message.New("the base has runnable cases, and the change takes them away; restore %s", op.Cases().Path())}
	case !op.HasRunnableCases() && op.CaseData() != nil:
		*stage = plan.NoCases(op)
	case !op.Project.Files.Has(op.Cases().Path()) && o.planned.Before != nil && o.plan.Named && o.out.Tests.Status == result.Pass:
		*stage = plan.NoCases(op)
	case !op.Project.Files.Has(op.Cases().Path()):
		*stage = outcome.Stage{Status: result.Fail, Reason: message.New("it has no test-case document; write %s", op.Cases().Path())}
	case !op.HasRunnableCases() && o.planned.Legacy:
		*stage = outcome.Stage{Status: result.Fail, Reason: message.New("it has no runnable cases, and the policy has legacy: deny; opdev-action run --op %s says what %s lacks", op.Name, op.Cases().Path())}
	default:
		o.runCases(ctx, allowed)
	}
	o.runDry(ctx)
}

// casesJob compares with an earlier revision only if that has cases.
func (o *operatorRun) casesJob() precision.Job {
	job := o.job()
	if job.Earlier != nil && !o.planned.Before.HasRunnableCases() {
		job.Base, job.Earlier = nil, nil
	}
	return job
}

func (o *operatorRun) runCases(ctx context.Context, legacy bool) {
	job := o.casesJob()
	job.AllowFew = legacy || o.isTuning || o.planned.Change == result.ChangeAffected
	if o.planned.Change == result.ChangeAffected && slices.Contains(o.planned.Head.Binding().Sources, o.planned.Via) {
		job.Binding = o.planned.Via
	}
	var hazards []inspect.Finding
	job.Report = func(found []inspect.Finding) { hazards = found }
	var reached []worker.Reach
	job.Reached = func(all []worker.Reach) { reached = all }
	if o.Device == result.CPU {
		job.Counted, job.CountsBase = func(cases []work.Case) { o.out.Work = work.Of(o.planned.Head, cases) }, o.comparesWork()
	}
	job.Probes, job.Started = o.Device == result.CPU && !o.isTuning && o.planned.Head.Settings().Precision.Probes, o.started
	ended := &o.out.Precision
	o.retry(ctx, &ended.Stage, func() { *ended = precision.Run(ctx, job) })
	o.report(hazards)
	if o.failsLate(ctx) {
		return
	}
	if o.planned.Head.CaseData() != nil {
		o.settleCaseData(ctx)
	}
	if legacy && ended.Status == result.Pass {
		ended.Status = result.Unverified
		ended.Reason = message.New("%d of the %d cases that this change brings pass; they count once the base has them", ended.Passed, ended.Total)
	}
	for _, c := range ended.Cases {
		if c.Status != result.Pass || c.Uncounted != "" {
			o.built.Failing = append(o.built.Failing, c.ID)
		}
	}
	if o.Device == result.CPU && !o.isTuning {
		o.accountForKernels()
		o.accountForLines(reached)
	}
}

// failsLate ends the build stage anew if a part that was compiled for a case does not compile.
func (o *operatorRun) failsLate(ctx context.Context) bool {
	if o.built.Late == nil || ctx.Err() != nil {
		return false
	}
	stage, part := o.built.Late.Failure()
	if part == "" {
		return false
	}
	stage = o.unlessAtBase(ctx, stage, device.Target{Part: part})
	if stage.Status == result.Unsupported && o.planned.Inherited {
		o.out.Precision = outcome.Precision{Stage: stage}
		return false
	}
	o.endBuildAnew(stage)
	return true
}

func (o *operatorRun) endBuildAnew(stage outcome.Stage) {
	o.out.Build, o.out.Precision = stage, outcome.Precision{}
	build := outcome.NamedStage{Name: result.StageBuild, Stage: &o.out.Build}
	o.Terms.Waive(&o.out, build)
	o.skipWhatDependsOn(build)
}

func (o *operatorRun) profile(ctx context.Context) {
	ended := &o.out.Performance
	// A configured skip of precision does not take speed with it.
	timeable := o.out.Precision.Status == result.Pass || o.out.Precision.Excuse == result.ByPolicy && o.planned.Head.HasRunnableDocument()
	switch {
	case o.planned.Change == result.ChangeAffected:
		ended.Stage = outcome.NotApplicable(message.New(onlyAffected))
	case len(o.Cases) > 0:
		ended.Stage = outcome.NotApplicable(message.New(onlyCases))
	case o.Device == result.NPU && o.skipped(phases.Performance, &ended.Stage):
	case o.built.Operator == nil || o.Device == result.NPU && !timeable:
		ended.Stage = outcome.NotApplicable(message.New("only an operator that passes on precision is timed"))
	case o.out.Tests.Status == result.Fail || o.out.Tests.Status == result.Error:
		ended.Stage = outcome.Stage{Status: result.Skipped, Reason: message.New("tests did not pass")}
	default:
		var base *device.Built
		if o.Device == result.NPU && o.hasBase() && o.planned.Head.Settings().Performance.ForbidRegression {
			var build outcome.Stage
			if base, build = o.base(); base == nil {
				*ended = withoutBase(build)
				return
			}
		}
		o.built.Witness = o
		o.retry(ctx, &ended.Stage, func() { *ended = o.time(ctx, base) })
		o.judgeWork()
	}
}

func (o *operatorRun) time(ctx context.Context, base *device.Built) outcome.Performance {
	bench, none := o.device.Bench(ctx)
	if bench == nil {
		return outcome.Performance{Stage: none}
	}
	return performance.Run(ctx, *bench, o.built, base, o.plan.Seed)
}
