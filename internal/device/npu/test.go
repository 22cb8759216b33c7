package npu

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/cann"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/diagnose"
	"github.com/ascend-opdev/opdev/internal/environ"
	"github.com/ascend-opdev/opdev/internal/proc"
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

func (n *npu) Test(ctx context.Context, built device.Built) result.Stage {
	op := built.Operator
	stage := n.ownTests(ctx, built)
	if stage.Status != result.Pass && stage.Status != result.Unverified {
		return stage
	}
	if example := n.readmeExample(ctx, built); example.Status != result.Pass {
		return example
	}
	if stage.Status == result.Unverified {
		stage.Reason = fmt.Sprintf("it has no test_%s.py, and .opdev.yml lists no `tests` for it", op.Name)
	}
	return stage
}

// ownTests runs the tests that are configured for the operator, else its test_<op>.py.
func (n *npu) ownTests(ctx context.Context, built device.Built) result.Stage {
	op := built.Operator
	if configured := op.ConfiguredTests(); len(configured) > 0 {
		var stage result.Stage
		for _, test := range configured {
			if stage = n.runTests(ctx, built, test, bash(test.Command)); stage.Status != result.Pass {
				break
			}
		}
		return stage
	}
	files := op.Tests()
	if len(files) == 0 {
		return result.Stage{Status: result.Unverified}
	}
	if err := n.python.Require("pytest"); err != nil {
		return diagnose.Runner("the tests cannot run", err)
	}
	// One at a time, since pytest refuses two modules of one name.
	var stage result.Stage
	for _, file := range files {
		args := []string{n.python.Path, "-m", "pytest", "-q", "-rs", "--tb=short", "-p", "no:cacheprovider", file}
		if stage = n.runTests(ctx, built, config.Test{Command: file}, args); stage.Status != result.Pass {
			break
		}
	}
	return stage
}

func (n *npu) runTests(ctx context.Context, built device.Built, test config.Test, args []string) result.Stage {
	n.options.Progress("%s: testing with %s", built.Operator.Name, test.Command)
	ending, count, err := n.runLoaded(ctx, built, "tests", test, args)
	if err != nil {
		return diagnose.Runner("the tests cannot run", err)
	}
	if count.sessions == 0 {
		count = unittestOutcomes(ending.Output)
	}
	exit, exited := errors.AsType[*proc.ExitError](ending.Err)
	collectedNothing := exited && exit.ExitCode() == pytestNoTests && count.sessions > 0
	switch {
	case ending.Err != nil && !collectedNothing, count.failed > 0:
		return ending.Stage("the tests failed")
	case count.finished < count.sessions:
		return ending.Stage("pytest ended before its last test")
	case count.passed > 0, test.Script && count.sessions == 0:
		return result.Stage{Status: result.Pass}
	case count.sessions == 0:
		return misconfigured("`"+test.Command+"` ran neither pytest nor unittest, so nothing shows that a test ran", "if its exit status is the test, set `script: true` on it in .opdev.yml")
	}
	d := &result.Diagnosis{Message: "it holds no test", Remedy: "add a function whose name starts with test_", Fault: result.FaultChange, Log: ending.Log}
	if count.skipped > 0 {
		d.Message, d.Remedy = "every test was skipped", "see the reasons in the log, and let at least one test run on this chip"
	}
	return diagnose.Stage("no test of "+test.Command+" ran", d)
}

// runLoaded runs a command that can import the built operator, and returns what the plugin noted.
func (n *npu) runLoaded(ctx context.Context, built device.Built, name string, test config.Test, args []string) (diagnose.Ending, outcomes, error) {
	dir, err := os.MkdirTemp(n.options.WorkDir, "tests-")
	if err != nil {
		return diagnose.Ending{}, outcomes{}, err
	}
	runtime, record := built.Runtime, filepath.Join(dir, "record")
	settings, err := json.Marshal(map[string]any{"python_path": runtime.PythonPath, "libraries": runtime.Libraries, "imports": runtime.Imports, "record": record})
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, pluginName+".py"), testPlugin, 0o644), os.WriteFile(record, nil, 0o644)); err != nil {
		return diagnose.Ending{}, outcomes{}, err
	}
	devices, err := n.pool.Hold(ctx, max(1, test.Devices))
	var ending diagnose.Ending
	if err == nil {
		env := environ.Prepend(cann.Confine(runtime.Env, devices), "PYTHONPATH", slices.Concat(runtime.PythonPath, []string{dir})...)
		plugins := strings.TrimSuffix(pluginName+","+environ.Get(env, "PYTEST_PLUGINS"), ",")
		env = append(env, "OPDEV_TESTS="+string(settings), "PYTEST_PLUGINS="+plugins)
		command := proc.Command{Args: args, Dir: built.Dir, Env: env, Limit: cmp.Or(test.Timeout, defaultTestLimit)}
		ending = n.run(ctx, name+"-"+built.Operator.Name, built.Dir, command)
	}
	// The stages that follow run on the job's own device, whatever happened here.
	_, holdErr := n.pool.Hold(ctx, 1)
	noted, readErr := os.ReadFile(record)
	return ending, pytestOutcomes(string(noted)), cmp.Or(err, holdErr, readErr)
}
