package doctor

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

func TestAReadyMachine(t *testing.T) {
	t.Parallel()
	runner, repo := fakenpu.New(t), testrig.NewRepo(t)
	runner.Install("triton-ascend", "3.2.0")
	out := repo.Run(runner.Env, "opdev-action", "doctor", "--save", "seen.txt")
	if out.Code != 0 || strings.Count(out.Stdout, "ok       ") != 11 || !strings.Contains(out.Stdout, "msprof times torch.add at 9.") {
		t.Fatal(out)
	}
	for _, want := range []string{"ASCEND_HOME_PATH=~/toolkit", "910B3", "Task Duration(us)"} {
		if !strings.Contains(repo.Read("seen.txt"), want) {
			t.Errorf("the saved report lacks %q", want)
		}
	}
}

func TestAProfilerThatOnlySeesTheFirstDeviceIsFound(t *testing.T) {
	t.Parallel()
	runner := fakenpu.New(t)
	runner.Inject(fakenpu.UntranslatedIDs, 10)
	out := testrig.NewRepo(t).Run(runner.Env, "opdev-action", "doctor")
	if out.Code != 3 || !strings.Contains(out.Stdout, "using device 1 of") || !strings.Contains(out.Stdout, "a container that has only one device") {
		t.Error(out)
	}
}

func TestABrokenMachineIsExplainedWithoutSecrets(t *testing.T) {
	t.Parallel()
	runner := fakenpu.New(t)
	runner.Remove("toolkit/bin/msprof")
	runner.Write("toolkit/python/torch/__init__.py", "")
	runner.Write("toolkit/python/torch_npu/__init__.py", `print("using tok-123456 for https://me:hunter2@mirror.example/")
raise ImportError("libhccl.so: cannot open shared object file")`)
	runner.Env = append(runner.Env, "GITHUB_TOKEN=tok-123456", "OPDEV_MODEL_API_KEY=short", "DATABASE=unlisted", "ASCEND_NOTE=tok-123456")
	report, _ := Examine(context.Background(), result.NPU, device.Options{Env: runner.Env, OutDir: t.TempDir(), WorkDir: t.TempDir()}, func(message.Message) {})
	var states []state
	for _, check := range report.checks {
		states = append(states, check.state)
	}
	if report.Ready() || fmt.Sprint(states) != "[ok ok ok FAILED warning ok ok FAILED skipped skipped skipped]" || !strings.Contains(report.checks[3].detail.String(), "mount /usr/local/Ascend/driver") {
		t.Errorf("%v", report.checks)
	}
	saved := report.Transcript(context.Background(), "1")
	for _, secret := range []string{"tok-123456", "hunter2", "short", "unlisted", runner.Dir} {
		if strings.Contains(saved, secret) {
			t.Errorf("%s is in:\n%s", secret, saved)
		}
	}
	if !strings.Contains(saved, "using [hidden] for https://[hidden]@mirror.example/") {
		t.Errorf("the log is not in:\n%s", saved)
	}
}

func TestAContributorsMachine(t *testing.T) {
	t.Parallel()
	testrig.Tool(t, "g++")
	env := []string{"OPDEV_PYTHON=" + testrig.Python(t)}
	repo := testrig.NewRepo(t)
	if ready := repo.Run(env, "opdev-action", "doctor", "--device", "cpu"); ready.Code != 0 || strings.Count(ready.Stdout, "the right result in 3 cases") != 2 {
		t.Error(ready)
	}
	bare := repo.Run([]string{"OPDEV_PYTHON=false"}, "opdev-action", "doctor", "--device", "cpu")
	if bare.Code != 3 || !strings.Contains(bare.Stdout, "name an interpreter that has PyTorch") || !strings.Contains(bare.Stdout, "not ready for `opdev-action run --device cpu`") {
		t.Error(bare)
	}
}
