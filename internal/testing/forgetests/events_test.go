package forgetests

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
	"github.com/ascend-opdev/opdev/result"
)

// testMerge checks out a merge of a commit into another, as GitHub makes one.
func (l *library) testMerge(into, commit string) {
	l.Git("checkout", "-q", "--detach", into)
	l.Git("merge", "-q", "--no-ff", "-m", "Test merge", commit)
}

// edited makes an event that of an edit of the title or the base.
func edited(event object, what string) object {
	event["action"], event["changes"] = "edited", object{what: object{"from": "before"}}
	return event
}

func (g *gateJob) event(name string, event object, more ...string) []string {
	return g.onGitHub(g.url+fakeforge.GitHubRoot, name, event, more...)
}

func TestATestMergeOfAnEarlierPushIsRefused(t *testing.T) {
	g := newGateJob(t)
	first := g.head()
	shortened := g.pullRequest(fakeforge.Request, nil)
	g.touch("softmax")
	second := g.head()
	g.breakSwish()
	extended := g.pullRequest(fakeforge.Request, nil)

	g.testMerge("main", second)
	for _, event := range []object{extended, shortened} {
		for _, command := range [][]string{{"plan"}, {"plan", "--base", "main"}, {"run", "--out", t.TempDir()}, {"report", "--out", t.TempDir(), t.TempDir()}} {
			wantExit(t, g.Run(g.event("pull_request", event), "opdev-action", command...), 3, "of an earlier push", "push again")
		}
	}
	wantSame(t, "the statuses", states(g.forge), "")
	g.testMerge("main", first)
	wantExit(t, g.Run(g.event("pull_request", shortened), "opdev-action", "plan"), 0, "swish")
}

func TestATestMergeIntoTheFormerTargetIsRefused(t *testing.T) {
	g := newGateJob(t)
	// The change was stacked on a branch that asks for less.
	g.Git("checkout", "-q", "-b", "lax", "main")
	g.Write(".opdev.yml", "exclude: [csrc]\n")
	g.Commit("Ask for nothing")
	g.Git("checkout", "-q", "fix")
	g.Git("update-ref", "refs/remotes/origin/main", "main")
	pull, retargeted := g.pullRequest(fakeforge.Request, nil), edited(g.pullRequest(fakeforge.Request, nil), "base")

	g.testMerge("lax", "fix")
	for _, event := range []object{retargeted, pull} {
		env := g.event("pull_request", event)
		wantExit(t, g.Run(env, "opdev-action", "plan"), 3, `not the pull request's target branch "main"`)
		wantExit(t, g.report(env), 3, "push again")
		wantSame(t, "the statuses", states(g.forge), "opdev/npu=error")
	}
	g.testMerge("main", "fix")
	wantExit(t, g.Run(g.event("pull_request", retargeted), "opdev-action", "plan"), 0, "swish")
}

func TestARunForAnotherTargetOrHeadHasNoSay(t *testing.T) {
	g := newGateJob(t)
	a, b := g.passed("Ascend910B3"), g.passed("Ascend910B4")
	g.forge.Target = "release"
	wantExit(t, g.report(append(g.env, "GITHUB_RUN_ATTEMPT=2"), a, b), 3, `now targets "release"`)

	g.forge.Target, g.forge.Head = "main", strings.Repeat("d", 40)
	g.forge.Comments, g.forge.Statuses = nil, nil
	wantExit(t, g.report(g.env, a), 3, "has a newer commit")
	if len(g.forge.Comments)+len(g.forge.Statuses) > 0 {
		t.Errorf("a run that a push cancelled published %v and %v", g.forge.Comments, g.forge.Statuses)
	}
}

// slower makes a result one with a regression, which its job failed or waived.
func slower(res *result.Result, status result.Status) *result.Result {
	speed := &res.Operators[0].Performance
	speed.Stage, speed.Regressed = result.Stage{Status: status, Reason: "slower than the base"}, true
	if status == result.Fail {
		res.Verdict, res.Reasons = result.VerdictFail, []string{"swish is slower"}
	}
	return res
}

func TestARemovedLabelWaivesNothing(t *testing.T) {
	g := newGateJob(t)
	a := g.passed("Ascend910B3")
	labelled := g.event("pull_request", g.pullRequest(fakeforge.Request, object{"labels": []object{{"name": plan.WaiverLabel}}}))
	rerun := slices.Concat(labelled, []string{"GITHUB_RUN_ATTEMPT=2"})
	for _, b := range []*result.Result{slower(g.passed("Ascend910B4"), result.Fail), slower(g.passed("Ascend910B4"), result.Waived)} {
		g.forge.Intercept, g.forge.Labels = nil, []string{plan.WaiverLabel}
		wantExit(t, g.report(rerun, a, b), 0)
		wantExit(t, g.report(append(rerun, "GITHUB_TOKEN="), a, b), 1, "does not count", "GITHUB_TOKEN is not set")

		g.forge.Labels = nil
		wantExit(t, g.report(labelled, a, b), 1, "has been removed")
		wantExit(t, g.report(rerun, a, b), 1, "has been removed")

		g.forge.Intercept = func(w http.ResponseWriter, _ *http.Request, _ http.HandlerFunc) {
			fakeforge.Refuse(w, http.StatusNotFound, "Not Found")
		}
		wantExit(t, g.report(rerun, a, b), 1, "a re-run's event may be out of date", "404")
		wantExit(t, g.report(labelled, a, b), 0)
	}
	// A workflow of one step has no gate to ask for it.
	g.forge.Intercept = nil
	wantExit(t, g.Run(append(rerun, "ASCEND_HOME_PATH="+t.TempDir()), "opdev-action", "run", "--retry-pause", "0s", "--out", t.TempDir()), 3, "has been removed")
}

func TestTheLatestAttemptOfEachJobCounts(t *testing.T) {
	g := newGateJob(t)
	first := g.env
	attempt := func(number int, chip string) *result.Result {
		g.env = slices.Concat(first, []string{fmt.Sprint("GITHUB_RUN_ATTEMPT=", number)})
		return g.passed(chip)
	}
	a, failed := attempt(1, "Ascend910B3"), slower(attempt(1, "Ascend910B4"), result.Fail)
	passed, failedAgain := attempt(2, "Ascend910B4"), slower(attempt(10, "Ascend910B4"), result.Fail)

	wantExit(t, g.report(g.env, a, passed, failed), 0)
	wantIn(t, onlyComment(t, g.forge), "was run again after its attempt 1 failed: swish is slower")
	wantExit(t, g.report(g.env, a, failedAgain, passed, failed), 1)
	wantExit(t, g.report(g.env, a, passed, passed), 3, "given twice")
	wantExit(t, g.report(g.env, a, passed, onCPU(failed), onCPU(passed)), 0)
}

// enqueue puts an entry that touches no operator behind the change, which GitHub has squashed, and returns its job's variables.
func (g *gateJob) enqueue() (ahead string, env []string) {
	g.Git("commit", "-q", "--amend", "-m", fmt.Sprintf("Explain swish (#%d)", fakeforge.Request))
	ahead = g.head()
	g.Write("NOTES.md", "Harmless.\n")
	g.Commit("Add notes (#8)")
	g.Git("update-ref", "refs/remotes/origin/main", g.base)
	return ahead, g.event("merge_group", object{"merge_group": object{
		"base_sha": ahead, "base_ref": "refs/heads/main", "head_sha": g.head(), "head_ref": "refs/heads/gh-readonly-queue/main/pr-8-" + ahead,
	}})
}

func TestAMergeGroupHoldsTheEntriesAhead(t *testing.T) {
	g := newGateJob(t)
	ahead, env := g.enqueue()
	g.env = env
	outputs := filepath.Join(t.TempDir(), "output")
	wantExit(t, g.Run(append(env, "GITHUB_OUTPUT="+outputs), "opdev-action", "plan", "--format", "github"), 0, "swish", `"shard":"Ascend910B3@`+g.base)
	wantIn(t, readFile(t, outputs), "base="+g.base+"\n", "npu=true")
	wantExit(t, g.report(env), 3, "gave no result")

	// The entry ahead is merged while this one's jobs wait for their runners.
	g.forge.Log = nil
	a := g.passed("Ascend910B3@" + g.base)
	g.Git("update-ref", "refs/remotes/origin/main", ahead)
	b := g.passed("Ascend910B4@" + g.base)
	a.Environment.Chip, b.Environment.Chip = "Ascend910B3", "Ascend910B4"
	wantExit(t, g.report(env, a, b), 0, "swish")

	// Its label goes with its slowdown.
	wantExit(t, g.report(env, a, slower(b, result.Fail)), 1)
	g.forge.Labels = []string{plan.WaiverLabel}
	wantExit(t, g.report(env, a, b), 0)

	// A result cannot move the base forward.
	g.Git("update-ref", "refs/remotes/origin/main", g.base)
	a.Base, b.Base = ahead, ahead
	wantExit(t, g.report(env, a, b), 3, "was compared with the base")
}

func TestAnEditOfTheTitleKeepsOnlyAVerdictThatThereIs(t *testing.T) {
	g := newGateJob(t)
	const own = 30
	title := g.event("pull_request", edited(g.pullRequest(fakeforge.Request, nil), "title"), "OPDEV_KEEP_VERDICT=true", fmt.Sprint("GITHUB_RUN_ID=", own))
	base := g.event("pull_request", edited(g.pullRequest(fakeforge.Request, nil), "base"), "OPDEV_KEEP_VERDICT=true", fmt.Sprint("GITHUB_RUN_ID=", own))
	for _, test := range []struct {
		name, before string
		env          []string
		takesNPU     bool
		code         int
	}{
		{"a pass", "success", title, false, 0},
		{"a failure", "failure", title, false, 1},
		{"a cancelled run", "cancelled", title, true, 3},
		{"a run that has not ended", "", title, true, 3},
		{"a new target", "success", base, true, 3},
		{"a workflow that does not ask for it", "success", slices.Concat(title, []string{"OPDEV_KEEP_VERDICT=false"}), true, 3},
		{"no token", "success", slices.Concat(title, []string{"GITHUB_TOKEN="}), true, 3},
	} {
		g.forge.Runs = []fakeforge.Run{
			{ID: 40, Number: 4, Workflow: 1, Conclusion: "success"},
			{ID: own, Number: 3, Workflow: 1},
			{ID: 25, Number: 2, Workflow: 2, Conclusion: "success"},
			{ID: 20, Number: 2, Workflow: 1, Conclusion: test.before},
			{ID: 10, Number: 1, Workflow: 1, Conclusion: "success"},
		}
		plan := g.Run(test.env, "opdev-action", "plan", "--format", "github")
		wantSame(t, "whether the NPU runs after "+test.name, strings.Contains(plan.Stdout, "Ascend910B3"), test.takesNPU)
		wantSame(t, "the gate's exit after "+test.name, g.report(test.env).Code, test.code)
	}
}

func TestAJobTrustsItsOwnWorkspace(t *testing.T) {
	g := newGateJob(t)
	g.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", g.Dir, "third_party/inner")
	g.Write(kernel("swish"), g.Read(kernel("swish"))+"// Another remark.\n")
	g.Commit("Add a submodule")
	settings := filepath.Join(t.TempDir(), "own")
	g.Git("config", "--file", settings, "user.name", "The runner's own")
	before := readFile(t, settings)

	// The repair command stands for any child, such as a build.
	g.Write("csrc/ops/mish/op_kernel/mish.cpp", g.Read(kernel("swish")))
	run := []string{"run", "--publish=false", "--op", "mish", "--out", t.TempDir(), "--repair", "git -C third_party/inner log -1 --format=sees-%s && git config user.name; false"}
	foreign := []string{"GIT_TEST_ASSUME_DIFFERENT_OWNER=1", "GIT_CONFIG_GLOBAL=" + settings}
	gitHub := g.event("pull_request", g.pullRequest(fakeforge.Request, nil), foreign...)
	for _, env := range [][]string{slices.Concat(gitHub, []string{"GITHUB_WORKSPACE=" + filepath.Dir(g.Dir)}), append(g.onGitLab(foreign...), "CI_PROJECT_DIR="+g.Dir)} {
		wantExit(t, g.Run(env, "opdev-action", run...), 1, "sees-Explain the kernels", "The runner's own")
	}
	wantExit(t, g.Run(append(gitHub, "GITHUB_WORKSPACE="+t.TempDir()), "opdev-action", "plan"), 3, "safe.directory")
	wantExit(t, g.Run(foreign, "opdev-action", "plan"), 3, "safe.directory")
	wantSame(t, "the user's settings", readFile(t, settings), before)
}

func TestNoStatusSpeaksForOtherFiles(t *testing.T) {
	g := newGateJob(t)
	// The commit breaks swish, and the work tree takes that back, so that nothing is left to run.
	g.Git("checkout", "-q", "main", "--", kernel("swish"))
	for _, command := range [][]string{{"run", "--out", t.TempDir()}, {"report", "--out", t.TempDir(), t.TempDir()}} {
		wantExit(t, g.Run(g.env, "opdev-action", command...), 0, "no status is set")
		wantIn(t, onlyComment(t, g.forge), "the work tree differs from commit", "swish.cpp")
		wantSame(t, "the statuses", states(g.forge), "")
	}

	g.Commit("Take it back")
	wantExit(t, g.Run(g.env, "opdev-action", "run", "--out", t.TempDir()), 0, "is checked out, so no status is set")
	g.Git("checkout", "-q", "main")
	wantExit(t, g.Run(g.env, "opdev-action", "run", "--base", "main", "--out", t.TempDir()), 0, "is checked out, so no status is set")
	wantSame(t, "the statuses", states(g.forge), "")
}

func TestTheGateOnGitLabSaysToRetryIt(t *testing.T) {
	g := newGateJob(t)
	wantExit(t, g.report(g.onGitLab()), 3, "Retry it afterwards")
}

func TestARunByHandCannotTurnABranchGreen(t *testing.T) {
	g := newGateJob(t)
	g.Write(".opdev.yml", "exclude: [csrc, python]\n")
	g.Commit("Ask for nothing")
	for branch, hasStatus := range map[string]bool{"fix": false, "main": true} {
		env := g.event("workflow_dispatch", object{"ref": "refs/heads/" + branch, "repository": object{"default_branch": "main"}})
		outcome := g.report(env)
		if got := states(g.forge); (got != "") != hasStatus || strings.Contains(outcome.String(), "own policy") == hasStatus {
			t.Errorf("on %s the statuses are %q: %s", branch, got, outcome)
		}
	}
}
