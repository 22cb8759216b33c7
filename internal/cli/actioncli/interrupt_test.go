package actioncli

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
)

// stall never ends at the stage that $STALL names. It leaves a temporary file, and a process outside its group that ignores SIGTERM.
const stall = `#!/bin/sh
[ "$STALL" = "$1" ] || exit 0
[ "$1" = repair ] || mktemp
setsid sh -c 'trap "" TERM; touch "$HOME/stalled"; exec sleep 600' &
wait
`

const stallingPolicy = `
builds:
- paths: csrc
  command: if [ -e .git ]; then stall build; else stall base; fi; cmake --build build; cp build/lib/*.so python/opdev_examples/
  python_path: python
  imports: [opdev_examples]
tests: [{operators: "*", command: stall tests, script: true}]
skip: [readme]
performance: {forbid_regression: true}
`

const stallingCases = `~~~python
import subprocess
SUPPORTED_DTYPES = [torch.float16, torch.float32]
TEST_SHAPES = [("1D", "row", (n,)) for n in range(100, 260, 10)]

def CPU_REF(x):
    subprocess.call(["stall", "precision"])
    return torch.nn.functional.silu(x.float()).to(x.dtype)

def NPU_BASELINE(x):
    subprocess.call(["stall", "profile"])
    return torch.nn.functional.silu(x)
~~~
`

// stallingJob is a change to swish on a runner of its own.
type stallingJob struct {
	t            *testing.T
	repo         *testrig.Repo
	runner       *fakenpu.Runner
	scratch, out string
	flags        []string
}

func newStallingJob(t *testing.T, behaviour string) *stallingJob {
	j := &stallingJob{t: t, runner: fakenpu.New(t), scratch: t.TempDir(), out: t.TempDir()}
	j.runner.Write("bin/stall", stall)
	j.repo = testrig.NewRepo(t)
	j.repo.CopyExamples()
	j.repo.Write(".opdev.yml", stallingPolicy)
	j.repo.Write(swishCases, stallingCases)
	j.repo.Commit("Add the examples")
	fakenpu.Behave(j.repo, "swish", behaviour)
	return j
}

func (j *stallingJob) command(stage string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(testrig.Programs(j.t), "opdev-action"), "run", "--base", "main", "--out", j.out, "--repair", "stall repair")
	cmd.Args = append(cmd.Args, j.flags...)
	cmd.Dir, cmd.Env = j.repo.Dir, slices.Concat(j.runner.Env, testrig.GitEnv, []string{"TMPDIR=" + j.scratch, "STALL=" + stage})
	return cmd
}

// startUntil starts the run, and returns once it is stuck in a stage.
func (j *stallingJob) startUntil(stage string) *exec.Cmd {
	j.t.Helper()
	cmd := j.command(stage)
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		j.t.Fatal(err)
	}
	j.t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	if !eventually(func() bool { return exists(j.runner.Dir, "stalled") || j.verdict() != "" && j.verdict() != oldVerdict }) || !exists(j.runner.Dir, "stalled") {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		j.t.Fatalf("the run did not get to %s:\n%s", stage, &output)
	}
	return cmd
}

const oldVerdict = "that of an earlier run"

func (j *stallingJob) verdict() string {
	var res struct{ Verdict string }
	if data, err := os.ReadFile(filepath.Join(j.out, resultFile)); err == nil && json.Unmarshal(data, &res) != nil {
		return "half written"
	}
	return res.Verdict
}

// leftovers returns the job's temporary files and processes.
func (j *stallingJob) leftovers() []string {
	left, _ := filepath.Glob(filepath.Join(j.scratch, "*"))
	environs, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environs {
		if environ, _ := os.ReadFile(path); bytes.Contains(environ, []byte("HOME="+j.runner.Dir+"\x00")) {
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
			left = append(left, string(command))
		}
	}
	return left
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

func eventually(done func() bool) bool {
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}

// letChildrenHangUp undoes nohup for the children that start from now on. They inherit a signal that is ignored, but not one that is caught.
func letChildrenHangUp() {
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
}

func TestTheHangUpIsTestedUnderNohupToo(t *testing.T) {
	t.Parallel()
	testrig.Python(t)
	out, err := exec.Command(testrig.Tool(t, "nohup"), os.Args[0], "-test.v", "-test.run=^TestAnInterruptedRunLeavesNothingAndIsNoPass$/^build$").CombinedOutput()
	if err != nil || !bytes.Contains(out, []byte("--- PASS: TestAnInterruptedRunLeavesNothingAndIsNoPass/build")) {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestAnInterruptedRunLeavesNothingAndIsNoPass(t *testing.T) {
	letChildrenHangUp()
	for _, test := range []struct {
		stage, behaviour string
		signal           syscall.Signal
		code             int
		verdict          string
	}{
		{"build", "none", syscall.SIGHUP, 3, "error"},
		{"tests", "none", syscall.SIGKILL, -1, ""},
		{"precision", "none", syscall.SIGINT, 3, "error"},
		{"base", "none", syscall.SIGTERM, 3, "error"},
		{"profile", "none", syscall.SIGTERM, 3, "error"},
		{"repair", "compile-error", syscall.SIGINT, 1, "fail"},
	} {
		t.Run(test.stage, func(t *testing.T) {
			t.Parallel()
			j := newStallingJob(t, test.behaviour)
			if err := os.WriteFile(filepath.Join(j.out, resultFile), []byte(`{"verdict": "`+oldVerdict+`"}`), 0o644); err != nil {
				t.Fatal(err)
			}
			cmd := j.startUntil(test.stage)
			if second := j.repo.Run(nil, "opdev-action", "run", "--out", j.out); second.Code != 3 || !strings.Contains(second.Stderr, "another run") {
				t.Errorf("a second run into the same folder: %s", second)
			}
			if err := cmd.Process.Signal(test.signal); err != nil {
				t.Fatal(err)
			}
			_ = cmd.Wait() // its code is judged below
			if cmd.ProcessState.ExitCode() != test.code || j.verdict() != test.verdict {
				t.Errorf("%s, with the verdict %q", cmd.ProcessState, j.verdict())
			}
			if test.signal == syscall.SIGKILL {
				eventually(func() bool { return j.leftovers() == nil })
			}
			if left := j.leftovers(); left != nil {
				t.Errorf("left: %q", left)
			}
		})
	}
}

func TestARunOutlastsItsReader(t *testing.T) {
	t.Parallel()
	j := newStallingJob(t, "compile-error")
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	cmd := j.command("none")
	cmd.Stdout, cmd.Stderr = writer, writer
	if _ = cmd.Run(); !cmd.ProcessState.Exited() || cmd.ProcessState.Success() || j.verdict() != "fail" || j.leftovers() != nil {
		t.Errorf("%s, with the verdict %q; left: %q", cmd.ProcessState, j.verdict(), j.leftovers())
	}
}

func TestASecondRunDoesNotBuildOverTheFirst(t *testing.T) {
	t.Parallel()
	j := newStallingJob(t, "none")
	first := j.startUntil("tests")
	second := j.repo.Run(append(j.runner.Env, "OPDEV_LEASE_WAIT=0s"), "opdev-action", "run", "--op", "swish", "--retry-pause", "0", "--out", t.TempDir())
	if second.Code != 3 || !strings.Contains(second.Stdout, "did not give back the checkout") {
		t.Error(second)
	}
	_, _ = first.Process.Signal(syscall.SIGTERM), first.Wait()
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
