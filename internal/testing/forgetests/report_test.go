package forgetests

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
	"github.com/ascend-opdev/opdev/result"
)

// gateJob is a pull request that owes two shards.
type gateJob struct {
	*library
	forge *fakeforge.Forge
	url   string
	env   []string
}

func newGateJob(t *testing.T) *gateJob {
	t.Parallel()
	forge, url := serve(t)
	g := &gateJob{library: newLibrary(t, "chips: [Ascend910B3, Ascend910B4]\nlanguage: en\n"), forge: forge, url: url}
	g.touch("swish")
	g.env = g.onGitHub(url+fakeforge.GitHubRoot, "pull_request", g.pullRequest(fakeforge.Request, nil))
	return g
}

// onGitLab returns the variables of the same change as a merge request to project 1.
func (g *gateJob) onGitLab(more ...string) []string {
	return append([]string{
		"GITLAB_CI=true", "CI_API_V4_URL=" + g.url + fakeforge.GitLabRoot, "CI_JOB_TOKEN=token-of-any-job", "CI_PIPELINE_ID=31", "CI_COMMIT_SHA=" + g.head(),
		"CI_MERGE_REQUEST_PROJECT_ID=1", fmt.Sprint("CI_MERGE_REQUEST_IID=", fakeforge.Request), "CI_MERGE_REQUEST_DIFF_BASE_SHA=" + g.base,
	}, more...)
}

// passed runs a shard where there is no CANN, and makes up the rest of a result that passed.
func (g *gateJob) passed(chip string) *result.Result {
	out := g.t.TempDir()
	wantExit(g.t, g.Run(append(g.env, "ASCEND_HOME_PATH="+g.t.TempDir()), "opdev-action", "run", "--shard", chip, "--out", out), 3)
	if len(g.forge.Log) > 0 {
		g.t.Errorf("a shard published: %q", g.forge.Log)
	}
	res, err := result.Read(strings.NewReader(readFile(g.t, out, "result.json")))
	must(g.t, err)
	res.Verdict, res.Problems, res.Reasons, res.Environment.Chip = result.VerdictPass, nil, nil, chip
	op := &res.Operators[0]
	for _, stage := range op.Stages() {
		*stage.Stage = result.Stage{Status: result.Pass}
	}
	op.Precision.Total, op.Precision.Passed, op.Performance.Cases = 30, 30, []result.Timing{{ID: "one", OperatorUS: 1}}
	return res
}

// report runs the gate on results, each in a folder of its own.
func (g *gateJob) report(env []string, results ...any) testrig.Outcome {
	dir := filepath.Join(g.t.TempDir(), "结果 results")
	for i, res := range results {
		writeJSON(g.t, filepath.Join(dir, fmt.Sprint(i), "result.json"), res)
	}
	return g.Run(env, "opdev-action", "report", "--out", g.t.TempDir(), dir)
}

func TestGateIsOwedEveryShard(t *testing.T) {
	g := newGateJob(t)
	a, b := g.passed("Ascend910B3"), g.passed("Ascend910B4")
	foreign := *b
	foreign.Head = g.base
	for _, test := range []struct {
		results []any
		want    string
	}{
		{nil, "gave no result"},
		{[]any{a}, "the job Ascend910B4 gave no result"},
		{[]any{a, b, b}, "given twice"},
		{[]any{a, &foreign}, "is from commit"},
		{[]any{a, b, "cut sho"}, "not a whole result"},
	} {
		wantExit(t, g.report(g.env, test.results...), 3, test.want)
		wantIn(t, onlyComment(t, g.forge), test.want)
		wantIn(t, states(g.forge), "opdev/npu=error")
	}

	files := t.TempDir()
	wantExit(t, g.report(append(g.env, "GITHUB_OUTPUT="+files+"/output", "GITHUB_STEP_SUMMARY="+files+"/summary"), a, b), 0)
	wantIn(t, onlyComment(t, g.forge), "opdev passed on NPU", "NPU Ascend910B3", "NPU Ascend910B4")
	wantIn(t, readFile(t, files, "summary"), "opdev passed on NPU")
	wantIn(t, readFile(t, files, "output"), "verdict=pass\n", "unchecked=0\n")
	if g.forge.Statuses[0].Commit != g.head() || states(g.forge) != "opdev/npu=success" {
		t.Error("the head has no green status")
	}
	wantExit(t, g.report(append(g.env, "GITHUB_SHA="+strings.Repeat("c", 40), "OPDEV_COMMENT_KEY=second"), a, b), 0)
	if g.forge.Statuses[0].Commit != g.head() || len(g.forge.Comments) != 2 {
		t.Errorf("a test merge takes no status, and a key has its own comment: %v, %d comments", g.forge.Statuses, len(g.forge.Comments))
	}
	g.forge.Comments = g.forge.Comments[:1]

	wantExit(t, g.report(append(g.env, "GITHUB_RUN_ID=0")), 3, "from a later run")
	wantIn(t, onlyComment(t, g.forge), "opdev passed on NPU")
	draft := g.onGitHub(g.url+fakeforge.GitHubRoot, "pull_request", g.pullRequest(fakeforge.Request, object{"draft": true}))
	wantExit(t, g.report(draft, a, b), 3, "a draft")
}

func TestGateFindsResultsWhereverTheyAre(t *testing.T) {
	g := newGateJob(t)
	a, b := g.passed("Ascend910B3"), g.passed("Ascend910B4")
	dir, out := t.TempDir(), t.TempDir()
	report := func(paths ...string) testrig.Outcome {
		return g.Run(g.env, "opdev-action", append([]string{"report", "--out", out}, paths...)...)
	}
	writeJSON(t, filepath.Join(dir, "artifacts (1)", "opdev-out", "a", "result.json"), a)
	renamed := writeJSON(t, filepath.Join(dir, "result (2).json"), b)
	wantExit(t, report(dir), 3, "the job Ascend910B4 gave no result")
	wantExit(t, report(dir, dir, renamed), 3, "given twice")
	wantExit(t, report(dir, renamed), 0)
	wantExit(t, report(out+"/"), 2, "would replace")
	wantExit(t, report(filepath.Join(out, "result.json")), 2, "would replace")

	large := writeJSON(t, filepath.Join(t.TempDir(), "result.json"), nil)
	must(t, os.Truncate(large, 256<<20))
	wantExit(t, report(dir, renamed, large), 3, "256 MiB")
	wantExit(t, report(slices.Repeat([]string{renamed}, 1025)...), 3, "1024 results")
}

func TestTheTargetBranchDoesNotPassForTheChange(t *testing.T) {
	g := newGateJob(t)
	g.Git("checkout", "-q", "main")
	wantExit(t, g.report(g.env), 3, "check out the change")
	if len(g.forge.Log) > 0 {
		t.Errorf("it published: %q", g.forge.Log)
	}
}

func TestLabelWaivesARegression(t *testing.T) {
	g := newGateJob(t)
	a, b := g.passed("Ascend910B3"), g.passed("Ascend910B4")
	speed := &b.Operators[0].Performance
	b.Verdict, speed.Stage, speed.Regressed = result.VerdictFail, result.Stage{Status: result.Fail, Reason: "slower than the base"}, true
	api := g.url + fakeforge.GitHubRoot
	wantExit(t, g.report(g.env, a, b), 1)
	g.forge.Labels = []string{plan.WaiverLabel}
	wantExit(t, g.report(g.onGitHub(api, "pull_request", g.pullRequest(fakeforge.Request, object{"labels": []object{{"name": plan.WaiverLabel}}})), a, b), 0)
	wantIn(t, onlyComment(t, g.forge), "with 1 stage unchecked", "label waives this regression")

	queue := g.onGitHub(api, "merge_group", object{"merge_group": object{
		"base_sha": g.base, "head_sha": g.head(), "head_ref": fmt.Sprintf("refs/heads/gh-readonly-queue/main/pr-%d-%s", fakeforge.Request, g.base),
	}})
	g.forge.Labels = nil
	wantExit(t, g.report(queue, a, b), 1)
	g.forge.Labels = []string{plan.WaiverLabel}
	wantExit(t, g.report(queue, a, b), 0)
}

// onCPU returns a shard's result as the CPU device would have given it.
func onCPU(shard *result.Result) *result.Result {
	res, op := *shard, shard.Operators[0]
	op.Device, op.Performance = result.CPU, result.Performance{Stage: result.Stage{Status: result.Skipped, Excuse: result.NotApplicable}}
	res.Device, res.Shard, res.Operators = result.CPU, "", []result.Operator{op}
	return &res
}

func TestADeviceThatIsNotOwedHasItsOwnStatus(t *testing.T) {
	g := newGateJob(t)
	wantExit(t, g.report(g.env, onCPU(g.passed("Ascend910B3"))), 3)
	wantSame(t, "the statuses", states(g.forge), "opdev/cpu=success opdev/npu=error")

	// A later attempt of the same run, on the CPU alone, has less to say.
	wantExit(t, g.Run(append(g.env, "GITHUB_RUN_ATTEMPT=2"), "opdev-action", "run", "--device", "cpu", "--python", "false", "--out", t.TempDir()), 3, "stays as it is")
	wantIn(t, onlyComment(t, g.forge), "NPU Ascend910B4")
}

func TestAForkOnGitLabSetsNoStatusInThePipeline(t *testing.T) {
	g := newGateJob(t)
	a, b := g.passed("Ascend910B3"), g.passed("Ascend910B4")
	for project, want := range map[string]string{"1": "opdev/npu=success", "2": ""} {
		wantExit(t, g.report(g.onGitLab("GITLAB_TOKEN="+fakeforge.Token, "OPDEV_GITLAB_STATUS=true", "CI_PROJECT_ID="+project), a, b), 0)
		wantSame(t, "the statuses from project "+project, states(g.forge), want)
	}
}

func TestTroubleWithTheForgeLeavesTheVerdictAlone(t *testing.T) {
	g := newGateJob(t)
	a, b := g.passed("Ascend910B3"), g.passed("Ascend910B4")
	wantExit(t, g.report(append(g.env, "GITHUB_TOKEN="), a, b), 0, "::warning ", "GITHUB_TOKEN is not set")
	wantExit(t, g.report(append(g.env, "GITHUB_TOKEN=a-token-that-only-reads"), a, b), 0, "pull-requests: write")
	wantExit(t, g.report(g.onGitLab(), a, b), 0, "only CI_JOB_TOKEN", "GITLAB_TOKEN")

	g.forge.Intercept = func(w http.ResponseWriter, r *http.Request, _ http.HandlerFunc) {
		fakeforge.Refuse(w, http.StatusUnauthorized, fmt.Sprint("bad credentials\n::error::", r.Header))
	}
	for _, env := range [][]string{g.env, g.onGitLab("GITLAB_TOKEN=" + fakeforge.Token)} {
		outcome := g.report(env, a, b)
		wantExit(t, outcome, 0, "[hidden]")
		if strings.Contains(outcome.String(), fakeforge.Token) || strings.Contains(outcome.String(), "\n::error") {
			t.Errorf("the server's answer is printed as it came: %s", outcome)
		}
	}
}

func TestFailuresAreAnnotated(t *testing.T) {
	g := newGateJob(t)
	a, b := g.passed("Ascend910B3"), g.passed("Ascend910B4")
	for _, res := range []*result.Result{a, b} {
		res.Operators[0].Build = result.Stage{Status: result.Fail, Diagnosis: &result.Diagnosis{Message: "no such name", Path: kernel("swish"), Line: 70}}
	}
	outcome := g.report(g.env, a, b)
	if wantExit(t, outcome, 1); strings.Count(outcome.Stdout, "::error file="+kernel("swish")+",line=70,") != 1 {
		t.Errorf("want one annotation: %s", outcome)
	}
}

// followedRun returns the event that follows a fork's run.
func followedRun(head string) object {
	return object{"workflow_run": object{
		"id": 5, "run_attempt": 1, "event": "pull_request", "conclusion": "failure", "head_sha": head, "head_branch": "fix", "head_repository": object{"full_name": "fork/ops"},
	}}
}

func TestUntrustedResultOnlyComments(t *testing.T) {
	g := newGateJob(t)
	forged := g.passed("Ascend910B3")
	forged.Reasons = []string{"@everyone <img src=x>"}
	dir := filepath.Dir(writeJSON(t, filepath.Join(t.TempDir(), "result.json"), forged))
	env := g.onGitHub(g.url+fakeforge.GitHubRoot, "workflow_run", followedRun(g.head()))
	must(t, os.RemoveAll(filepath.Join(g.Dir, ".git"))) // such a job checks nothing out

	wantExit(t, g.Run(env, "opdev-action", "report", dir), 2, "--comment-only")
	wantExit(t, g.Run(env, "opdev-action", "report", "--comment-only", dir), 0, "nothing to comment on")
	g.forge.Head = forged.Head
	wantExit(t, g.Run(env, "opdev-action", "report", "--comment-only", dir), 0)
	body := onlyComment(t, g.forge)
	if wantIn(t, body, "could be forged"); strings.Contains(body, "@everyone") || strings.Contains(body, "<img") || len(g.forge.Statuses) > 0 {
		t.Errorf("statuses %v, comment:\n%s", g.forge.Statuses, body)
	}

	linked := t.TempDir()
	must(t, os.Symlink(filepath.Join(dir, "result.json"), filepath.Join(linked, "result.json")))
	wantExit(t, g.Run(env, "opdev-action", "report", "--comment-only", linked), 3, "not a plain file")
}
