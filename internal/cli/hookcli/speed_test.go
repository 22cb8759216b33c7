package hookcli

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

const noOpHook = "repos:\n- repo: local\n  hooks:\n  - {id: nothing, name: nothing, entry: 'true', language: system}\n"

// largeLibrary makes a repository of copies of the swish example, all registered in one register.cpp.
func largeLibrary(b *testing.B, operators int) *testrig.Repo {
	repo := testrig.NewRepo(b)
	repo.CopyExamples()
	repo.Write(".pre-commit-config.yaml", noOpHook)
	repo.Write("NOTES.md", "Notes.\n")
	repo.Commit("examples")
	renamed := func(text string, i int) string { return strings.ReplaceAll(text, "swish", fmt.Sprintf("swish%04d", i)) }
	for _, name := range strings.Fields(repo.Git("ls-files", "*swish*")) {
		text := repo.Read(name)
		for i := range operators {
			repo.Write(renamed(name, i), renamed(text, i))
		}
	}
	for _, name := range []string{"csrc/register.cpp", "csrc/ops.h", "csrc/CMakeLists.txt"} {
		var text strings.Builder
		for line := range strings.Lines(repo.Read(name)) {
			text.WriteString(line)
			for i := 0; i < operators && strings.Contains(line, "swish"); i++ {
				text.WriteString(renamed(line, i))
			}
		}
		repo.Write(name, text.String())
	}
	repo.Git("config", "gc.auto", "0")
	repo.Commit("copies")
	repo.Git("gc", "-q") // as a clone has them
	return repo
}

// timing collects the runs of one command.
type timing struct {
	args      []string
	wall, cpu []time.Duration
	peakKB    int64
}

func (t *timing) run(b *testing.B, repo *testrig.Repo, env []string) {
	cmd := exec.Command(t.args[0], t.args[1:]...)
	cmd.Dir, cmd.Env = repo.Dir, env
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", t.args, err, out)
	}
	t.wall, t.cpu = append(t.wall, time.Since(start)), append(t.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	t.peakKB = max(t.peakKB, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
}

func medianMS(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}

const noOpLefthook = "pre-commit:\n  commands:\n    nothing:\n      run: 'true'\n"

// BenchmarkCommands times a commit of one kernel, beside lefthook, in a library of one operator and in one of 22,000 files.
// OPDEV_CORPUS may name a clone to take for the latter.
func BenchmarkCommands(b *testing.B) {
	b.Run("one-operator", func(b *testing.B) {
		repo := largeLibrary(b, 0)
		repo.Git("rm", "-rq", "csrc/ops", "triton_ops", "tests", ":!*swish*")
		timeCommands(b, repo)
	})
	b.Run("large", func(b *testing.B) {
		clone := os.Getenv("OPDEV_CORPUS")
		if clone == "" {
			timeCommands(b, largeLibrary(b, 2000))
		} else {
			timeCommands(b, testrig.CloneRepo(b, clone))
		}
	})
}

// timeCommands edits kernels from all over a library in turn, and reports the ratios of the median times.
func timeCommands(b *testing.B, repo *testrig.Repo) {
	repo.Write("lefthook.yml", noOpLefthook)
	repo.Git("config", "gc.auto", "0")
	repo.Commit("a hook that does nothing")
	time.Sleep(time.Second) // git reads every file that is as new as its index
	repo.Git("update-index", "--really-refresh", "--force-write-index")
	env, programs := slices.Concat(os.Environ(), testrig.GitEnv), testrig.Programs(b)
	hook := filepath.Join(programs, "opdev-hook")
	lefthook, check := &timing{args: []string{testrig.Tool(b, "lefthook"), "run", "pre-commit", "--no-auto-install"}}, &timing{args: []string{hook, "check"}}
	status, plan := &timing{}, &timing{args: []string{filepath.Join(programs, "opdev-action"), "plan", "--base", "HEAD"}}
	kernels := slices.DeleteFunc(strings.Fields(repo.Git("ls-files", "*/op_kernel/*.cpp")), func(name string) bool {
		return path.Base(path.Dir(path.Dir(name)))+".cpp" != path.Base(name)
	})
	const stride = 97
	for turn := 0; b.Loop(); turn++ {
		kernel := kernels[turn*stride%len(kernels)]
		repo.Write(kernel, repo.Read(kernel)+"\n// An edit.\n")
		repo.Git("add", kernel)
		status.args = []string{hook, "status", path.Dir(path.Dir(kernel))}
		for _, each := range []*timing{lefthook, check, status, plan} {
			each.run(b, repo, env)
		}
		repo.Git("checkout", "-q", "HEAD", "--", kernel)
	}
	b.ReportMetric(medianMS(check.wall), "check-ms")
	b.ReportMetric(medianMS(check.wall)/medianMS(lefthook.wall), "check/lefthook")
	b.ReportMetric(medianMS(status.wall)/medianMS(check.wall), "status/check")
	b.ReportMetric(medianMS(plan.wall)/medianMS(check.wall), "plan/check")
	b.ReportMetric(0, "ns/op")
}

// sideBySide alternates the staged check with another program, and reports the ratio of their median times.
func sideBySide(b *testing.B, repo *testrig.Repo, other ...string) {
	env := slices.Concat(os.Environ(), testrig.GitEnv, []string{"PRE_COMMIT_HOME=" + b.TempDir(), "PREK_HOME=" + b.TempDir()})
	ours, theirs := &timing{args: []string{filepath.Join(testrig.Programs(b), "opdev-hook"), "check"}}, &timing{args: other}
	for b.Loop() {
		ours.run(b, repo, env)
		theirs.run(b, repo, env)
	}
	b.ReportMetric(medianMS(ours.wall), "opdev-ms")
	b.ReportMetric(medianMS(theirs.wall), "other-ms")
	b.ReportMetric(medianMS(ours.wall)/medianMS(theirs.wall), "ratio")
	b.ReportMetric(float64(ours.peakKB)/1024, "peak-MB")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkCheck(b *testing.B) {
	preCommit, prek := testrig.Tool(b, "pre-commit"), testrig.Tool(b, "prek")
	for _, operators := range []int{200, 2000} {
		b.Run(strconv.Itoa(operators), func(b *testing.B) {
			repo := largeLibrary(b, operators)
			stage := func(name, old, replacement string) {
				repo.Replace(name, old, replacement)
				repo.Git("add", name)
			}
			b.Run("all", func(b *testing.B) {
				all := &timing{args: []string{filepath.Join(testrig.Programs(b), "opdev-hook"), "check", "--all"}}
				for b.Loop() {
					all.run(b, repo, os.Environ())
				}
				b.ReportMetric(medianMS(all.wall)/float64(operators), "ms/operator")
				b.ReportMetric(medianMS(all.cpu)/medianMS(all.wall), "cores")
				b.ReportMetric(float64(all.peakKB)/1024, "peak-MB")
			})
			stage("NOTES.md", "Notes", "More notes")
			b.Run("no-operator-against-prek", func(b *testing.B) { sideBySide(b, repo, prek, "run") })
			stage("csrc/ops/swish0100/op_kernel/swish0100.cpp", "1.0f", "1.00f")
			b.Run("kernel-against-pre-commit", func(b *testing.B) { sideBySide(b, repo, preCommit, "run") })
			stage("csrc/register.cpp", "swish0100(Tensor x, ", "swish0100(Tensor(a) x, ")
			b.Run("kernel-and-registration-against-pre-commit", func(b *testing.B) { sideBySide(b, repo, preCommit, "run") })
		})
	}
}
