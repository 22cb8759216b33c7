package forgetests

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
)

const fleet = `chips: [Ascend910B3, Ascend910B4]
runners:
  Ascend910B3: {labels: [linux-aarch64-a2-1], count: 2}
overrides:
  - {operators: [softmax], chips: [Ascend910B3]}
`

func TestMatrixSpreadsOverChipsAndRunners(t *testing.T) {
	t.Parallel()
	_, url := serve(t)
	l := newLibrary(t, fleet)
	outputs := func(pull object) string {
		file := filepath.Join(t.TempDir(), "output")
		wantExit(t, l.Run(l.onGitHub(url, "pull_request", l.pullRequest(1, pull), "GITHUB_OUTPUT="+file), "opdev-action", "plan", "--format", "github"), 0)
		return readFile(t, file)
	}
	// The change's own policy is not the one that counts.
	l.Write(".opdev.yml", "devices: [cpu]\n")
	l.Commit("Ask for less")
	wantIn(t, outputs(nil), "cpu=false\n", "npu=false\n")

	l.touch("softmax", "swish")
	wantIn(t, outputs(nil), "cpu=true\n", "npu=true\n", `matrix={"include":[`+
		`{"shard":"Ascend910B3-1of2","chip":"Ascend910B3","labels":["linux-aarch64-a2-1"]},`+
		`{"shard":"Ascend910B3-2of2","chip":"Ascend910B3","labels":["linux-aarch64-a2-1"]},`+
		`{"shard":"Ascend910B4","chip":"Ascend910B4","labels":["self-hosted","ascend","Ascend910B4"]}]}`)
	wantIn(t, outputs(object{"draft": true}), "cpu=true\n", "npu=false\n", `matrix={"include":[]}`)
	wantExit(t, l.Run(nil, "opdev-action", "plan", "--base", "main", "--format", "gitlab"), 0, "opdev-npu Ascend910B3-2of2:", "- linux-aarch64-a2-1")
}

func TestABranchNameStaysText(t *testing.T) {
	t.Parallel()
	const branch = "--主干/$(touch${IFS}x);'a'\"b\"&c"
	_, url := serve(t)
	l := newLibrary(t, "")
	l.Git("update-ref", "refs/heads/"+branch, l.base)
	l.touch("swish")
	clone := l.shallowClone(t, "fix")
	env := l.onGitHub(url, "push", object{"ref": "refs/heads/fix", "repository": object{"default_branch": branch}})
	wantExit(t, clone.Run(env, "opdev-action", "plan", "--format", "json"), 0, `"base": "`+l.base)
}

func (l *library) shallowClone(t *testing.T, branch string) *testrig.Repo {
	clone := testrig.NewRepo(t)
	clone.Git("remote", "add", "origin", "file://"+l.Dir)
	clone.Git("fetch", "-q", "--depth=1", "origin", branch)
	clone.Git("checkout", "-q", "FETCH_HEAD")
	return clone
}

func TestPlanNamesTheSharedFile(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, "")
	const header = "csrc/utils/torch_kernel_helper.h"
	l.Write(header, l.Read(header)+"inline int unused() { return 1; }\n")
	wantExit(t, l.Run(nil, "opdev-action", "plan", "--base", "main"), 0, "affected by "+header)
}

// TestEachEventFindsItsBase has main move on after the branch left it, so that a wrong base brings in softmax.
func TestEachEventFindsItsBase(t *testing.T) {
	t.Parallel()
	_, url := serve(t)
	l := newLibrary(t, "")
	l.touch("swish")
	l.Commit("A second commit")
	pushed, pull := l.head(), l.pullRequest(1, nil)
	l.Git("checkout", "-q", "main")
	l.touch("softmax")
	tip := l.head()
	l.Git("checkout", "-q", "-b", "merged")
	l.Git("merge", "-q", "--no-ff", "-m", "Test merge", "fix")

	main := object{"default_branch": "main"}
	onGitLab := func(more ...string) []string {
		return append([]string{"GITLAB_CI=true", "CI_API_V4_URL=" + url + fakeforge.GitLabRoot, "CI_MERGE_REQUEST_IID=1", "CI_MERGE_REQUEST_DIFF_BASE_SHA=" + l.base}, more...)
	}
	for _, test := range []struct {
		name, branch string
		env          []string
		want         string
	}{
		{"a test merge, though the event's base is stale", "merged", l.onGitHub(url, "pull_request", pull), "swish"},
		{"a pull request's own head", "fix", l.onGitHub(url, "pull_request", pull), "swish"},
		{"a merge queue", "merged", l.onGitHub(url, "merge_group", object{"merge_group": object{"base_sha": tip, "head_sha": l.head()}}), "swish"},
		{"a push to the default branch", "main", l.onGitHub(url, "push", object{"ref": "refs/heads/main", "before": l.base, "repository": main}), "softmax"},
		{"a push to another branch", "fix", l.onGitHub(url, "push", object{"ref": "refs/heads/fix", "before": pushed, "repository": main}), "swish"},
		{"a schedule", "main", l.onGitHub(url, "schedule", object{}), "softmax swish add_rms_norm"},
		{"a detached pipeline", "fix", onGitLab(), "swish"},
		{"a merged-results pipeline", "merged", onGitLab("CI_MERGE_REQUEST_TARGET_BRANCH_SHA="+tip, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA="+pushed), "swish"},
	} {
		t.Run(test.name, func(t *testing.T) {
			outcome := l.shallowClone(t, test.branch).Run(test.env, "opdev-action", "plan", "--format", "json")
			wantExit(t, outcome, 0, `"version": 1`)
			var plan struct{ Operators []struct{ Name string } }
			must(t, json.Unmarshal([]byte(outcome.Stdout), &plan))
			var names []string
			for _, op := range plan.Operators {
				names = append(names, op.Name)
			}
			if got := strings.Join(names, " "); got != test.want {
				t.Errorf("planned %q, want %q", got, test.want)
			}
		})
	}
}
