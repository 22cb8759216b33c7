package forgetests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/authoring/cifiles"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
)

// actions runs the shipped workflows and action, unchanged, under act.
type actions struct {
	*library
	forge     *fakeforge.Forge
	npu       *fakenpu.Runner
	artifacts string
	env, args []string
}

// newActions returns nil outside the network namespace.
func newActions(t *testing.T, policy string) *actions {
	testrig.Tool(t, "act")
	python := testrig.Python(t)
	programs := isolate(t)
	if programs == "" {
		return nil
	}
	forge, url := serve(t)
	a := &actions{
		library: newLibrary(t, policy, cifiles.GitHub, cifiles.GitHubScheduled, cifiles.GitHubComment),
		forge:   forge, npu: fakenpu.New(t), artifacts: t.TempDir(),
	}
	a.Git("remote", "add", "origin", "https://github.com/"+fakeforge.Repository+".git") // act takes the repository's name from it
	// act copies an action's whole folder for each step.
	action := t.TempDir()
	must(t, os.CopyFS(filepath.Join(action, "scripts"), os.DirFS(testrig.Source("scripts"))))
	must(t, os.WriteFile(filepath.Join(action, "action.yml"), []byte(readFile(t, testrig.Source("action.yml"))), 0o644))
	a.env = append(runnerEnv(t, a.npu, programs), "ACT_DISABLE_VERSION_CHECK=1")
	a.args = []string{
		"-P", "ubuntu-latest=-self-hosted", "-P", "self-hosted=-self-hosted", "--action-offline-mode", "--no-cache-server",
		"--artifact-server-addr", "127.0.0.1", "--container-daemon-socket", "-", "--action-cache-path", t.TempDir(),
		"--env", "GITHUB_API_URL=" + url + fakeforge.GitHubRoot, "--env", "ARTIFACTS=" + a.artifacts, "--var", "OPDEV_CPU_PYTHON=" + python,
		"--local-repository", cifiles.DefaultSource + "=" + action,
		"--local-repository", "actions/upload-artifact@v7=" + testrig.Source("internal/testing/forgetests/testdata/upload-artifact"),
		"--local-repository", "actions/cache@v5=" + testrig.Source("internal/testing/forgetests/testdata/cache"),
		"--local-repository", "actions/setup-go@v6=" + testrig.Source("internal/testing/forgetests/testdata/setup-go"),
		"--local-repository", "actions/download-artifact@v8=" + testrig.Source("internal/testing/forgetests/testdata/download-artifact"),
	}
	return a
}

// run runs a workflow for an event, checks how it ends, and returns its log.
func (a *actions) run(workflow cifiles.File, name string, event object, token string, wantSuccess bool) string {
	a.t.Helper()
	file := writeJSON(a.t, filepath.Join(a.t.TempDir(), "event.json"), event)
	ok, log := execute(a.t, a.Dir, a.env, "act", append([]string{name, "-W", workflow.Path, "-e", file, "-s", "GITHUB_TOKEN=" + token}, a.args...)...)
	if ok != wantSuccess {
		a.t.Fatalf("success is %v, want %v:\n%s", ok, wantSuccess, log)
	}
	return log
}

func TestWorkflowUnderAct(t *testing.T) {
	a := newActions(t, "chips: ["+fakenpu.SoC+"]\n")
	if a == nil {
		return
	}
	a.Write("NOTES.md", "No operator is touched.\n")
	a.Commit("Add notes")
	log := a.run(cifiles.GitHub, "pull_request", a.pullRequest(fakeforge.Request, nil), fakeforge.Token, true)
	wantIn(t, onlyComment(t, a.forge), "No operator had to be run")
	if got := states(a.forge); got != "opdev/npu=success" || strings.Contains(log, "[opdev/cpu") || strings.Contains(log, "[opdev/npu") {
		t.Errorf("statuses %q; only plan and gate should have run:\n%s", got, log)
	}

	a.touch("swish")
	a.run(cifiles.GitHub, "pull_request", a.pullRequest(fakeforge.Request, nil), fakeforge.Token, true)
	wantIn(t, onlyComment(t, a.forge), "opdev passed on CPU and NPU", "speed on NPU "+fakenpu.SoC)
	if got := states(a.forge); got != "opdev/cpu=success opdev/npu=success" {
		t.Errorf("statuses %q", got)
	}
	wantIn(t, readFile(t, a.artifacts, "opdev-report-1", "junit.xml"), `name="swish on NPU `+fakenpu.SoC)
}

func TestForkUnderAct(t *testing.T) {
	a := newActions(t, "")
	if a == nil {
		return
	}
	a.breakSwish()
	log := a.run(cifiles.GitHub, "pull_request", a.pullRequest(fakeforge.Request, nil), "a-token-that-only-reads", false)
	wantIn(t, log, "could not publish the comment", "opdev failed on CPU")
	if len(a.forge.Comments)+len(a.forge.Statuses)+len(a.npu.Calls("cmake")) > 0 {
		t.Errorf("a failure on the CPU takes no NPU, and a fork cannot write:\n%s", log)
	}

	a.forge.Head = a.head()
	a.run(cifiles.GitHubComment, "workflow_run", followedRun(a.head()), fakeforge.Token, true)
	wantIn(t, onlyComment(t, a.forge), "could be forged", "`swish`: precision failed")
	if got := states(a.forge); got != "" {
		t.Errorf("statuses %q", got)
	}
}

func TestLabelGetsPastTheCPUUnderAct(t *testing.T) {
	a := newActions(t, "")
	if a == nil {
		return
	}
	a.args = append(a.args, "--var", "OPDEV_CPU_PYTHON=false") // the CPU job cannot pass
	a.touch("swish")
	a.run(cifiles.GitHub, "pull_request", a.pullRequest(fakeforge.Request, object{"labels": []object{{"name": plan.SkipCPULabel}}}), fakeforge.Token, true)
	wantIn(t, onlyComment(t, a.forge), "opdev passed on NPU")
}

func TestTheBuildJobAndTheCachesUnderAct(t *testing.T) {
	a := newActions(t, "")
	if a == nil {
		return
	}
	a.Git("checkout", "-q", "main")
	a.Replace(cifiles.GitHub.Path, "    container: ${{ vars.OPDEV_CANN_IMAGE }}\n", "") // this machine stands for the image
	a.base = a.Commit("Use no container")
	a.npu.Write(".cache/opdev/cpu/emulator-1/emulator.so", "")
	a.env = append(a.env, "PYTHONPATH="+filepath.Join(a.npu.Toolkit, "python")) // the image has torch_npu
	a.args = append(a.args, "--var", "OPDEV_CANN_IMAGE=cann", "--var", "OPDEV_CPU_PYTHON=false")
	fakenpu.Behave(a.Repo, "swish", "compile-error")
	a.Commit("Break swish")

	log := a.run(cifiles.GitHub, "pull_request", a.pullRequest(fakeforge.Request, nil), fakeforge.Token, false)
	wantIn(t, onlyComment(t, a.forge), "opdev failed to compile with CANN", "cast between floating")
	if _, err := os.Stat(filepath.Join(a.artifacts, "caches")); err == nil || strings.Contains(log, "[opdev/npu") {
		t.Errorf("a pull request writes no cache, and a failed build takes no NPU:\n%s", log)
	}
	a.args = append(a.args, "--var", "OPDEV_CANN_IMAGE=")
	for range 2 {
		a.run(cifiles.GitHub, "push", object{"ref": "refs/heads/main", "before": a.base, "repository": object{"default_branch": "main"}}, fakeforge.Token, false)
	}
	if saved := readFile(t, a.artifacts, "caches"); !strings.HasPrefix(saved, "opdev-emulator-") || strings.Count(saved, "\n") != 1 {
		t.Errorf("the default branch saves it once: %q", saved)
	}
}

// awkward would run or be split if a shell read it.
const awkward = `-a b'c"$(echo ran);*\`

const everyInput = `on: push
jobs:
  try:
    runs-on: ubuntu-latest
    steps:
      - run: mkdir -p "$TEXT"
        env: {TEXT: "./${{ vars.TEXT }}"}
      - uses: ascend-opdev/opdev@main
        with:
          binary: ${{ vars.BINARY }}
          working-directory: ${{ vars.TEXT }}
          base: base${{ vars.TEXT }}
          device: cpu
          operators: one, two
          shard: shard${{ vars.TEXT }}
          python: python${{ vars.TEXT }}
          allow-unsupported: true
          out: out${{ vars.TEXT }}
          comment-key: key${{ vars.TEXT }}
          token: given
      - uses: ascend-opdev/opdev@main
        with: {binary: "${{ vars.BINARY }}", publish: false, out: out}
      - uses: ascend-opdev/opdev@main
        with: {binary: "${{ vars.BINARY }}", command: plan}
      - uses: ascend-opdev/opdev@main
        with: {version: v1, release-url: "${{ vars.RELEASES }}", sha256: "${{ vars.SUM }}", command: report, comment-only: true, results: here, out: out}
`

func TestEveryInputReachesTheProgramAsTextUnderAct(t *testing.T) {
	a := newActions(t, "")
	if a == nil {
		return
	}
	r := serveRelease(t, `printf '[%s]' "$@"; printf ' key=%s token=%s in %s\n' "$OPDEV_COMMENT_KEY" "${GITHUB_TOKEN:+set}" "${PWD##*/}"`)
	must(t, os.Remove(r.checksums)) // the input has to serve
	workflow := cifiles.File{Path: ".github/workflows/inputs.yml"}
	a.Write(workflow.Path, everyInput)
	a.args = append(a.args, "--var", "TEXT="+awkward, "--var", "BINARY="+r.program, "--var", "RELEASES="+r.url, "--var", "SUM="+r.checksum)
	wantIn(t, a.run(workflow, "push", object{}, fakeforge.Token, true),
		fmt.Sprintf("[run][--base][base%[1]s][--publish=true][--allow-unsupported=true][--device][cpu][--python][python%[1]s][--out][out%[1]s]"+
			"[--shard][shard%[1]s][--op][one][--op][two] key=key%[1]s token=set in %[1]s\n", awkward),
		"[run][--base][][--publish=false][--allow-unsupported=false][--device][npu][--python][][--out][out] key= token= in",
		"[plan][--base][][--format][github] key= token= in",
		"[report][--base][][--publish=true][--allow-unsupported=false][--comment-only=true][--out][out][--][here] key= token=set in")
}

func TestScheduleUnderAct(t *testing.T) {
	a := newActions(t, "")
	if a == nil {
		return
	}
	// A Python without PyTorch ends the run early: which operators it takes is all that is asked here.
	a.args = append(a.args, "--var", "OPDEV_CPU_PYTHON=false")
	log := a.run(cifiles.GitHubScheduled, "schedule", object{"schedule": "17 18 * * *"}, fakeforge.Token, false)
	if len(a.npu.Calls("cmake")) > 0 {
		t.Errorf("a CPU job that did not pass takes no NPU:\n%s", log)
	}
	wantIn(t, readFile(t, a.artifacts, "opdev-report-1", "report.md"), "| `softmax` | CPU | selected", "| `swish` | NPU | selected")
	if got := states(a.forge); got != "opdev/cpu=error opdev/npu=error" || len(a.forge.Comments) > 0 {
		t.Errorf("statuses %q, comments %v", got, a.forge.Comments)
	}
}

func TestAnEditOfTheTitleUnderAct(t *testing.T) {
	a := newActions(t, "")
	if a == nil {
		return
	}
	a.args = append(a.args, "--env", "GITHUB_RUN_ID=20", "--var", "OPDEV_CPU_PYTHON=false")
	a.touch("swish")
	for conclusion, passes := range map[string]bool{"success": true, "failure": false} {
		a.forge.Runs = []fakeforge.Run{{ID: 20, Number: 2}, {ID: 10, Number: 1, Conclusion: conclusion}}
		log := a.run(cifiles.GitHub, "pull_request", edited(a.pullRequest(fakeforge.Request, nil), "title"), fakeforge.Token, passes)
		wantIn(t, log, "the verdict of the run before stands")
		if strings.Contains(log, "[opdev/cpu") || strings.Contains(log, "[opdev/npu") || len(a.forge.Comments)+len(a.forge.Statuses) > 0 {
			t.Errorf("a job ran, or the gate published:\n%s", log)
		}
	}
}

// TestTheFirstReleasesWorkflowsUnderAct runs the files that libraries already hold, with today's action and program.
func TestTheFirstReleasesWorkflowsUnderAct(t *testing.T) {
	a := newActions(t, "")
	if a == nil {
		return
	}
	for _, file := range []cifiles.File{cifiles.GitHub, cifiles.GitHubComment} {
		a.Write(file.Path, readFile(t, "testdata/first-release", filepath.Base(file.Path)))
	}
	a.touch("swish")
	a.run(cifiles.GitHub, "pull_request", a.pullRequest(fakeforge.Request, nil), fakeforge.Token, true)
	wantIn(t, onlyComment(t, a.forge), "opdev passed on CPU and NPU")
	wantSame(t, "the statuses", states(a.forge), "opdev/cpu=success opdev/npu=success")

	a.forge.Head = a.head()
	a.run(cifiles.GitHubComment, "workflow_run", followedRun(a.head()), fakeforge.Token, true)
	wantIn(t, onlyComment(t, a.forge), "could be forged")
}
