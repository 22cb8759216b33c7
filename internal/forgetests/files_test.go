package forgetests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/cifiles"
	"github.com/ascend-opdev/opdev/internal/testrig"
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

func TestOnlyTheGateCanWrite(t *testing.T) {
	var workflow struct {
		Permissions map[string]string
		Jobs        map[string]struct {
			If          string
			Permissions map[string]string
			Steps       []struct {
				Uses string
				With map[string]string
			}
		}
	}
	must(t, yaml.Unmarshal([]byte(rendered(t, cifiles.GitHub, cifiles.Options{})), &workflow))
	if len(workflow.Permissions) != 1 || workflow.Permissions["contents"] != "read" || workflow.Jobs["gate"].If != "always()" {
		t.Errorf("permissions %v, gate %+v", workflow.Permissions, workflow.Jobs["gate"])
	}
	for name, job := range workflow.Jobs {
		if (name == "gate") != (job.Permissions != nil) {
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
		var workflow struct {
			On   struct{ Push struct{ Branches []any } }
			Jobs map[string]struct{ Steps []struct{ Uses string } }
		}
		must(t, yaml.Unmarshal(content, &workflow))
		if got, want := workflow.On.Push.Branches, regexp.MustCompile(`[+!]`).ReplaceAllString(branch, `\$0`); len(got) != 1 || got[0] != want {
			t.Errorf("the filter is %q, want %q", got, want)
		}
		if got := workflow.Jobs["plan"].Steps[1].Uses; !strings.HasPrefix(got, source) {
			t.Errorf("it uses %q, want %q", got, source)
		}
	})
}

func TestTheSourceCanBeSet(t *testing.T) {
	options := cifiles.Options{Source: "team/tools@1.20", Branch: "master"}
	wantIn(t, rendered(t, cifiles.GitHub, options), "uses: team/tools@1.20", `branches: ["master"]`)
	wantIn(t, rendered(t, cifiles.GitLab, options), "/team/tools/opdev@1.20", "/team/tools.git", `ref: "1.20"`)
	for _, file := range []cifiles.File{cifiles.GitHub, cifiles.GitHubComment, cifiles.GitLab} {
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
