package actioncli

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// standIn is an NPU that runs nothing. All passes on it but what the files alone show that a real one would refuse.
type standIn struct{}

func openStandIn(context.Context, device.Options) (device.Device, error) { return standIn{}, nil }

func (standIn) Environment() result.Environment { return result.Environment{Chip: "Ascend910B3"} }

func (standIn) Close() error { return nil }

func (standIn) Build(_ context.Context, target device.Target) (device.Built, outcome.Stage) {
	if op := target.Operator; op.Module == "" {
		return device.Built{Target: target}, buildable(op.Root(), op.Name, op.Path())
	}
	return device.Built{Target: target}, outcome.Stage{Status: result.Pass}
}

func (standIn) BuildRoot(_ context.Context, _ string, root *project.Root, sources []string) outcome.Stage {
	for _, source := range sources {
		if stage := buildable(root, source); stage.Status != result.Pass {
			return stage
		}
	}
	return outcome.Stage{Status: result.Pass}
}

func buildable(root *project.Root, names ...string) outcome.Stage {
	if build, _ := root.Project.ConfiguredBuild(names...); build.Command != "" || root.Project.Files.Has(path.Join(cmp.Or(build.Dir, root.Dir), "build.sh")) {
		return outcome.Stage{Status: result.Pass}
	}
	return outcome.Stage{Status: result.Error, Reason: message.New("no build makes %s", names[0])}
}

func (standIn) Test(_ context.Context, built device.Built) outcome.Stage {
	op := built.Operator
	if len(op.ConfiguredTests()) > 0 {
		return outcome.Stage{Status: result.Pass}
	}
	if len(op.Tests()) == 0 {
		return outcome.Stage{Status: result.Unverified, Reason: message.New("it has no tests")}
	}
	for _, file := range op.Tests() {
		if text, _ := op.Project.Text(file); !strings.Contains(text, "def test") {
			return outcome.Stage{Status: result.Fail, Reason: message.New("%s holds no test", file)}
		}
	}
	return outcome.Stage{Status: result.Pass}
}

func (standIn) Bench(context.Context) (*device.Bench, outcome.Stage) {
	return nil, outcome.Stage{Status: result.Error, Reason: message.New("the stand-in measures nothing")}
}
