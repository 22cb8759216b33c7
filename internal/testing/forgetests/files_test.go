package forgetests

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/authoring/cifiles"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func rendered(t *testing.T, file cifiles.File, options cifiles.Options) string {
	content, err := file.Render(options)
	must(t, err)
	return string(content)
}

func TestWorkflowsAndScriptsPassTheLinters(t *testing.T) {
	t.Parallel()
	actionlint, shellcheck := testrig.Tool(t, "actionlint"), testrig.Tool(t, "shellcheck")
	repo := testrig.NewRepo(t)
	must(t, os.CopyFS(filepath.Join(repo.Dir, ".github"), os.DirFS(testrig.Source(".github"))))
	// actionlint checks the inputs and outputs of a local action.
	repo.Write("action.yml", readFile(t, testrig.Source("action.yml")))
	for _, file := range []cifiles.File{cifiles.GitHub, cifiles.GitHubScheduled, cifiles.GitHubComment} {
		repo.Write(file.Path, strings.ReplaceAll(rendered(t, file, cifiles.Options{}), cifiles.DefaultSource, "./"))
	}
	if ok, out := execute(t, repo.Dir, nil, actionlint); !ok {
		t.Error(out)
	}
	if ok, out := execute(t, testrig.Source("scripts"), nil, shellcheck, "action.sh", "install.sh"); !ok {
		t.Error(out)
	}
}

// workflow is the part of a GitHub workflow on which the gate rests.
type workflow struct {
	Name string
	On   map[string]struct {
		Types, Workflows []string
		Branches         []any
		Other            map[string]any `yaml:",inline"`
	}
	Permissions, Concurrency map[string]string
	Jobs                     map[string]struct {
		Name, If    string
		Needs       any
		Permissions map[string]string
		Strategy    map[string]any
		Steps       []struct {
			If, Uses string
			With     map[string]string
		}
	}
}

func parseWorkflow(t *testing.T, text string) (w workflow) {
	t.Helper()
	must(t, yaml.Unmarshal([]byte(text), &w))
	return w
}

func TestOnlyTheGateCanWrite(t *testing.T) {
	main := parseWorkflow(t, rendered(t, cifiles.GitHub, cifiles.Options{}))
	wantSame(t, "the permissions", main.Permissions, map[string]string{"contents": "read"})
	for name, job := range main.Jobs {
		if (name == "gate") != slices.Contains(slices.Collect(maps.Values(job.Permissions)), "write") {
			t.Errorf("%s has the permissions %v", name, job.Permissions)
		}
		for _, step := range job.Steps {
			if strings.HasPrefix(step.Uses, "actions/checkout") && step.With["persist-credentials"] != "false" {
				t.Errorf("%s keeps git credentials", name)
			}
			if step.Uses == cifiles.DefaultSource && step.With["command"] == "" && (name == "gate" || step.With["publish"] != "false") {
				t.Errorf("%s runs the change with a token", name)
			}
		}
	}
	comment := parseWorkflow(t, rendered(t, cifiles.GitHubComment, cifiles.Options{}))
	wantSame(t, "the comment's permissions", comment.Jobs["comment"].Permissions, map[string]string{"actions": "read", "pull-requests": "write"})
	wantSame(t, "the workflow that the comment follows", comment.On["workflow_run"].Workflows, []string{main.Name})
}

// TestShippedWorkflowAlwaysGates checks what only GitHub itself acts on.
func TestShippedWorkflowAlwaysGates(t *testing.T) {
	w := parseWorkflow(t, rendered(t, cifiles.GitHub, cifiles.Options{}))
	wantSame(t, "the events", slices.Sorted(maps.Keys(w.On)), []string{"merge_group", "pull_request", "push", "workflow_call"})
	for name, event := range w.On {
		if len(event.Other) > 0 {
			t.Errorf("%s has the filter %v, which would leave a required check pending", name, event.Other)
		}
	}
	wantIn(t, strings.Join(w.On["pull_request"].Types, " "), "opened", "synchronize", "edited", "ready_for_review", " labeled", "unlabeled")
	gate := w.Jobs["gate"]
	wantSame(t, "the required check", []any{gate.Name, gate.If, gate.Needs}, []any{"opdev gate", "always()", []any{"plan", "cpu", "build", "npu"}})
	wantSame(t, "whether one shard cancels the others", w.Jobs["npu"].Strategy["fail-fast"], false)
	wantSame(t, "whether a Cube kernel reaches the NPU", w.Jobs["cpu"].Steps[6].With["allow-unsupported"], "true")
	wantSame(t, "whether a cancelled run publishes", gate.Steps[2].With["cancelled"], "${{ contains(needs.*.result, 'cancelled') }}")
	wantSame(t, "which events cancel the run before", w.Concurrency["cancel-in-progress"], "${{ github.event.action != 'edited' || github.event.changes.base.ref.from != '' }}")
	for name, job := range w.Jobs {
		for _, step := range job.Steps {
			if strings.HasPrefix(step.Uses, "actions/upload-artifact") && !strings.HasSuffix(step.With["name"], "-${{ github.run_attempt }}") {
				t.Errorf("each attempt of %s gives its artifact the name %q", name, step.With["name"])
			}
		}
	}
	// GitHub does not start a workflow whose jobs ask for more than its caller has.
	wantSame(t, "what the schedule allows", parseWorkflow(t, strings.Replace(rendered(t, cifiles.GitHubScheduled, cifiles.Options{}), "\non:", "\nevents:", 1)).Jobs["all"].Permissions, gate.Permissions)
}

// TestShippedActionIsAsDocumented also checks the outputs, which act passes on whatever the action says.
func TestShippedActionIsAsDocumented(t *testing.T) {
	var action struct {
		Inputs, Outputs map[string]struct{ Value string }
	}
	must(t, yaml.Unmarshal([]byte(readFile(t, testrig.Source("action.yml"))), &action))
	wantSame(t, "the outputs", slices.Sorted(maps.Keys(action.Outputs)), []string{"base", "cpu", "matrix", "npu", "report", "result", "unchecked", "verdict"})
	for name, output := range action.Outputs {
		wantSame(t, name, output.Value, "${{ steps.opdev.outputs."+name+" }}")
	}
	page := readFile(t, testrig.Source("docs/github.md"))
	for name := range action.Inputs {
		wantIn(t, page, "\n| `"+name+"` |")
	}
}

// TestShippedComponentAlwaysGates checks what gitlab-ci-local does not act on.
func TestShippedComponentAlwaysGates(t *testing.T) {
	var jobs map[string]struct {
		Variables map[string]string
		Rules     []struct{ If string }
		Trigger   struct{ Strategy string }
	}
	_, body, _ := strings.Cut(readFile(t, testrig.Source("templates/opdev.yml")), "\n---\n")
	must(t, yaml.Unmarshal([]byte(body), &jobs))
	wantSame(t, "how the child's failure reaches the parent", jobs["opdev"].Trigger.Strategy, "depend")
	wantSame(t, "the depth that outranks the project's in the child pipeline", jobs[".opdev"].Variables["GIT_DEPTH"], "0")
	wantSame(t, "what an earlier job may leave", jobs[".opdev"].Variables["GIT_CLEAN_FLAGS"], "-ffdx")
	wantIn(t, fmt.Sprint(jobs[".opdev"].Rules), `== "merge_request_event"`, `== "schedule"`, "== $CI_DEFAULT_BRANCH")
}

func FuzzOptionsStayText(f *testing.F) {
	for _, branch := range []string{"main", "主干", `a"b'c`, "c++", "!x", "a,b]#c", "${{github.token}}", "1.10", "no"} {
		f.Add(branch, "team/tools@1.20")
	}
	f.Fuzz(func(t *testing.T, branch, source string) {
		content, err := cifiles.GitHub.Render(cifiles.Options{Branch: branch, Source: source})
		if err != nil || branch == "" || !utf8.ValidString(branch) || strings.Contains(branch, `\`) { // git allows no backslash
			return
		}
		w := parseWorkflow(t, string(content))
		if got, want := w.On["push"].Branches, regexp.MustCompile(`[+!]`).ReplaceAllString(branch, `\$0`); len(got) != 1 || got[0] != want {
			t.Errorf("the filter is %q, want %q", got, want)
		}
		if got := w.Jobs["plan"].Steps[1].Uses; !strings.HasPrefix(got, source) {
			t.Errorf("it uses %q, want %q", got, source)
		}
	})
}

func TestTheSourceCanBeSet(t *testing.T) {
	options := cifiles.Options{Source: "team/tools@1.20", Branch: "master"}
	wantIn(t, rendered(t, cifiles.GitHub, options), "uses: team/tools@1.20", `branches: ["master"]`)
	wantIn(t, rendered(t, cifiles.GitLab, options), "/team/tools/opdev@1.20", "/team/tools.git", `ref: "1.20"`)
	for _, file := range []cifiles.File{cifiles.GitHub, cifiles.GitHubComment, cifiles.GitLab, cifiles.GitCode} {
		if text := rendered(t, file, options); strings.Contains(text, "ascend-opdev") {
			t.Errorf("the default source is still in\n%s", text)
		}
	}
	for _, source := range []string{"tools", "https://example.com/a/b", "a/b@v1\nrun: x"} {
		if _, err := cifiles.GitHub.Render(cifiles.Options{Source: source}); err == nil {
			t.Errorf("%q was taken", source)
		}
	}
}

// Under act the job is given a Python, so the step that saves one never runs there.
func TestOnlyMergedCodeWritesGitHubsCaches(t *testing.T) {
	saves := 0
	for id, job := range parseWorkflow(t, rendered(t, cifiles.GitHub, cifiles.Options{})).Jobs {
		for _, step := range job.Steps {
			if !strings.HasPrefix(step.Uses, "actions/cache") || strings.HasPrefix(step.Uses, "actions/cache/restore@") {
				continue
			}
			if saves++; !strings.Contains(step.If, "env.MERGED == 'true' &&") {
				t.Errorf("%s saves a cache if %q", id, step.If)
			}
		}
	}
	if saves != 2 {
		t.Errorf("%d steps save a cache, and the Python and the emulator need one each", saves)
	}
}
