package actioncli

import (
	"encoding/json"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

const (
	swishReport     = "csrc/ops/swish/test/swish_precision_report.md"
	swishJSONReport = "csrc/ops/swish/test/swish_precision_report.json"
)

// stepThree is the run that docs/agents.md gives.
func stepThree(op string) []string { return []string{"--op", op, "--device", "cpu", "--write-reports"} }

// expectStatus wants the precision phase in a state, and some words in the next step.
func expectStatus(t *testing.T, repo *testrig.Repo, op, state, next string) {
	t.Helper()
	var status struct {
		Operators []struct {
			Phases []result.Phase
			Next   string
		}
	}
	outcome := repo.Run(nil, "opdev-hook", "status", op, "--format", "json")
	if err := json.Unmarshal([]byte(outcome.Stdout), &status); err != nil {
		t.Fatal(outcome)
	}
	got := status.Operators[0]
	if !slices.Contains(got.Phases, result.Phase{Name: "precision", State: state}) || !strings.Contains(got.Next, next) {
		t.Fatalf("want precision %s and %q next, got %+v", state, next, got)
	}
}

// expectCheck stages all, and wants an exit code and some words from the hook.
func expectCheck(t *testing.T, repo *testrig.Repo, code int, words string) {
	t.Helper()
	repo.Git("add", "-A")
	if outcome := repo.Run(nil, "opdev-hook", "check"); outcome.Code != code || !strings.Contains(outcome.Stdout, words) {
		t.Fatalf("want exit %d with %q, got %s", code, words, outcome)
	}
}

func TestTheAgentsLoopGetsPastAWrongKernel(t *testing.T) {
	t.Parallel()
	for op, edit := range map[string]struct{ source, right, wrong string }{
		"swish":        {swishKernel, rightSum, wrongSum},
		"add_rms_norm": {"triton_ops/add_rms_norm/add_rms_norm.py", "x += tl.load", "x -= tl.load"},
	} {
		t.Run(op, func(t *testing.T) {
			repo := exampleLibrary(t, nil)
			repo.Replace(edit.source, edit.right, edit.wrong)
			expectRun(t, repo, 1, "precision_report.md", stepThree(op)...)
			expectStatus(t, repo, op, "open", "fix the operator")
			expectCheck(t, repo, 1, "report/failing-case")

			// The failing report is fresh, and must not stand in the way of a second look.
			if res := expectRun(t, repo, 1, "wrote", stepThree(op)...); res.Operators[0].Checks.Status != result.Pass {
				t.Errorf("checks: %+v", res.Operators[0].Checks)
			}

			repo.Replace(edit.source, edit.wrong, edit.right)
			expectStatus(t, repo, op, "open", "run the cases again")
			expectCheck(t, repo, 0, "report/stale")
			if res := expectRun(t, repo, 0, "wrote", stepThree(op)...); res.Operators[0].Precision.Passed < 30 || len(res.Findings) > 0 {
				t.Errorf("%d cases passed, with the findings %+v", res.Operators[0].Precision.Passed, res.Findings)
			}
			expectStatus(t, repo, op, "done", "pull request")
			expectCheck(t, repo, 0, "")
			repo.Commit("report")

			repo.Replace(edit.source, edit.right, edit.wrong)
			expectStatus(t, repo, op, "done", "run the cases")
		})
	}
}

func TestAPersonsReportsNeitherStopTheRunNorAreReplaced(t *testing.T) {
	t.Parallel()
	own := map[string]string{
		swishReport:                             "# Notes on precision\n\n| Shape | dtype | Result |\n|---|---|---|\n| [3, 3, 3] | int8 | FAIL |\n",
		swishJSONReport:                         "<<<<<<< HEAD\n{}\n=======\n[]\n>>>>>>> topic\n",
		"csrc/ops/swish/test/swish_cases.jsonl": "# large\n{\"shape\": [77, 77], \"dtype\": \"float16\"},\n",
	}
	repo := exampleLibrary(t, nil)
	for name, text := range own {
		repo.Write(name, text)
	}
	res := expectRun(t, repo, 0, swishReport+": no precision report was written", stepThree("swish")...)
	for name, text := range own {
		if repo.Read(name) != text {
			t.Errorf("%s was replaced", name)
		}
	}
	if !slices.ContainsFunc(res.Notices, func(n result.Notice) bool { return n.Path == swishReport }) {
		t.Errorf("result.json does not name the report: %+v", res.Notices)
	}
}

func TestAnInterruptedRunWritesNoReport(t *testing.T) {
	for _, stage := range []string{"precision", "profile"} {
		t.Run(stage, func(t *testing.T) {
			j := newStallingJob(t, "")
			j.flags = []string{"--write-reports"}
			cmd := j.startUntil(stage)
			if err := cmd.Process.Signal(syscall.SIGINT); err != nil {
				t.Fatal(err)
			}
			if cmd.Wait() == nil || exists(j.repo.Dir, swishReport) || exists(j.repo.Dir, swishJSONReport) {
				t.Errorf("the run ended with %s and left:\n%s", cmd.ProcessState, j.repo.Git("status", "--short"))
			}
		})
	}
}
