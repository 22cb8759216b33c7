package ci

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func TestMatrixRefusesMoreJobsThanGitHubMakes(t *testing.T) {
	if _, err := (Work{NPU: make([]NPUJob, matrixLimit)}).Matrix(); err != nil {
		t.Error(err)
	}
	if _, err := (Work{NPU: make([]NPUJob, matrixLimit+1)}).Matrix(); err == nil || !strings.Contains(err.Error(), "257 NPU jobs") {
		t.Errorf("got %v", err)
	}
}

// pipelineJob is a job of the child pipeline, or a hidden one that it extends.
type pipelineJob struct {
	gitlabJob    `yaml:",inline"`
	Stage, When  string
	Script       []string
	AllowFailure bool `yaml:"allow_failure"`
}

func decodeJob(t *testing.T, pipeline []byte, name string) (job pipelineJob) {
	t.Helper()
	var document map[string]yaml.Node
	if err := yaml.Unmarshal(pipeline, &document); err != nil {
		t.Fatalf("%v in\n%s", err, pipeline)
	}
	node := document[name]
	if err := node.Decode(&job); err != nil {
		t.Fatal(err)
	}
	return job
}

func TestTheGateOfAPipelineAlwaysRunsAndCounts(t *testing.T) {
	pipeline, err := Work{}.Pipeline(environment("CI_PIPELINE_SOURCE=push", "CI_COMMIT_BEFORE_SHA=bb"))
	if err != nil {
		t.Fatal(err)
	}
	gate := decodeJob(t, pipeline, "opdev-gate")
	if shared := decodeJob(t, pipeline, gate.Extends); shared.When != "always" || shared.Stage != "gate" || shared.AllowFailure {
		t.Errorf("the gate extends %+v", shared)
	}
	if gate.Interruptible || gate.Variables["OPDEV_BEFORE_SHA"] != "bb" || gate.Variables["OPDEV_PIPELINE_SOURCE"] != "push" {
		t.Errorf("a push is judged against the one before, and is never cancelled: %+v", gate)
	}
}

func TestJobsThatRunTheChangeDropTheirTokensFirst(t *testing.T) {
	pipeline, err := Work{CPU: true, NPU: []NPUJob{{Shard: "npu"}}}.Pipeline(environment())
	if err != nil {
		t.Fatal(err)
	}
	for name, flag := range map[string]string{"opdev-cpu": "--allow-unsupported", "opdev-npu npu": "--shard"} {
		script := strings.Join(decodeJob(t, pipeline, decodeJob(t, pipeline, name).Extends).Script, "\n")
		before, run, _ := strings.Cut(script, "opdev-action run")
		if !strings.Contains(before, "unset GITLAB_TOKEN CI_JOB_TOKEN") || !strings.Contains(run, flag) {
			t.Errorf("%s runs\n%s", name, script)
		}
	}
}

func TestJobsThatRunTheChangeHaveTheirOwnTimeLimit(t *testing.T) {
	for input, want := range map[string]string{"": "4h", "90 minutes": "90 minutes"} {
		pipeline, err := Work{CPU: true, NPU: []NPUJob{{Shard: "npu"}}}.Pipeline(environment("OPDEV_TIMEOUT=" + input))
		if err != nil || strings.Count(string(pipeline), "timeout: "+want+"\n") != 2 {
			t.Errorf("for %q, %v:\n%s", input, err, pipeline)
		}
	}
}

func TestNoTokenStaysInTheClonesSettings(t *testing.T) {
	const token = "a-made-up-job-token"
	repo := testrig.NewRepo(t)
	included := filepath.Join(t.TempDir(), ".gitlab-runner.ext.conf")
	repo.Git("config", "--file", included, "url.https://ci:"+token+"@gitlab.test/ops.git.insteadOf", "https://gitlab.test/ops.git")
	repo.Git("config", "include.path", included)
	repo.Git("remote", "add", "origin", "https://ci:"+token+"@gitlab.test/ops.git")

	script := decodeJob(t, []byte(pipelineStart), ".opdev-npu").Script[1]
	cmd := exec.Command("sh", "-ec", script)
	// In a container the clone may be another user's.
	cmd.Dir, cmd.Env = repo.Dir, slices.Concat(testrig.GitEnv, []string{
		"PATH=" + os.Getenv("PATH"), "CI_PROJECT_URL=https://gitlab.test/ops", "CI_PROJECT_DIR=" + repo.Dir, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1",
	})
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("%v: %s", err, out)
	}
	if settings := repo.Git("config", "--list"); strings.Contains(settings, token) {
		t.Error(settings)
	}
}

func FuzzPipelineKeepsText(f *testing.F) {
	for _, text := range []string{"plain", "a: b #c", "no", "1.10", "*install", "\ta\n", " a\n\tb\n\n", "'\"", "标签", "x\nopdev-gate: {}"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.TrimSpace(text) == "" || !utf8.ValidString(text) {
			return
		}
		work := Work{NPU: []NPUJob{{Shard: "npu", Labels: []string{text}}}}
		pipeline, err := work.Pipeline(environment("OPDEV_NPU_SETUP="+text, "OPDEV_NPU_IMAGE="+text))
		if err != nil {
			t.Fatal(err)
		}
		job := decodeJob(t, pipeline, "opdev-npu npu")
		if got := slices.Concat(job.Tags, job.BeforeScript, []verbatim{job.Image}); !slices.Equal(got, nonBlank(text, text, text)) {
			t.Errorf("%q became %q", text, got)
		}
	})
}
