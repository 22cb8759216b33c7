package hookcli

import (
	"fmt"
	"os"
	"os/exec"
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
