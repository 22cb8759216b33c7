package actioncli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/cli/hookcli"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

var (
	replayClone  = flag.String("library", "", "a clone whose latest commits TestReplay takes through the gate; it is not changed")
	replayConfig = flag.String("config", "", "the .opdev.yml to replay them under")
	replayPaths  = flag.String("paths", "", "git pathspecs, separated by spaces, of which a commit must touch one")
	replayLast   = flag.Int("last", 100, "how many commits to replay")
	replayOnCPU  = flag.Bool("on-cpu", false, "run each commit on the CPU device, in place of a stand-in for the NPU")
)

// TestReplay shows what opdev would have said of a library's latest commits, had it been adopted before them.
func TestReplay(t *testing.T) {
	if *replayClone == "" {
		t.Skip("give -library, -config and -paths")
	}
	settings, err := os.ReadFile(*replayConfig)
	if err != nil {
		t.Fatal(err)
	}
	counts := replayHistory(t, *replayClone, string(settings), strings.Fields(*replayPaths))
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%4d  %s", counts[kind], kind)
	}
}

func TestALibraryThatAdoptsOpdevLate(t *testing.T) {
	const module = "import torch_npu, triton\n@triton.jit\ndef kernel(x):\n    tl.store(x, 1)\ndef run(x):\n    kernel[(1,)](x)\n"
	repo := testrig.NewRepo(t)
	repo.Write("build.sh", "")
	repo.Write("csrc/relu/op_kernel/relu.cpp", "__aicore__ void relu() { Relu(y, x, n); }\n")
	repo.Write("tests/test_relu.py", "print(relu(x))\n")
	repo.Write("lib/scale.py", module)
	repo.Commit("before")
	for _, edit := range [][2]string{
		{"csrc/relu/op_kernel/relu.cpp", "__aicore__ void relu() { Relu(y, x, m); }\n"},
		{"csrc/loose.h", "__aicore__ void loose() {}\n"},
		{"csrc/NOTES", ""},
		{"lib/shift.py", strings.ReplaceAll(module, "1", "2")},
		{"lib/scale.py", strings.Replace(module, "(x)\n", "(x, 3)\n", 1)},
	} {
		repo.Write(edit[0], edit[1])
		repo.Commit(edit[0])
	}
	want := map[string]int{replayed: 5, tookAnNPU: 2, passedUnverified: 1, passedUntested: 1, passedUntouched: 1, stoppedAsNew: 1, stoppedByRule: 1, stoppedByHook: 2}
	if got := replayHistory(t, repo.Dir, "legacy: allow\n", []string{"csrc", "lib"}); !maps.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

// What is counted. A commit is counted under one of the gate's outcomes, the first that fits.
const (
	replayed         = "commits"
	tookAnNPU        = "opened the NPU"
	stoppedByHook    = "hook: stopped"
	stoppedOtherwise = "gate: stopped otherwise"
	stoppedByRule    = "gate: stopped by a rule"
	stoppedAsNew     = "gate: stopped, as a new operator that lacks a phase"
	passedVerified   = "gate: passed, with every operator verified"
	passedInPart     = "gate: passed, with some operators verified"
	passedUnverified = "gate: passed, with operators listed as unverified"
	passedUntested   = "gate: passed, with sources listed as not tested"
	passedUntouched  = "gate: passed, with no operator or kernel touched"
)

func replayHistory(t *testing.T, clone, settings string, paths []string) map[string]int {
	repo := testrig.CloneRepo(t, clone)
	counts := map[string]int{}
	for _, commit := range strings.Fields(repo.Git(append([]string{"log", "--first-parent", "--min-parents=1", "--format=%h", fmt.Sprint(-*replayLast), "--"}, paths...)...)) {
		subject := repo.Git("log", "-1", "--format=%s", commit)
		t.Run(commit, func(t *testing.T) {
			r := replay{t: t, repo: repo, base: adopt(repo, commit, settings)}
			for _, kind := range r.judge(subject) {
				counts[kind]++
			}
		})
	}
	return counts
}

// adopt checks out a copy of a commit that has the configuration, on a copy of its parent that has it too, and returns the latter.
func adopt(repo *testrig.Repo, commit, settings string) (base string) {
	repo.Git("checkout", "-qf", "--detach", commit)
	repo.Git("clean", "-qfd")
	repo.Write(config.FileName, settings)
	copyOf := func(rev string, parents ...string) string {
		repo.Git("read-tree", "--reset", rev)
		repo.Git("add", "-f", config.FileName)
		return repo.Git(append([]string{"commit-tree", repo.Git("write-tree"), "-m", "adopted"}, parents...)...)
	}
	base = copyOf(commit + "^")
	repo.Git("reset", "-q", copyOf(commit, "-p", base))
	return base
}

// replay is one commit on its way through the hook and a pipeline.
type replay struct {
	t    *testing.T
	repo *testrig.Repo
	base string
}

func (r replay) judge(subject string) []string {
	kinds := []string{replayed}
	code, hookErrors := r.check()
	run := r.pipeline
	if *replayOnCPU {
		run = r.onCPU
	}
	res := run()
	if code != cli.ExitPass {
		kinds = append(kinds, stoppedByHook)
	}
	if res.Environment.Chip != "" && !*replayOnCPU {
		kinds = append(kinds, tookAnNPU)
	}
	r.t.Logf("%s: hook exit %d, %s, with %d operators: %s", r.t.Name(), code, gateOutcome(res), len(res.Operators), subject)
	for _, reason := range res.Reasons {
		r.t.Log(reason)
	}
	for _, f := range hookErrors {
		r.t.Logf("%s:%d: %s [%s]", f.Path, f.Line, f.Message, f.Rule)
	}
	if code != cli.ExitPass && res.Verdict == result.VerdictPass {
		r.t.Error("the hook stops what the gate lets through")
	}
	for _, name := range r.changedKernels() {
		if !speaksOf(res, name) {
			r.t.Errorf("the result has no word on %s", name)
		}
	}
	r.followHelp(hookErrors)
	return append(kinds, gateOutcome(res))
}

func (r replay) run(program func(*cli.App) *cobra.Command, args ...string) (code int, stdout []byte) {
	var out, messages bytes.Buffer
	app := &cli.App{Stdout: &out, Stderr: &messages, Env: append(slices.Clone(testrig.GitEnv), "PATH="+os.Getenv("PATH")), Dir: r.repo.Dir, Now: time.Now}
	if code = cli.Run(r.t.Context(), app, program(app), append(args, "--base", r.base)); code == cli.ExitUsage {
		r.t.Fatalf("%s: %s", args, &messages)
	}
	return code, out.Bytes()
}

func (r replay) decode(data []byte, into any) {
	if err := json.Unmarshal(data, into); err != nil {
		r.t.Fatal(err)
	}
}

func (r replay) check() (code int, failures []checks.Finding) {
	var output struct{ Findings []checks.Finding }
	code, stdout := r.run(hookcli.Command, "check", "--format", "json")
	r.decode(stdout, &output)
	return code, slices.DeleteFunc(output.Findings, func(f checks.Finding) bool { return f.Severity != checks.Error })
}

// pipeline runs plan, a job for each shard, and report, as the shipped pipelines do.
func (r replay) pipeline() *result.Result {
	action := func(app *cli.App) *cobra.Command { return command(app, devices{result.NPU: openStandIn}) }
	var planned struct{ Shards []plan.Shard }
	_, stdout := r.run(action, "plan", "--format", "json")
	r.decode(stdout, &planned)
	jobs, merged := r.t.TempDir(), r.t.TempDir()
	for _, shard := range planned.Shards {
		r.run(action, "run", "--shard", shard.ID, "--out", filepath.Join(jobs, shard.ID))
	}
	r.run(action, "report", jobs, "--out", merged)
	return r.resultIn(merged)
}

func (r replay) resultIn(dir string) *result.Result {
	data, err := os.ReadFile(filepath.Join(dir, "result.json"))
	if err != nil {
		r.t.Fatal(err)
	}
	var res result.Result
	r.decode(data, &res)
	return &res
}

// onCPU runs what the shipped CPU job does.
func (r replay) onCPU() *result.Result {
	out := r.t.TempDir()
	r.repo.Run(nil, "opdev-action", "run", "--device", "cpu", "--allow-unsupported", "--base", r.base, "--out", out)
	return r.resultIn(out)
}

func gateOutcome(res *result.Result) string {
	verified := xslices.Filter(res.Operators, func(op result.Operator) bool { return op.Precision.Status == result.Pass })
	isNew := func(name string) bool {
		return slices.ContainsFunc(res.Operators, func(op result.Operator) bool { return op.Name == name && op.Change == result.ChangeNew })
	}
	switch {
	case res.Verdict == result.VerdictPass && len(verified) > 0 && len(verified) == len(res.Operators):
		return passedVerified
	case res.Verdict == result.VerdictPass && len(verified) > 0:
		return passedInPart
	case res.Verdict == result.VerdictPass && len(res.Operators) > 0:
		return passedUnverified
	case res.Verdict == result.VerdictPass && len(res.Untested)+len(res.Notices) > 0:
		return passedUntested
	case res.Verdict == result.VerdictPass:
		return passedUntouched
	case slices.ContainsFunc(res.Findings, func(f checks.Finding) bool { return f.Severity == checks.Error && !isNew(f.Operator) }):
		return stoppedByRule
	case slices.ContainsFunc(res.Reasons, func(reason string) bool { name, _, _ := strings.Cut(reason, ":"); return !isNew(name) }):
		return stoppedOtherwise
	}
	return stoppedAsNew
}

// changedKernels asks git, and not opdev's own model, which of the changed files outside the tests hold device code.
func (r replay) changedKernels() []string {
	var kernels []string
	for name := range strings.SplitSeq(r.repo.Git("diff", "--name-only", "-z", "--diff-filter=d", r.base, "HEAD"), "\x00") {
		text, _ := os.ReadFile(filepath.Join(r.repo.Dir, name)) // a submodule has none
		if deviceCode.Match(text) && !notShipped.MatchString(name) {
			kernels = append(kernels, name)
		}
	}
	return kernels
}

var (
	deviceCode = regexp.MustCompile(`__aicore__|(?m)^@triton\.jit`)
	notShipped = regexp.MustCompile(`(^|/)(tests?|benchmarks?)/|\.(md|po|clang-tidy)$`)
	designHelp = regexp.MustCompile(`write the design in (\S+);`)
)

// speaksOf reports whether a result names a file, or the operator that holds it, or some that use changed shared files.
func speaksOf(res *result.Result, name string) bool {
	return slices.ContainsFunc(res.Operators, func(op result.Operator) bool {
		return op.Path == name || op.Via == name || strings.HasPrefix(name, op.Path+"/")
	}) ||
		slices.ContainsFunc(res.Untested, func(u result.Untested) bool { return slices.Contains(u.Paths, name) }) ||
		slices.ContainsFunc(res.Notices, func(n result.Notice) bool { return n.Path == name })
}

// followHelp starts each missing design where its finding says, and suppresses each other error. None may then be left as it was.
func (r replay) followHelp(failures []checks.Finding) {
	var followed []checks.Finding
	slices.SortStableFunc(failures, func(a, b checks.Finding) int { return cmp.Compare(b.Line, a.Line) })
	for _, f := range failures {
		if design := designHelp.FindStringSubmatch(f.Help); design != nil {
			r.repo.Write(design[1], "# "+f.Operator+"\n")
		} else if f.Rule != "workflow/code-before-cases" {
			comment := cmp.Or(map[string]string{".py": "# %s\n", ".txt": "# %s\n", ".md": "<!-- %s -->\n"}[filepath.Ext(f.Path)], "// %s\n")
			lines := slices.Collect(strings.Lines(r.repo.Read(f.Path)))
			r.repo.Write(f.Path, strings.Join(slices.Insert(lines, f.Line-1, fmt.Sprintf(comment, "opdev:ignore "+f.Rule+" as intended")), ""))
		} else {
			continue
		}
		followed = append(followed, f)
	}
	if len(followed) == 0 {
		return
	}
	r.repo.Commit("follow the help")
	_, left := r.check()
	for _, f := range followed {
		if slices.ContainsFunc(left, func(other checks.Finding) bool { return other.Path == f.Path && other.Message == f.Message }) {
			r.t.Errorf("there is no way past %s: %s [%s]", f.Path, f.Message, f.Rule)
		}
	}
}
