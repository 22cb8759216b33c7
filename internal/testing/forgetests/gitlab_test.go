package forgetests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/authoring/cifiles"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
)

// gitlabCI runs the shipped component, unchanged, under gitlab-ci-local.
type gitlabCI struct {
	*library
	forge                  *fakeforge.Forge
	npu                    *fakenpu.Runner
	program, url, programs string
}

// newGitLabCI returns nil outside the network namespace.
func newGitLabCI(t *testing.T) *gitlabCI {
	program := testrig.NodeModule(t, ".bin/gitlab-ci-local")
	testrig.Tool(t, "rsync")
	testrig.Python(t)
	programs := isolate(t)
	if programs == "" {
		return nil
	}
	forge, url := serve(t)
	g := &gitlabCI{newLibrary(t, "", cifiles.GitLab), forge, fakenpu.New(t), program, url, programs}
	g.Git("remote", "add", "origin", "https://gitlab.test/"+fakeforge.Repository+".git")
	g.Write(".git/info/exclude", ".gitlab-ci-local*\n")
	return g
}

// run runs a merge request's pipeline and returns its log. Variables are NAME: value, in YAML.
func (g *gitlabCI) run(env []string, variables ...string) (bool, string) {
	// Unlike --variable, this file reaches the child pipeline too.
	g.Write(".gitlab-ci-local-variables.yml", strings.Join(append([]string{
		"GITLAB_CI: true", "CI_API_V4_URL: " + g.url + fakeforge.GitLabRoot, "CI_PIPELINE_ID: 31", "CI_JOB_TOKEN: token-of-any-job",
		fmt.Sprint("CI_MERGE_REQUEST_IID: ", fakeforge.Request), "CI_MERGE_REQUEST_PROJECT_ID: 1217", "CI_MERGE_REQUEST_DIFF_BASE_SHA: " + g.base,
	}, variables...), "\n"))
	return execute(g.t, g.Dir, env, g.program, "--force-shell-executor", "--shell-isolation", "--no-artifacts-to-source", "--no-color",
		"--variable", "CI_PIPELINE_SOURCE=merge_request_event")
}

const gateToken = "GITLAB_TOKEN: {values: {opdev-gate: " + fakeforge.Token + "}}"

func TestComponentUnderGitLabCILocal(t *testing.T) { testComponent(t, "templates/opdev.yml") }

// TestTheFirstReleasesComponentUnderGitLabCILocal is for a library that pins the template, and has today's program on its runners.
func TestTheFirstReleasesComponentUnderGitLabCILocal(t *testing.T) {
	testComponent(t, "internal/testing/forgetests/testdata/first-release/component.yml")
}

func testComponent(t *testing.T, template string) {
	g := newGitLabCI(t)
	if g == nil {
		return
	}
	// This is where gitlab-ci-local keeps a component that it has fetched.
	g.Write(".gitlab-ci-local/includes/gitlab.test/ascend-opdev/opdev/main/templates/opdev.yml", readFile(t, testrig.Source(template)))
	g.touch("swish")
	ok, log := g.run(runnerEnv(t, g.npu, g.programs), gateToken)
	if !ok || strings.Contains(log, "> GITLAB_TOKEN reaches") || strings.Contains(log, fakeforge.Token) {
		t.Fatal(log)
	}
	wantIn(t, onlyComment(t, g.forge), "opdev passed on CPU and NPU")
	reports := filepath.Join(g.Dir, ".gitlab-ci-local/artifacts/opdev-gate/opdev-report")
	wantIn(t, readFile(t, reports, "junit.xml"), `name="swish on CPU"`)
	wantIn(t, readFile(t, reports, "codequality.json"), "[")
	if got := states(g.forge); got != "" {
		t.Errorf("statuses %q, which nobody asked for", got)
	}
}

const plainInclude = `include:
  - local: ci/opdev.yml
    inputs:
      source: file://%s
      ref: %q
      version: v1
      release-url: %s
      sha256: %q
      tags: [linux, x86]
      status: "true"
      timeout: 90 minutes
      build-image: cann
      build-chip: Ascend910B4
      build-setup: echo the build is set up
      setup: echo every job starts so
      cpu-setup: |
        a=it
        echo "$a's set up"
`

func TestPlainIncludeUnderGitLabCILocal(t *testing.T) {
	g := newGitLabCI(t)
	if g == nil {
		return
	}
	// These runners have no opdev-action: each job clones the source, and its script downloads the release.
	source := testrig.NewRepo(t)
	source.Write("scripts/install.sh", readFile(t, testrig.Source("scripts/install.sh")))
	pinned := source.Commit("Add the script")
	source.Write("scripts/install.sh", "exit 1\n")
	source.Commit("Break the script")
	g.Write("ci/opdev.yml", readFile(t, testrig.Source("templates/opdev.yml")))
	r := serveRelease(t, `[ -n "$CI_JOB_TOKEN" ] && has=the || has=no; echo "$1 has $has job token" >&2; exec `+filepath.Join(g.programs, "opdev-action")+` "$@"`)
	must(t, os.Remove(r.checksums)) // the input has to serve
	g.Write(".gitlab-ci.yml", fmt.Sprintf(plainInclude, source.Dir, pinned, r.url, r.checksum))
	g.touch("swish")

	_, log := g.run(runnerEnv(t, g.npu, ""), gateToken, "CI_MERGE_REQUEST_DRAFT: true")
	wantIn(t, log, "FAIL  opdev-gate", "> it's set up", "> the build is set up", "> build has no job token", "> run has no job token", "> report has the job token")
	if n := strings.Count(log, "> every job starts so"); n != 4 {
		t.Errorf("setup ran in %d of the 4 jobs", n)
	}
	wantIn(t, onlyComment(t, g.forge), "a draft takes no NPU")
	if len(g.forge.Statuses) != 2 || g.forge.Statuses[0].Pipeline != 31 || states(g.forge) != "opdev/cpu=success opdev/npu=failed" || len(g.npu.Calls("device")) > 0 || !strings.Contains(fmt.Sprint(g.npu.Calls("cmake")), "Ascend910B4") {
		t.Errorf("a draft passes on the CPU, is compiled, takes no NPU and fails the gate:\n%s", log)
	}
	wantIn(t, readFile(t, g.Dir, ".gitlab-ci-local/artifacts/opdev-plan/opdev-pipeline.yml"), "tags:\n    - linux\n    - x86\n", "interruptible: true", "timeout: 90 minutes")
}
