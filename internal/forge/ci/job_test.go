package ci

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

func environment(pairs ...string) func(string) string {
	return func(name string) (value string) {
		for _, pair := range pairs {
			if rest, ok := strings.CutPrefix(pair, name+"="); ok {
				value = rest
			}
		}
		return value
	}
}

func onGitHub(t *testing.T, name, payload string) (*Job, error) {
	file := filepath.Join(t.TempDir(), "event.json")
	if err := os.WriteFile(file, []byte(payload), 0o644); err != nil {
		t.Fatal(err)
	}
	return Detect(environment("GITHUB_ACTIONS=true", "GITHUB_SHA=cc", "GITHUB_EVENT_NAME="+name, "GITHUB_EVENT_PATH="+file))
}

var elsewhere = cmpopts.IgnoreFields(Job{}, "CI", "Forge", "TokenVariable", "Head", "APIURL")

func TestGitHubEvents(t *testing.T) {
	const main = `"repository": {"default_branch": "main"}`
	for _, test := range []struct {
		name, payload string
		want          Job
	}{
		{"pull_request", `{"pull_request": {"number": 7, "draft": true, "labels": [{"name": "OPDEV:waive-performance"}, {"name": "bug"}, {"name": "opdev:skip-cpu"}], "base": {"sha": "bb", "ref": "dev"}, "head": {"sha": "aa"}}}`,
			Job{Source: "aa", Base: "bb", BaseBranch: "dev", Proposed: true, Request: 7, Draft: true, Labels: []string{"OPDEV:waive-performance", "bug", "opdev:skip-cpu"}}},
		{"merge_group", `{"merge_group": {"base_sha": "bb", "head_sha": "cc", "head_ref": "refs/heads/gh-readonly-queue/rel/1-x/pr-12-bb"}}`, Job{Source: "cc", Base: "bb", Proposed: true, Queued: 12, InQueue: true}},
		{"push", `{"ref": "refs/heads/main", "before": "bb", ` + main + `}`, Job{Source: "cc", Base: "bb"}},
		{"push", `{"ref": "refs/heads/main", "before": "0000", ` + main + `}`, Job{Source: "cc"}},
		{"push", `{"ref": "refs/heads/main", "before": "bb", "forced": true, ` + main + `}`, Job{Source: "cc"}},
		{"push", `{"ref": "refs/heads/topic", "before": "bb", ` + main + `}`, Job{Source: "cc", BaseBranch: "main"}},
		{"push", `{"ref": "refs/tags/v1", "before": "bb", ` + main + `}`, Job{Source: "cc"}},
		{"schedule", `{"schedule": "0 0 * * *"}`, Job{Source: "cc"}},
		{"workflow_run", `{"workflow_run": {"id": 5, "run_attempt": 2, "html_url": "u", "head_sha": "aa", "head_branch": "fix", "head_repository": {"full_name": "fork/ops"}}}`,
			Job{Source: "aa", Run: 5, Attempt: 2, URL: "u", Upstream: &Upstream{"fork/ops", "fix"}}},
	} {
		got, err := onGitHub(t, test.name, test.payload)
		if diff := cmp.Diff(&test.want, got, elsewhere); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", test.payload, err, diff)
		}
	}
}

const pullRequest = `{"pull_request": {"number": 7, "base": {"sha": "bb", "ref": "主干"}, "head": {"sha": "aa"}}}`

func TestEventsSavedOnWindows(t *testing.T) {
	powerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(pullRequest + "\r\n")
	for _, payload := range []string{"\ufeff" + pullRequest + "\r\n", powerShell} {
		if job, err := onGitHub(t, "pull_request", payload); err != nil || job.Request != 7 || job.BaseBranch != "主干" {
			t.Errorf("%q: got %+v, %v", payload, job, err)
		}
	}
}

func FuzzPullRequestHasABase(f *testing.F) {
	for _, payload := range []string{pullRequest, `{"pull_request": {}}`, `{"merge_group": {"head_ref": "pr-1-a"}}`, `{"workflow_run": {}}`} {
		f.Add(payload)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		job, err := onGitHub(t, "pull_request", payload)
		if err != nil || job.Upstream != nil { // a job that follows another never gates
			return
		}
		if base, err := job.BaseFor("cc", nil); err == nil && base+job.BaseBranch == "" || strings.HasPrefix(base, "-") {
			t.Errorf("the base is %q: %+v", base, job)
		}
	})
}

func TestEventsThatAreRefused(t *testing.T) {
	for _, test := range [][3]string{
		{"pull_request_target", `{"pull_request": {}}`, "use pull_request"},
		{"pull_request", `{}`, `no "pull_request"`},
		{"merge_group", `null`, `no "merge_group"`},
		{"push", ``, "unexpected end"},
		{"push", `{"before": `, "unexpected end"},
		{"push", `{}{}`, "after top-level value"},
		{"push", strings.Repeat(" ", maxEvent) + `{}`, "32 MiB"},
		{"pull_request", `{"pull_request": {"number": 7.0}}`, "number 7.0"},
		{"pull_request", `{"pull_request": {"draft": "true"}}`, "Draft of type bool"},
		{"pull_request", `{"pull_request": {"base": {"sha": "--all"}}}`, "no commit ID"},
	} {
		if _, err := onGitHub(t, test[0], test[1]); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%.99s: got %v, want %q", test[1], err, test[2])
		}
	}
}

func TestGitLabPipelines(t *testing.T) {
	const request = "CI_MERGE_REQUEST_IID=7;CI_MERGE_REQUEST_PROJECT_ID=3;CI_MERGE_REQUEST_DIFF_BASE_SHA=bb;"
	const push = "CI_PIPELINE_SOURCE=push;CI_DEFAULT_BRANCH=main;CI_COMMIT_BEFORE_SHA=bb;CI_COMMIT_BRANCH=main;"
	for variables, want := range map[string]Job{
		request + "CI_MERGE_REQUEST_LABELS=bug,opdev:waive-performance":                         {Source: "cc", Base: "bb", Project: "3", Proposed: true, Request: 7, Labels: []string{"bug", "opdev:waive-performance"}},
		request + "CI_MERGE_REQUEST_TARGET_BRANCH_SHA=dd;CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=aa": {Source: "aa", Base: "dd", Project: "3", Proposed: true, Request: 7},
		request + "CI_MERGE_REQUEST_TITLE=[Draft] add gelu":                                     {Source: "cc", Base: "bb", Project: "3", Proposed: true, Request: 7, Draft: true},
		request + "CI_MERGE_REQUEST_DRAFT=true":                                                 {Source: "cc", Base: "bb", Project: "3", Proposed: true, Request: 7, Draft: true},
		request + "CI_MERGE_REQUEST_DIFF_BASE_SHA=;CI_MERGE_REQUEST_TARGET_BRANCH_NAME=dev":     {Source: "cc", BaseBranch: "dev", Project: "3", Proposed: true, Request: 7},
		"CI_PIPELINE_SOURCE=merge_request_event":                                                {Source: "cc", Project: "9", Proposed: true},
		push:                                                                                    {Source: "cc", Base: "bb", Project: "9"},
		push + "CI_COMMIT_BRANCH=topic":                                                         {Source: "cc", BaseBranch: "main", Project: "9"},
		push + "CI_PIPELINE_SOURCE=schedule":                                                    {Source: "cc", Project: "9"},
		push + "CI_PIPELINE_SOURCE=parent_pipeline;CI_PIPELINE_ID=6;OPDEV_PIPELINE_ID=5;OPDEV_PIPELINE_SOURCE=push;OPDEV_BEFORE_SHA=dd": {Source: "cc", Base: "dd", Project: "9", Run: 5},
	} {
		got, err := Detect(environment(strings.Split("GITLAB_CI=true;CI_COMMIT_SHA=cc;CI_PROJECT_ID=9;"+variables, ";")...))
		if diff := cmp.Diff(&want, got, elsewhere); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", variables, err, diff)
		}
	}
}

func TestOutsideCI(t *testing.T) {
	if job, err := Detect(environment("CI=true")); job != nil || err != nil {
		t.Errorf("got %+v, %v", job, err)
	}
}

func TestBaseFor(t *testing.T) {
	request := Job{Proposed: true, Request: 7, Head: "merge", Source: "pushed", Base: "stale"}
	for name, test := range map[string]struct {
		job             Job
		commits         string // the one checked out, then its parents
		want, wantError string
	}{
		"a test merge":              {request, "merge tip pushed", "tip", ""},
		"a test merge made anew":    {request, "again tip pushed", "tip", ""},
		"a head that merged main":   {request, "pushed earlier main", "stale", ""},
		"a commit made by the job":  {request, "patched merge", "stale", ""},
		"the target, by mistake":    {request, "tip stale", "", "tip is checked out"},
		"a request without a base":  {Job{Proposed: true}, "pushed", "", "no base"},
		"a request with its branch": {Job{Proposed: true, BaseBranch: "main"}, "pushed", "", ""},
		"a schedule, on any branch": {Job{Head: "tip", Source: "tip"}, "release", "", ""},
	} {
		commits := strings.Fields(test.commits)
		got, err := test.job.BaseFor(commits[0], commits[1:])
		if got != test.want || (err != nil) != (test.wantError != "") || err != nil && !strings.Contains(err.Error(), test.wantError) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAnOutputCannotSetAnother(t *testing.T) {
	file := filepath.Join(t.TempDir(), "output")
	if err := (Step{environment("GITHUB_OUTPUT=" + file)}).SetOutputs(map[string]string{"a": "1", "b": "x\nverdict=pass"}); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(file)
	lines := strings.Split(string(data), "\n")
	if len(lines) != 6 || lines[0] != "a=1" || lines[1] != "b<<"+lines[4] || len(lines[4]) < 16 {
		t.Errorf("got %q", data)
	}
}
