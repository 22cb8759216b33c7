package npu

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/cann"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/disk"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

const defaultBuildLimit = time.Hour

// build is a build that has run.
type build struct {
	stage outcome.Stage
	artifact
	// log is the path of its output, from the output folder.
	log string
	// operators are those that it was told to make.
	operators []string
}

func (n *npu) Build(ctx context.Context, target device.Target) (device.Built, outcome.Stage) {
	op := target.Operator
	if op.IsTriton() {
		if err := n.python.Require("triton-ascend"); err != nil {
			return device.Built{}, diagnose.Runner(message.New("Triton operators cannot run"), err)
		}
	}
	spec, made := n.compile(ctx, target)
	if made.stage.Status != result.Pass {
		return device.Built{}, made.stage
	}
	evidence, stage := n.evidence(op, made)
	if stage.Status != result.Pass {
		return device.Built{}, stage
	}
	devices, err := n.pool.Hold(ctx, 1)
	if err != nil {
		return device.Built{}, diagnose.Runner(message.New("no device is free"), err)
	}
	runtime := worker.Runtime{
		Device: "npu", Chip: n.chip, Python: n.python.Path, Env: cann.Confine(n.runEnvironment(spec, made.packages), devices), Dir: target.Dir,
		PythonPath: made.pythonPath, Libraries: made.libraries, Imports: made.imports, Packages: made.packages, Made: evidence,
	}
	if op.IsTriton() {
		runtime.AddModule(op)
	}
	if op.Kind() == project.KindOpDef {
		n.addOpDef(&runtime, op, made)
	}
	if n.host == nil && op.HasRunnableCases() {
		if n.host, err = worker.StartHost(ctx, n.options.WorkDir, runtime); err != nil {
			return device.Built{}, diagnose.Runner(message.New("Python could not start"), err)
		}
	}
	return device.Built{Target: target, Runtime: runtime, Host: n.host}, made.stage
}

// compile runs the build that makes a target, unless that has run already.
func (n *npu) compile(ctx context.Context, target device.Target) (config.Build, *build) {
	op := target.Operator
	spec, key := recipe(target.Dir, op.Root(), op.Name, op.Path())
	if stage := n.checkDeclared(op); stage.Status != result.Pass {
		return spec, &build{stage: stage}
	}
	made := &build{stage: outcome.Stage{Status: result.Pass}}
	// Triton compiles when a kernel is first launched.
	if !op.IsTriton() || key.paths != "" {
		operators := n.operatorsOf(target, key)
		key.catlass = n.provideCatlass(target.Dir, op.Root()) || op.Workflow() == project.Catlass
		made = n.build(ctx, spec, key, operators)
	}
	made.stage.Warnings = slices.Concat(made.stage.Warnings, withheld(spec))
	return spec, made
}

func (n *npu) BuildRoot(ctx context.Context, dir string, root *project.Root, sources []string) outcome.Stage {
	catlass := n.provideCatlass(dir, root)
	for _, source := range sources {
		spec, key := recipe(dir, root, source)
		key.catlass = catlass
		if stage := n.build(ctx, spec, key, nil).stage; stage.Status != result.Pass {
			return stage
		}
	}
	return outcome.Stage{Status: result.Pass}
}

// build runs a build unless its outcome is known. What the runner spoiled is not an outcome.
func (n *npu) build(ctx context.Context, spec config.Build, key buildKey, operators []string) *build {
	made := n.builds[key]
	leftOut := func(name string) bool {
		return strings.Contains(spec.Command, "OPDEV_OPERATORS") && !slices.Contains(made.operators, name)
	}
	if made == nil || !made.intact() || slices.ContainsFunc(operators, leftOut) {
		made = n.runBuild(ctx, spec, key, operators)
		made.operators = operators
	}
	if d := made.stage.Diagnosis; ctx.Err() == nil && (d == nil || d.Fault != result.FaultRunner) {
		n.builds[key] = made
	}
	copied := *made
	if d := made.stage.Diagnosis; d != nil {
		copied.stage.Diagnosis = new(*d)
	}
	return &copied
}

func (n *npu) runBuild(ctx context.Context, spec config.Build, key buildKey, operators []string) *build {
	dir := filepath.Join(key.tree, key.dir)
	if _, err := os.Stat(filepath.Join(dir, "build.sh")); err != nil && spec.Command == defaultBuildCommand {
		return &build{stage: misconfigured(message.New("there is no %s", path.Join(key.dir, "build.sh")), message.New("add it, or give the command under `builds` in .opdev.yml"))}
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return &build{stage: misconfigured(message.New("the build's folder %s does not exist", key.dir), message.New("correct `dir` under `builds` in .opdev.yml"))}
	}
	settings := []string{
		"ASCEND_BUILD_PYTHON=" + n.python.Path, "PYTHON_EXECUTABLE=" + n.python.Path,
		"OPDEV_SOC_FAMILY=" + n.chip.Family.Unit(), "OPDEV_OPERATORS=" + strings.Join(operators, ","),
	}
	if key.catlass {
		if n.chip.CatlassArch == "" {
			return &build{stage: misconfigured(message.New("Catlass is not known to run on an %s", n.chip.SoC), message.New(nameItsChips))}
		}
		settings = append(settings, "BUILD_CATLASS_MODULE=ON", "CATLASS_ARCH="+n.chip.CatlassArch)
	}
	if err := n.holdTree(ctx, key.tree); err != nil {
		return &build{stage: diagnose.Runner(message.New("the build cannot start"), err)}
	}
	scratch, err := os.MkdirTemp(n.options.WorkDir, "build-")
	if err != nil {
		return &build{stage: diagnose.Runner(message.New("the build cannot start"), err)}
	}
	env := n.environment(spec, append(settings, packagePath+"="+scratch)...)
	watch := watchArtifacts(dir, spec, packageWatch{
		tree: key.tree, scratch: scratch, began: disk.Modified(scratch),
		elsewhere: append(filepath.SplitList(environ.Get(n.environment(spec), packagePath)), environ.Get(env, "ASCEND_OPP_PATH")),
	})
	defer watch.restore()
	var ending diagnose.Ending
	if spec.Command != "" {
		n.options.Progress("building in %s for %s", key.dir, n.chip.SoC)
		command := proc.Command{Args: bash(spec.Command), Dir: dir, Env: env, Limit: cmp.Or(spec.Timeout, defaultBuildLimit)}
		ending = diagnose.Step{Command: command, Name: "build", OutDir: n.options.OutDir, Tree: key.tree, Builds: true}.Run(ctx)
		if ending.Err != nil {
			return &build{stage: ending.Stage(message.New("the build failed"))}
		}
	}
	installers := watch.installers()
	if stage := n.install(ctx, installers, scratch, env); stage.Status != result.Pass {
		return &build{stage: stage}
	}
	made, stage := watch.collect(ending.Output, len(installers) > 0)
	return &build{stage: withHiddenError(stage, ending, len(made.compiled)+len(installers) > 0), artifact: made, log: ending.Log}
}

// withHiddenError fails a build that exited with 0 after a failed compile, as a script without set -e does.
// Such a script may even pack a wheel: without the library, or with that of an earlier build.
func withHiddenError(stage outcome.Stage, ending diagnose.Ending, hasLibrary bool) outcome.Stage {
	d, madeNothing := ending.Diagnosis(), stage.Status != result.Pass
	inOperator := !filepath.IsAbs(d.Path) && (strings.Contains(d.Path, "op_kernel/") || strings.Contains(d.Path, "op_host/"))
	compileError := d.Fault == result.FaultChange && project.IsCpp(d.Path)
	if compileError && (madeNothing || !hasLibrary || inOperator) || madeNothing && d.Fault == result.FaultRunner {
		return diagnose.Stage(message.New("the build exited with 0 after an error"), d)
	}
	if stage.Diagnosis != nil {
		stage.Diagnosis.Log = d.Log
	}
	return stage
}

// holdTree keeps another run from building over what this one makes and loads.
func (n *npu) holdTree(ctx context.Context, tree string) error {
	top, _ := os.Stat(tree)
	if out, _ := os.Stat(n.options.OutDir); os.SameFile(top, out) {
		return nil // the run has the same lock on its output folder
	}
	return n.pool.HoldTree(ctx, tree)
}

func bash(script string) []string { return []string{"bash", "-e", "-o", "pipefail", "-c", script} }

// misconfigured is the stage of a build or test that opdev has not been told how to use.
func misconfigured(what, remedy message.Message) outcome.Stage {
	return outcome.Stage{
		Status: result.Error, Reason: message.New("%s; %s", what, remedy),
		Diagnosis: &outcome.Diagnosis{Message: what, Remedy: remedy, Fault: result.FaultChange},
	}
}
