package actioncli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
	"github.com/ascend-opdev/opdev/result"
)

const (
	swishKernel = "csrc/ops/swish/op_kernel/swish.cpp"
	swishCases  = "csrc/ops/swish/test/swish-test-cases.md"
	rightSum    = "Adds(tmp, tmp, 1.0f, count)"
	wrongSum    = "Adds(tmp, tmp, 2.0f, count)"
)

// exampleLibrary returns a repository whose first commit holds the examples, as edit leaves them.
func exampleLibrary(t *testing.T, edit func(*testrig.Repo)) *testrig.Repo {
	testrig.Python(t)
	repo := testrig.NewRepo(t)
	repo.CopyExamples()
	if edit != nil {
		edit(repo)
	}
	repo.Commit("library")
	repo.Git("checkout", "-qb", "change")
	return repo
}

// expectRun runs opdev-action run, wants an exit code and some words, and returns the result that it wrote.
func expectRun(t *testing.T, repo *testrig.Repo, code int, words string, args ...string) *result.Result {
	t.Helper()
	out := t.TempDir()
	outcome := repo.Run(nil, "opdev-action", append([]string{"run", "--out", out}, args...)...)
	if outcome.Code != code || !strings.Contains(outcome.Stdout+outcome.Stderr, words) {
		t.Fatalf("run %s: want exit %d with %q, got %s", args, code, words, outcome)
	}
	var res result.Result
	if data, err := os.ReadFile(filepath.Join(out, resultFile)); err == nil {
		if err := json.Unmarshal(data, &res); err != nil {
			t.Fatal(err)
		}
	}
	return &res
}

func onCPU(args ...string) []string {
	return append([]string{"--device", "cpu", "--base", "main"}, args...)
}

func touchKernel(repo *testrig.Repo) {
	repo.Replace(swishKernel, "namespace {", "// A fix.\nnamespace {")
}

func TestALibraryWithoutDocuments(t *testing.T) {
	t.Parallel()
	var cases string
	repo := exampleLibrary(t, func(repo *testrig.Repo) {
		cases = repo.Read(swishCases)
		repo.Git("add", "-A")
		repo.Git("rm", "-rqf", "*.md", "tests")
	})
	touchKernel(repo)
	res := expectRun(t, repo, 0, "unverified", onCPU()...)
	if op := res.Operators[0]; len(res.Operators) != 1 || !op.Legacy || op.Build.Status != result.Pass || op.Precision.Status != result.Unverified || res.Unchecked != 1 {
		t.Errorf("a fix to an old operator: %+v", res)
	}
	expectRun(t, repo, 1, "it has no test-case document", "--device", "cpu", "--op", "swish")

	repo.Write(swishCases, cases)
	if p := expectRun(t, repo, 0, "this change brings", onCPU()...).Operators[0].Precision; p.Status != result.Unverified || p.Passed < 30 {
		t.Errorf("with the cases that a change brings: %s, %d passed", p.Status, p.Passed)
	}
	repo.Replace(swishKernel, rightSum, wrongSum)
	expectRun(t, repo, 1, "precision failed", onCPU()...)

	repo.Git("reset", "-q", "--hard")
	repo.Git("clean", "-qfd")
	repo.Write("csrc/ops/mish/op_kernel/mish.cpp", repo.Read(swishKernel))
	repo.Git("add", "-A")
	if outcome := repo.Run(nil, "opdev-hook", "check"); outcome.Code != 1 {
		t.Errorf("the hook let a new operator without a design through: %s", outcome)
	}
	// There is no CANN here, so a failure shows that the operator never asked for the device.
	if res := expectRun(t, repo, 1, `"mish" has code and no design`, "--base", "main"); len(res.Reasons) != 1 {
		t.Errorf("reasons: %q", res.Reasons)
	}
}

func TestLegacyDeny(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, func(repo *testrig.Repo) {
		repo.Write(swishCases, "")
		repo.Write(".opdev.yml", "legacy: deny\n")
	})
	touchKernel(repo)
	repo.Write(".opdev.yml", "legacy: allow\n")
	expectRun(t, repo, 1, "legacy changes from deny to allow", onCPU()...)
}

func TestRemovingTheCasesFails(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, func(repo *testrig.Repo) { repo.Write(".opdev.yml", "rules: {workflow/*: off}\n") })
	repo.Git("rm", "-q", swishCases)
	expectRun(t, repo, 1, "the change takes them away", onCPU()...)
}

func TestAFaultThatTheBaseHasToo(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, func(repo *testrig.Repo) {
		repo.Replace(swishKernel, "Activate(yLocal, xLocal, count);", "AscendC::Abs(yLocal, xLocal, count);") // only in float32
	})
	touchKernel(repo)
	p := expectRun(t, repo, 0, "still failing, as at the base", onCPU()...).Operators[0].Precision
	if p.Passed == 0 || p.Passed == p.Total {
		t.Errorf("%d of %d passed", p.Passed, p.Total)
	}
	// Without a base, every failing case fails the run.
	expectRun(t, repo, 1, "precision failed", "--device", "cpu", "--op", "swish")
}

func TestOnlyTheBaseCanWaive(t *testing.T) {
	t.Parallel()
	const waiver = "waivers: [{operator: swish, check: precision, reason: being rewritten, until: 2999-01-01}]\n"
	repo := exampleLibrary(t, func(repo *testrig.Repo) { repo.Write(".opdev.yml", "language: en\n") })
	repo.Write(".opdev.yml", waiver)
	repo.Replace(swishKernel, rightSum, wrongSum)
	expectRun(t, repo, 1, "precision failed", onCPU()...)

	repo.Git("commit", "-qm", "waiver", ".opdev.yml")
	res := expectRun(t, repo, 0, "being rewritten", "--device", "cpu", "--base", "HEAD")
	if res.Operators[0].Precision.Status != result.Waived || res.Unchecked == 0 {
		t.Errorf("got %s with %d unchecked", res.Operators[0].Precision.Status, res.Unchecked)
	}
}

func TestOneCommandReproducesAFailingCase(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, nil)
	repo.Replace(swishKernel, rightSum, wrongSum)
	first := expectRun(t, repo, 1, "", "--device", "cpu", "--op", "swish").Operators[0].Precision.Cases[0]
	again := expectRun(t, repo, 1, "", strings.Fields(first.Reproduce)[2:]...)
	if cases := again.Operators[0].Precision.Cases; len(cases) != 1 || !reflect.DeepEqual(cases[0].Outputs[0], first.Outputs[0]) || !again.Partial {
		t.Errorf("%s gave %+v, want %+v", first.Reproduce, cases, first)
	}
}

func TestRepair(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, nil)
	repo.Replace(swishKernel, rightSum, "Adds(tmp, tmp, one, count)")
	res := expectRun(t, repo, 0, "--repair has edited", onCPU("--repair", `grep -q '"stage": "build"' && sed -i 's/tmp, one, /tmp, 1.00f, /' `+swishKernel)...)
	if !res.Partial {
		t.Error("a gate would accept a repaired work tree for the commit")
	}

	repo.Git("rm", "-qf", "csrc/ops/swish/design.md")
	calls := filepath.Join(t.TempDir(), "calls")
	expectRun(t, repo, 1, "no design", onCPU("--repair", "echo >> "+calls)...)
	if data, _ := os.ReadFile(calls); len(data) != maxRepairs {
		t.Errorf("the command was called %d times", len(data))
	}
}

func TestWrittenReportsSatisfyTheHookUntilTheCodeMovesOn(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, nil)
	expectRun(t, repo, 0, "swish_precision_report.md", "--device", "cpu", "--op", "swish", "--write-reports")
	if outcome := repo.Run(nil, "opdev-hook", "check", "--all"); outcome.Code != 0 || outcome.Stdout != "" {
		t.Error(outcome)
	}
	repo.Commit("report")
	touchKernel(repo)
	repo.Git("add", "-A")
	if outcome := repo.Run(nil, "opdev-hook", "check"); outcome.Code != 0 || !strings.Contains(outcome.Stdout, "report/stale") {
		t.Error(outcome)
	}
}

func TestRunsThatNeedNoDevice(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.CopyExamples()
	repo.Commit("library")
	repo.Write("NOTES.md", "Notes.")
	if res := expectRun(t, repo, 0, "", "--base", "main"); res.Verdict != result.VerdictPass || len(res.Operators) != 0 {
		t.Errorf("a change that touches no operator: %+v", res)
	}
	expectRun(t, repo, 3, "ASCEND_HOME_PATH", "--op", "swish")
	expectRun(t, repo, 3, "no-such-python", "--op", "swish", "--device", "cpu", "--python", "no-such-python")
	expectRun(t, repo, 2, `the nearest is "swish"`, "--op", "swsh")
	expectRun(t, repo, 2, "is not a commit", "--base", "nowhere")
	expectRun(t, repo, 2, "no npu shard", "--base", "main", "--shard", "npu")
	repo.Write(swishCases, "\xc9\xe8\xbc\xc6")
	expectRun(t, repo, 3, "swish-test-cases.md: not UTF-8", onCPU()...)
}

func TestSkippingPrecisionDoesNotExcuseSpeed(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, func(repo *testrig.Repo) {
		repo.Write(".opdev.yml", "skip: [precision]\nperformance: {min_speedup: 1000}\n")
	})
	outcome := repo.Run(fakenpu.New(t).Env, "opdev-action", "run", "--op", "swish", "--out", t.TempDir())
	if outcome.Code != 1 || !strings.Contains(outcome.Stdout, "performance failed") {
		t.Error(outcome)
	}
}
