package actioncli

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ascend-opdev/opdev/internal/testrig"
	"github.com/ascend-opdev/opdev/internal/testrig/fakenpu"
	"github.com/ascend-opdev/opdev/result"
)

// startRun starts opdev-action run, and returns once its progress has shown the words.
func startRun(t *testing.T, repo *testrig.Repo, env []string, words string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(filepath.Join(testrig.Programs(t), "opdev-action"), append([]string{"run"}, args...)...)
	cmd.Dir, cmd.Env = repo.Dir, env
	progress, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	var seen []string
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if seen = append(seen, lines.Text()); strings.Contains(lines.Text(), words) {
			return cmd
		}
	}
	t.Fatalf("the run ended without showing %q:\n%s", words, strings.Join(seen, "\n"))
	return nil
}

// survivors returns the processes whose environment holds a mark, once there are none or time is up.
func survivors(mark string) (commands []string) {
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(100 * time.Millisecond) {
		commands = nil
		environs, _ := filepath.Glob("/proc/[0-9]*/environ")
		for _, path := range environs {
			if environ, _ := os.ReadFile(path); bytes.Contains(environ, []byte(mark)) {
				command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
				commands = append(commands, string(command))
			}
		}
		if len(commands) == 0 || time.Now().After(deadline) {
			return commands
		}
	}
}

func TestAnInterruptedRunLeavesNothingAndIsNoPass(t *testing.T) {
	repo, runner := exampleLibrary(t, nil), fakenpu.New(t)
	for _, finished := range []string{"checks", "build", "tests", "precision"} {
		scratch, out := t.TempDir(), t.TempDir()
		mark := "TMPDIR=" + scratch
		cmd := startRun(t, repo, append(slices.Clone(runner.Env), mark), "  "+finished+" ", "--op", "swish", "--out", out)
		time.Sleep(500 * time.Millisecond) // into the next stage

		if second := repo.Run(nil, "opdev-action", "run", "--out", out); second.Code != 3 || !strings.Contains(second.Stderr, "another run") {
			t.Errorf("a second run into the same folder: %s", second)
		}
		if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait()
		file, err := os.Open(filepath.Join(out, resultFile))
		if err != nil {
			t.Fatal(err)
		}
		res, err := result.Read(file)
		file.Close()
		if code := cmd.ProcessState.ExitCode(); code != 3 || err != nil || res.Verdict != result.VerdictError {
			t.Errorf("after %s: exit %d, %v, %+v", finished, code, err, res)
		}
		if left, _ := filepath.Glob(filepath.Join(scratch, "opdev*")); len(left) > 0 {
			t.Errorf("after %s: files are left: %q", finished, left)
		}
		if left := survivors(mark); len(left) > 0 {
			t.Errorf("after %s: processes are left: %q", finished, left)
		}
	}
}

func TestAFullDiskIsNoPass(t *testing.T) {
	repo := exampleLibrary(t, nil)
	if exec.Command("unshare", "--map-root-user", "--mount", "true").Run() != nil {
		testrig.Missing(t, "a mount namespace")
	}
	for name, arguments := range map[string]string{"the output folder": `"$1" run --out "$0/out"`, "the scratch folder": `TMPDIR="$0" "$1" run --out "$2"`} {
		cmd := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c",
			`mount -t tmpfs -o size=16k none "$0" && { `+arguments+` --device cpu --op swish; echo "exit $?"; ls -A "$0/out"; }`,
			t.TempDir(), filepath.Join(testrig.Programs(t), "opdev-action"), t.TempDir())
		cmd.Dir, cmd.Env = repo.Dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "XDG_CACHE_HOME=" + os.Getenv("XDG_CACHE_HOME"), "OPDEV_PYTHON=" + testrig.Python(t)}
		out, _ := cmd.CombinedOutput()
		before, files, _ := strings.Cut(string(out), "exit 3\n")
		if !strings.Contains(strings.ToLower(before), "no space left") || before == string(out) || strings.Contains(files, resultFile) {
			t.Errorf("with %s full:\n%s", name, out)
		}
	}
}
