package npu

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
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
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

//go:embed opdev_tests.py
var testPlugin []byte

const (
	// pluginName is the module of testPlugin.
	pluginName       = "opdev_tests"
	defaultTestLimit = 30 * time.Minute
	// pytestNoTests is pytest's exit code when it collects nothing.
	pytestNoTests = 5
)

func (n *npu) Test(ctx context.Context, built device.Built) outcome.Stage {
	op := built.Operator
	stage := n.ownTests(ctx, built)
	if stage.Status != result.Pass && stage.Status != result.Unverified {
		return stage
	}
	if example := n.readmeExample(ctx, built); example.Status != result.Pass {
		return example
	}
	if stage.Status == result.Unverified {
		stage.Reason = message.New("it has no test_%s.py, and .opdev.yml lists no `tests` for it", op.Name)
	}
	return stage
}

// ownTests runs the tests that are configured for the operator, else its test_<op>.py.
func (n *npu) ownTests(ctx context.Context, built device.Built) outcome.Stage {
	op := built.Operator
	if configured := op.ConfiguredTests(); len(configured) > 0 {
		return untilFailure(configured, func(test config.Test) outcome.Stage { return n.runTests(ctx, built, test, bash(test.Command)) })
	}
	files := op.Tests()
	if len(files) == 0 {
		return outcome.Stage{Status: result.Unverified}
	}
	if err := n.python.Require("pytest"); err != nil {
		return diagnose.Runner(message.New("the tests cannot run"), err)
	}
	// One at a time, since pytest refuses two modules of one name.
	return untilFailure(files, func(file string) outcome.Stage {
		args := []string{n.python.Path, "-m", "pytest", "-q", "-rsx", "--tb=short", "-p", "no:cacheprovider", file}
		return n.runTests(ctx, built, config.Test{Command: file}, args)
	})
}

// untilFailure returns the first stage that is no pass, else the last, with the warnings of all that ran.
func untilFailure[T any](tests []T, run func(T) outcome.Stage) (stage outcome.Stage) {
	for _, test := range tests {
		earlier := stage.Warnings
		stage = run(test)
		stage.Warnings = append(earlier, stage.Warnings...)
		if stage.Status != result.Pass {
			break
		}
	}
	return stage
}

func (n *npu) runTests(ctx context.Context, built device.Built, test config.Test, args []string) outcome.Stage {
	n.options.Progress("%s: testing with %s", built.Operator.Name, test.Command)
	ending, count, err := n.runLoaded(ctx, built, "tests", test, args)
	if err != nil {
		return diagnose.Runner(message.New("the tests cannot run"), err)
	}
	if count.sessions == 0 && count.problem == nil {
		count = unittestOutcomes(ending.Output)
	}
	exit, exited := errors.AsType[*proc.ExitError](ending.Err)
	collectedNothing := exited && exit.ExitCode() == pytestNoTests && count.sessions > 0
	refuse := func(what message.Message, said, remedy message.Message) outcome.Stage {
		return diagnose.Stage(what, &outcome.Diagnosis{Message: said, Remedy: remedy, Fault: result.FaultChange, Log: ending.Log})
	}
	const removeHook = "remove the hook or plugin that does this; see conftest.py"
	switch {
	case ending.Err != nil && !collectedNothing, count.has(failed):
		return count.explain(ending, message.New("the tests failed"))
	case count.has(overruled):
		return refuse(message.New("the tests failed"), message.New("%s raised an exception, yet pytest was told that it passed", count.first(overruled)), message.New(removeHook))
	case count.has(notCalled):
		return refuse(message.New("the tests failed"), message.New("%s was never called, yet pytest was told that it passed", count.first(notCalled)), message.New(removeHook))
	case count.has(onDeadDevice):
		return refuse(message.New("the tests prove nothing"), message.New("a launch failed before %s, and torch_npu drops every launch after that", count.first(onDeadDevice)),
			message.New("check arguments on the host before the launch, or run the test that makes a launch fail in a process of its own"))
	case count.finished < count.sessions || count.has(selected):
		return ending.Stage(message.New("pytest ended before its last test"))
	case count.has(passed), test.Script && count.sessions == 0:
		stage := outcome.Stage{Status: result.Pass}
		if unproven := count.unproven(); !unproven.IsZero() {
			stage.Warnings = []message.Message{message.New("not every test of %s counts: %s", test.Command, unproven)}
		}
		return stage
	case count.sessions == 0:
		return misconfigured(message.New("`%s` ran neither pytest nor unittest, so nothing shows that a test ran", test.Command), message.New("if its exit status is the test, set `script: true` on it in .opdev.yml"))
	case !count.unproven().IsZero():
		return refuse(message.New("no test of %s passed", test.Command), count.unproven(), message.New("see the reasons in the log, and let at least one test run and pass on this chip"))
	}
	return refuse(message.New("no test of %s ran", test.Command), message.New("it holds no test"), message.New("add a function whose name starts with test_, and check that conftest.py does not leave out its file"))
}

// runLoaded runs a command that can import the built operator, and returns what the plugin noted.
func (n *npu) runLoaded(ctx context.Context, built device.Built, name string, test config.Test, args []string) (diagnose.Ending, outcomes, error) {
	dir, err := worker.Unpack(n.options.WorkDir)
	if err != nil {
		return diagnose.Ending{}, outcomes{}, err
	}
	runtime, record := built.Runtime, filepath.Join(dir, "record")
	settings, err := json.Marshal(map[string]any{
		"python_path": runtime.PythonPath, "libraries": runtime.Libraries, "imports": runtime.Imports, "packages": runtime.Packages, "record": record,
	})
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, pluginName+".py"), testPlugin, 0o644), os.WriteFile(record, nil, 0o644))
	if err != nil {
		return diagnose.Ending{}, outcomes{}, err
	}
	devices, err := n.pool.Hold(ctx, max(1, test.Devices))
	var ending diagnose.Ending
	if err == nil {
		env := environ.Prepend(cann.Confine(runtime.Env, devices), "PYTHONPATH", slices.Concat(runtime.PythonPath, []string{dir})...)
		plugins := strings.TrimSuffix(pluginName+","+environ.Get(env, "PYTEST_PLUGINS"), ",")
		env = append(env, "OPDEV_TESTS="+string(settings), "PYTEST_PLUGINS="+plugins)
		command := proc.Command{Args: args, Dir: built.Dir, Env: env, Limit: cmp.Or(test.Timeout, defaultTestLimit)}
		ending = diagnose.Step{Command: command, Name: name + "-" + built.Operator.Name, OutDir: n.options.OutDir, Tree: built.Dir}.Run(ctx)
	}
	// The stages that follow run on the job's own device, whatever happened here.
	_, holdErr := n.pool.Hold(ctx, 1)
	noted, readErr := os.ReadFile(record)
	return ending, pytestOutcomes(string(noted)), cmp.Or(err, holdErr, readErr)
}
