package publish

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

// recorder is a forge that can only be posted to.
type recorder struct {
	Publisher
	posted []string
}

func (*recorder) CommentLimit() int   { return 0 }
func (*recorder) WantsStatuses() bool { return true }

func (r *recorder) Comment(_ context.Context, request int, _ reporters.Comment) (bool, error) {
	r.posted = append(r.posted, fmt.Sprint("comment on ", request))
	return true, nil
}

func (r *recorder) SetStatus(_ context.Context, name string, res *result.Result) error {
	r.posted = append(r.posted, fmt.Sprint(name, " ", res.Verdict))
	return nil
}

func TestTheCISystemDoesNotChooseTheForge(t *testing.T) {
	for system, annotates := range map[ci.System]bool{ci.GitHubActions: true, ci.GitLabCI: false, "another": false} {
		var stdout strings.Builder
		forge := &recorder{}
		s := &Session{Job: ci.Job{CI: system, Request: 7}, publisher: forge, getenv: func(string) string { return "" }, stdout: &stdout, stderr: io.Discard}
		res := &result.Result{Device: result.CPU, Verdict: result.VerdictFail, Findings: []checks.Finding{{Rule: "a/b", Severity: checks.Error}}}
		s.Summarise(res, "", "")
		s.Post(t.Context(), &plan.Plan{Policy: &config.Policy{}}, res)
		if diff := cmp.Diff([]string{"opdev/cpu fail", "comment on 7"}, forge.posted); diff != "" {
			t.Errorf("%s: %s", system, diff)
		}
		if strings.HasPrefix(stdout.String(), "::error") != annotates {
			t.Errorf("%s printed %q", system, &stdout)
		}
	}
}

func TestLabelsReachThePlan(t *testing.T) {
	for _, test := range []struct {
		job             ci.Job
		waived, skipCPU bool
	}{
		{ci.Job{Labels: []string{"bug"}}, false, false},
		{ci.Job{Labels: []string{"bug", " OPDEV:waive-performance"}}, true, false},
		{ci.Job{Labels: []string{"opdev:skip-cpu"}}, false, true},
		{ci.Job{InQueue: true}, false, true},
	} {
		p := &plan.Plan{Policy: &config.Policy{}}
		(&Session{Job: test.job}).Inform(p)
		if p.PerformanceWaived != test.waived || p.SkipCPU != test.skipCPU {
			t.Errorf("%+v: waived %t, skips the CPU %t", test.job, p.PerformanceWaived, p.SkipCPU)
		}
	}
}
