package actioncli

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/result"
)

const (
	maxRepairs  = 3
	repairLimit = 30 * time.Minute
)

// repairRequest is what the command of --repair reads on its standard input.
type repairRequest struct {
	Version  int              `json:"version"`
	Findings []checks.Finding `json:"findings,omitempty"`
	Failures []repairFailure  `json:"failures,omitempty"`
}

type repairFailure struct {
	Operator  string            `json:"operator"`
	Stage     string            `json:"stage"`
	Reason    string            `json:"reason"`
	Diagnosis *result.Diagnosis `json:"diagnosis,omitempty"`
	Cases     []result.Case     `json:"cases,omitempty"`
}

// repair hands the failures to the user's command, and reports whether it is worth trying again.
func repair(ctx context.Context, app *cli.App, command, dir string, res *result.Result) bool {
	request := repairRequest{Version: 1, Findings: res.Findings}
	for _, op := range res.Operators {
		for _, stage := range op.Stages() {
			if stage.Status != result.Fail {
				continue
			}
			failure := repairFailure{Operator: op.Name, Stage: stage.Name, Reason: stage.Reason, Diagnosis: stage.Diagnosis}
			if stage.Name == result.StagePrecision {
				failure.Cases = slices.DeleteFunc(slices.Clone(op.Precision.Cases), func(c result.Case) bool { return c.Status == result.Pass })
			}
			request.Failures = append(request.Failures, failure)
		}
	}
	for _, untested := range res.Untested {
		if build := untested.Build; build.Status == result.Fail {
			request.Failures = append(request.Failures, repairFailure{Stage: result.StageBuild, Reason: build.Reason, Diagnosis: build.Diagnosis})
		}
	}
	input, err := json.MarshalIndent(request, "", "  ")
	if err == nil {
		app.Say("Handing the diagnosis to the repair command.")
		err = proc.Run(ctx, proc.Command{
			Args: []string{"sh", "-c", command}, Dir: dir, Env: app.Env, Limit: repairLimit,
			Stdin: bytes.NewReader(input), Stdout: app.Stderr, Stderr: app.Stderr,
		})
	}
	if err != nil {
		app.Say("The repair command failed: %v", err)
	}
	return err == nil
}
