package forgetests

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
)

var roots = map[string]string{"github": fakeforge.GitHubRoot, "gitlab": fakeforge.GitLabRoot, "gitcode": fakeforge.GitCodeRoot, "gitee": fakeforge.GiteeRoot}

// namedJob is a job of any CI, for a request that touches no operator and so needs no device.
type namedJob struct {
	*library
	forge *fakeforge.Forge
	env   []string
}

func newNamedJob(t *testing.T, kind string) *namedJob {
	t.Parallel()
	forge, url := serve(t)
	j := &namedJob{library: newLibrary(t, ""), forge: forge, env: []string{
		"OPDEV_FORGE=" + kind, "OPDEV_API_URL=" + url + roots[kind], "OPDEV_PROJECT=" + fakeforge.Repository,
		fmt.Sprint("OPDEV_REQUEST=", fakeforge.Request), "OPDEV_TOKEN=" + fakeforge.Token,
	}}
	j.Write("NOTES.md", "No operator is touched.\n")
	forge.Head, forge.Base, forge.Target = j.Commit("Add notes"), j.base, "main"
	return j
}

func (j *namedJob) run(env []string, args ...string) testrig.Outcome {
	return j.Run(slices.Concat(j.env, env), "opdev-action", append([]string{"run", "--out", j.t.TempDir()}, args...)...)
}

func (j *namedJob) breakKernel() {
	j.Replace(kernel("swish"), "namespace {", "<<<<<<< ours\nnamespace {\n=======\n>>>>>>> theirs")
	j.Git("rm", "-q", "csrc/ops/swish/design.md")
	j.forge.Head = j.Commit("Break swish")
}

func TestANamedRequestOnEachForge(t *testing.T) {
	for kind, statuses := range map[string]string{"github": "opdev/npu=success opdev/npu=failure", "gitlab": "", "gitcode": "", "gitee": "opdev/npu=success opdev/npu=failure"} {
		t.Run(kind, func(t *testing.T) {
			j := newNamedJob(t, kind)
			wantExit(t, j.run([]string{"BUILD_NUMBER=1"}), 0)
			wantIn(t, onlyComment(t, j.forge), "No operator had to be run")
			j.breakKernel()
			wantExit(t, j.run([]string{"BUILD_NUMBER=2", "BUILD_URL=https://jenkins.test/2/"}), 1)
			wantIn(t, onlyComment(t, j.forge), "opdev failed", "https://jenkins.test/2/")
			if statuses != "" {
				wantSame(t, "the commit of the last status", j.forge.Statuses[len(j.forge.Statuses)-1].Commit, j.head())
			}
			wantSame(t, "the statuses", states(j.forge), statuses)
			wantExit(t, j.run([]string{"OPDEV_TOKEN="}), 1, "OPDEV_TOKEN is not set")
		})
	}
}

func TestOnlyTheHeadOrItsMergeIsJudged(t *testing.T) {
	j := newNamedJob(t, "gitcode")
	j.breakKernel()
	head := j.forge.Head
	j.Git("checkout", "-q", "main")
	wantExit(t, j.run(nil), 3, "neither that nor its merge into main")
	wantExit(t, j.run(nil, "--base", "main"), 3, "neither that nor its merge")

	j.touch("softmax")
	j.forge.Base = j.head()
	j.Git("checkout", "-q", "--detach", head)
	j.Git("commit", "-q", "--allow-empty", "-m", "A child")
	child := j.head()
	wantExit(t, j.run(nil), 3, "neither that nor its merge")
	j.Git("checkout", "-q", j.Git("commit-tree", "-m", "Merge", "-p", child, "-p", head, head+"^{tree}"))
	wantExit(t, j.run(nil), 3, "neither that nor its merge")
	if len(j.forge.Comments) > 0 {
		t.Error("a checkout that was refused got a comment")
	}

	for _, parents := range [][2]string{{"main", head}, {head, "main"}} {
		j.testMerge(parents[0], parents[1])
		if outcome := j.run(nil); outcome.Code != 1 || strings.Contains(outcome.Stderr, "softmax") {
			t.Errorf("only swish is the request's: %s", outcome)
		}
	}
}

func TestWhatTheServerSaysOfANamedRequest(t *testing.T) {
	j := newNamedJob(t, "gitee")
	j.touch("swish")
	j.forge.Head, j.forge.Draft, j.forge.Labels = j.head(), true, []string{" " + strings.ToUpper(plan.SkipCPULabel)}
	wantExit(t, j.Run(j.env, "opdev-action", "plan"), 0, "This is a draft")
	if out := j.Run(j.env, "opdev-action", "plan", "--format", "gitlab"); strings.Contains(out.Stdout, "\nopdev-cpu:") {
		t.Errorf("the label does not count: %s", out)
	}
	j.forge.Head = "--upload-pack=x"
	wantExit(t, j.run(nil), 3, "no commit ID")
	j.forge.Head = ""
	wantExit(t, j.run(nil), 3, "if its fork was deleted")
	wantExit(t, j.run([]string{"OPDEV_REQUEST=8"}), 3, "request 8 of acme/ops cannot be read")
}

func TestANamedRequestThatMovesOnIsLeftAlone(t *testing.T) {
	j := newNamedJob(t, "gitcode")
	j.forge.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		serve(w, r)
		j.forge.Head = j.base
	}
	wantExit(t, j.run(nil), 0, "has a newer commit")
	wantSame(t, "the comments", len(j.forge.Comments), 0)
}

func TestVariablesAsPeopleTypeThem(t *testing.T) {
	j := newNamedJob(t, "gitcode")
	wantExit(t, j.run([]string{"OPDEV_FORGE= GitCode\r", "OPDEV_REQUEST=＃７", "OPDEV_PROJECT=acme/ops.git", "OPDEV_TOKEN=" + fakeforge.Token + "\n"}), 0, "The report is in the comment")
	for _, wrong := range []string{"OPDEV_FORGE=", "OPDEV_FORGE=gitea", "OPDEV_REQUEST=", "OPDEV_REQUEST=null", "OPDEV_PROJECT=ops"} {
		name, _, _ := strings.Cut(wrong, "=")
		wantExit(t, j.run([]string{wrong}), 2, name)
	}
}

func TestWhatGiteeRefuses(t *testing.T) {
	j := newNamedJob(t, "gitee")
	j.breakKernel()
	for i := range 20 {
		j.Write(fmt.Sprintf("csrc/ops/new%d/op_kernel/new.cpp", i), "// Nothing yet.\n")
	}
	j.forge.Head = j.Commit("Add operators")
	j.forge.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/check-runs"):
			fakeforge.Refuse(w, http.StatusForbidden, "not an administrator")
		case r.ContentLength > 3000:
			_, _ = io.Copy(io.Discard, r.Body)
			fakeforge.Refuse(w, http.StatusRequestEntityTooLarge, "too long")
		default:
			serve(w, r)
		}
	}
	if outcome := j.run(nil); outcome.Code != 1 || strings.Contains(outcome.Stderr, "could not publish") {
		t.Errorf("neither is worth a warning: %s", outcome)
	}
	wantIn(t, onlyComment(t, j.forge), "opdev failed")
}
