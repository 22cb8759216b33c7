package forgetests

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakeforge"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
)

func TestBuildWithoutAChip(t *testing.T) {
	t.Parallel()
	l, machine, out := newLibrary(t, ""), fakenpu.New(t), t.TempDir()
	machine.Remove("bin/npu-smi")
	machine.Write("toolkit/aarch64-linux/devlib/libascend_hal.so", "")
	l.Replace("build.sh", "set -e", "echo \"$LD_LIBRARY_PATH\" | grep -q 'devlib$' || exit 9\nset -e")
	l.Commit("Want the driver's stub")
	build := func(args ...string) testrig.Outcome {
		return l.Run(machine.Env, "opdev-action", append([]string{"build", "--base", "main", "--out", out, "--chip"}, args...)...)
	}
	report := func() testrig.Outcome {
		return l.Run(nil, "opdev-action", "report", "--base", "main", "--out", t.TempDir(), out)
	}

	wantExit(t, build("nonesuch"), 2, "--chip")
	wantExit(t, build("ascend910_9391"), 0, "opdev compiled with CANN, and ran nothing")
	wantIn(t, strings.Join(machine.Calls("cmake"), " "), "Ascend910_9391")
	wantSame(t, "what took a device", len(machine.Calls("device")), 0)
	wantExit(t, report(), 3, "the job npu gave no result")

	fakenpu.Behave(l.Repo, "swish", "compile-error")
	l.Commit("Break swish")
	wantExit(t, build(fakenpu.SoC), 1, "opdev failed to compile with CANN", kernel("swish")+":", "What to do")
	wantExit(t, report(), 1, "cast between floating", "the NPU jobs wait for the build with CANN")
	wantExit(t, build(fakenpu.SoC, "--repair", "grep -q 'cast between' && sed -i /fakenpu/d "+kernel("swish")), 0, "--repair has edited")
	wantIn(t, readFile(t, filepath.Join(out, "result.json")), `"device": "cann"`)
}

func TestAJobThatNoRunnerTook(t *testing.T) {
	g := newGateJob(t)
	other, cancelled := g.passed("Ascend910B4"), slices.Concat(g.env, []string{"OPDEV_CANCELLED=true"})
	waited := func(until string, runner int) []object {
		return []object{{
			"name": "all / npu (Ascend910B3)", "conclusion": "cancelled", "labels": []string{"self-hosted", "a2"}, "runner_id": runner,
			"created_at": "2026-01-01T00:00:00Z", "completed_at": until,
		}}
	}
	for _, g.forge.Jobs = range [][]object{waited("2026-01-01T00:01:00Z", 0), waited("2026-01-02T00:00:00Z", 5)} {
		wantExit(t, g.report(cancelled, other), 3, "left to the run that replaces it")
		wantSame(t, "what a cancelled run posts", len(g.forge.Comments)+len(g.forge.Statuses), 0)
	}
	g.forge.Jobs = waited("2026-01-02T00:00:00Z", 0)
	wantExit(t, g.report(cancelled, other), 3)
	wantIn(t, onlyComment(t, g.forge), "no runner took the job Ascend910B3; register one with the labels self-hosted, a2")

	g.forge.Comments = nil
	g.forge.Jobs = []object{{"name": "opdev-npu Ascend910B3", "tag_list": []string{"a3"}, "created_at": "2026-01-01T00:00:00Z", "finished_at": "2026-01-01T01:00:00Z"}}
	wantExit(t, g.report(g.onGitLab("GITLAB_TOKEN="+fakeforge.Token), other), 3)
	wantIn(t, onlyComment(t, g.forge), "no runner took the job Ascend910B3; register one with the labels a3")
}

func TestOnlyTheDefaultBranchWritesGitLabsCache(t *testing.T) {
	g := newGateJob(t)
	pipeline := func(env ...string) string {
		return g.Run(env, "opdev-action", "plan", "--base", "main", "--format", "gitlab").Stdout
	}
	wantIn(t, pipeline("CI_COMMIT_BRANCH=main", "CI_DEFAULT_BRANCH=main"), "policy: pull-push\n")
	wantIn(t, pipeline("CI_COMMIT_BRANCH=fix", "CI_DEFAULT_BRANCH=main"), "policy: pull\n")
	wantIn(t, pipeline(g.onGitLab("CI_DEFAULT_BRANCH=main")...), "policy: pull\n")
}
