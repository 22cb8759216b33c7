package forgetests

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/authoring/cifiles"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
)

// gitCodeWorkflow has only the keys that GitCode's validator is known to take.
type gitCodeWorkflow struct {
	Name string
	On   map[string]struct{ Types, Branches []string }
	Env  map[string]string
	Jobs map[string]struct {
		Name, If string
		Needs    []string
		RunsOn   []string `yaml:"runs-on"`
		Steps    []struct {
			Name, Identifier, If, Uses string
			With, Env                  map[string]string
			Run                        yaml.Node
		}
	}
}

func readGitCodeWorkflow(t *testing.T) (w gitCodeWorkflow) {
	decoder := yaml.NewDecoder(strings.NewReader(rendered(t, cifiles.GitCode, cifiles.Options{})))
	decoder.KnownFields(true)
	must(t, decoder.Decode(&w))
	return w
}

func TestTheGitCodeWorkflowKeepsToItsValidator(t *testing.T) {
	w, always := readGitCodeWorkflow(t), "${{ always() }}"
	wantSame(t, "the gate", []any{w.Jobs["gate"].If, w.Jobs["gate"].Needs}, []any{always, []string{"cpu", "npu"}})
	for id, job := range w.Jobs {
		if job.Name == "" || len(job.RunsOn) == 0 || len(job.Steps) > 16 {
			t.Errorf("the job %s: %+v", id, job)
		}
		for _, step := range job.Steps {
			isBlock := step.Uses != "" || step.Run.Style == yaml.LiteralStyle && !strings.Contains(step.Run.Value, "${{")
			if !regexp.MustCompile(`^[\w ,;:./()-]+$`).MatchString(step.Name) || !isBlock || strings.ContainsAny(step.Uses, "/@") || cmp.Or(step.If, always) != always {
				t.Errorf("the step %q of %s", step.Name, id)
			}
			if text := fmt.Sprint(step.Env, step.With, w.Env); strings.Contains(text, "vars.") || id != "gate" && strings.Contains(text, "secrets.") {
				t.Errorf("the step %q of %s uses %s", step.Name, id, text)
			}
		}
	}
}

// shell runs a pipeline's commands in the library, on a runner with a stand-in NPU.
func (j *namedJob) shell(npu *fakenpu.Runner, script string, env ...string) (bool, string) {
	all := append(runnerEnv(j.t, npu, testrig.Programs(j.t)), j.env...)
	return execute(j.t, j.Dir, append(append(all, "OPDEV_TOKEN="), env...), "sh", "-ec", script)
}

func TestTheCommandsOfTheGitCodeWorkflow(t *testing.T) {
	j, npu, results := newNamedJob(t, "gitcode"), fakenpu.New(t), t.TempDir()
	j.touch("swish")
	j.forge.Head = j.head()
	out, summary := filepath.Join(j.Dir, "opdev-out"), filepath.Join(t.TempDir(), "summary")
	job := func(id string, env ...string) (ok bool, log string) {
		for _, step := range readGitCodeWorkflow(t).Jobs[id].Steps {
			if step.Uses == "" {
				ok, log = j.shell(npu, step.Run.Value, append(env, "LIBRARY="+j.Dir, "ATOMGIT_ACTIONS=true", "ATOMGIT_STEP_SUMMARY="+summary)...)
			}
		}
		return ok, log
	}
	for _, id := range []string{"cpu", "npu"} {
		if ok, log := job(id); !ok {
			t.Fatal(log)
		}
		must(t, os.Rename(out, filepath.Join(results, id)))
	}
	must(t, os.Rename(results, out))
	if ok, log := job("gate", "OPDEV_TOKEN="+fakeforge.Token); !ok {
		t.Fatal(log)
	}
	wantIn(t, onlyComment(t, j.forge), "opdev passed on CPU and NPU")
	wantIn(t, readFile(t, summary), "opdev passed on CPU and NPU")

	must(t, os.RemoveAll(filepath.Join(out, "npu")))
	if ok, log := job("gate", "OPDEV_TOKEN="+fakeforge.Token); ok {
		t.Fatal(log)
	}
	wantIn(t, onlyComment(t, j.forge), "register one with the labels ascend")
}

func TestTheCommandsOfTheJenkinsStage(t *testing.T) {
	j, npu := newNamedJob(t, "gitee"), fakenpu.New(t)
	fakenpu.Behave(j.Repo, "swish", "compile-error")
	j.forge.Head = j.Commit("Break swish")
	stage := rendered(t, cifiles.Jenkins, cifiles.Options{Forge: "gitcode", Project: "a/b"})
	wantIn(t, stage, "OPDEV_FORGE = 'gitcode'", "OPDEV_PROJECT = 'a/b'")
	wantIn(t, rendered(t, cifiles.Jenkins, cifiles.Options{Project: "a/b'c"}), "'OWNER/NAME'")
	commands := regexp.MustCompile(`sh '(.*)'`).FindAllStringSubmatch(stage, -1)
	if ok, log := j.shell(npu, commands[0][1]); !ok || len(j.forge.Comments) > 0 {
		t.Fatal(log)
	}
	if ok, log := j.shell(npu, commands[1][1], "OPDEV_TOKEN="+fakeforge.Token); ok {
		t.Fatal(log)
	}
	wantIn(t, onlyComment(t, j.forge), "build failed", "cast between floating")
}
