package actioncli

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

const (
	oldKernel = "csrc/ops/old/op_kernel/old.cpp"
	oldHeader = "csrc/utils/sizes.h"
)

// treeRig is a commit that changes an operator without cases, so that only the tree decides.
type treeRig struct {
	*testrig.Repo
	t   *testing.T
	env []string
	// duringBuild is what happens to the tree while a run is under way.
	duringBuild func()
}

func newTreeRig(t *testing.T) *treeRig {
	t.Parallel()
	r := &treeRig{Repo: testrig.NewRepo(t), t: t, duringBuild: func() {}}
	r.Write(".gitignore", "/ignored/\n")
	r.Write("build.sh", "true\n")
	r.Write("config.ini", "version=0\n")
	r.Write(oldHeader, "constexpr int size = 1;\n")
	r.Write(oldKernel, "#include \"../../../utils/sizes.h\"\nextern \"C\" __global__ __aicore__ void old(GM_ADDR x) {}\n")
	r.Write("csrc/ops/old/op_host/old.cpp", "void host() {}\n")
	r.Commit("Add an operator")
	r.Git("checkout", "-qb", "change")
	r.edit(oldKernel)
	r.Commit("Change it")
	return r
}

func (r *treeRig) edit(name string) { r.Write(name, r.Read(name)+"// An edit.\n") }

func (r *treeRig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// busyBuild is the stand-in NPU with a build during which something happens.
type busyBuild struct {
	standIn
	rig *treeRig
}

func (b busyBuild) Build(ctx context.Context, target device.Target) (device.Built, outcome.Stage) {
	b.rig.duringBuild()
	return b.standIn.Build(ctx, target)
}

func (r *treeRig) openDevice(context.Context, device.Options) (device.Device, error) {
	return busyBuild{rig: r}, nil
}

func (r *treeRig) expect(code int, words string, args ...string) {
	r.t.Helper()
	var out bytes.Buffer
	app := &cli.App{Stdout: &out, Stderr: &out, Env: slices.Concat(testrig.GitEnv, r.env, []string{"PATH=" + os.Getenv("PATH")}), Dir: r.Dir, Now: time.Now}
	got := cli.Run(r.t.Context(), app, command(app, devices{result.NPU: r.openDevice}), append(args, "--base", "main", "--publish=false"))
	if got != code || !strings.Contains(strings.Join(strings.Fields(out.String()), " "), words) {
		r.t.Fatalf("%s: want exit %d with %q, got exit %d\n%s", args, code, words, got, &out)
	}
}

func (r *treeRig) run()      { r.t.Helper(); r.expect(0, "", "run") }
func (r *treeRig) accepted() { r.t.Helper(); r.expect(0, "old", "report", "opdev-out") }

func (r *treeRig) refused(name string) {
	r.t.Helper()
	r.expect(3, "differs from this one in "+name+";", "report", "opdev-out")
}

// reset leaves the commit, and the ignored output folders.
func (r *treeRig) reset() {
	r.Git("reset", "-q", "--hard")
	r.Git("clean", "-qfd")
}

func TestAResultIsOnlyForTheTreeThatRan(t *testing.T) {
	r := newTreeRig(t)
	r.edit(oldKernel)
	r.run()
	r.accepted()
	r.Git("add", "-A")
	r.accepted()
	r.Git("stash", "-q")
	r.refused(oldKernel)

	r.run()
	r.Git("stash", "pop", "-q")
	r.refused(oldKernel)
}

func TestWhatMakesAnotherTree(t *testing.T) {
	r := newTreeRig(t)
	for _, name := range []string{"csrc/utils/new.h", "conftest.py", "csrc/ops/old/test/data.json", "数据/x y.npy", "config.ini"} {
		r.Write(name, "// Not committed.\n")
		r.run()
		r.reset()
		r.refused(name)
	}
	r.Git("rm", "-q", "config.ini")
	r.run()
	r.reset()
	r.refused("config.ini")

	for _, mark := range []string{"assume-unchanged", "skip-worktree"} {
		r.Git("update-index", "--"+mark, oldHeader)
		r.edit(oldHeader)
		r.run()
		r.Git("update-index", "--no-"+mark, oldHeader)
		r.reset()
		r.refused(oldHeader)
	}
}

func TestWhatMakesNoOtherTree(t *testing.T) {
	r := newTreeRig(t)
	leftovers := []string{
		"ignored/a.h", "build/autogen/a.cpp", "run.log", "nohup.out", "notes.txt", "fusion_result.json", "kernel_meta_1/a.py", "x.egg-info/setup.cfg",
		".cache/a.py", "env/lib/site-packages/a.py", "third_party/catlass/a.h", "csrc/ops/old/test/__pycache__/a.pyc", "csrc/ops/old/.old.cpp.swp",
		"csrc/ops/old/test/old_precision_report.md", "tests/earlier/result.json", "tests/earlier/logs/a.txt",
	}
	for _, name := range leftovers {
		r.Write(name, "\n")
	}
	r.must(os.Chmod(filepath.Join(r.Dir, "build.sh"), 0o755))
	r.Write(oldHeader, strings.ReplaceAll(r.Read(oldHeader), "\n", "\r\n"))
	r.run()
	r.reset()
	r.accepted()

	// Downloaded artifacts and an output folder, neither with a .gitignore, where other files would count.
	r.Write("tests/downloads/npu/result.json", r.Read("opdev-out/result.json"))
	r.Write("tests/downloads/npu/captures/a/op_summary.csv", "\n")
	r.Write("tests/merged/logs/earlier.txt", "\n")
	r.expect(0, "old", "report", "tests/downloads", "--out", "tests/merged")
	r.must(os.RemoveAll(filepath.Join(r.Dir, "tests")))
	r.Write("tests/result (2).json", r.Read("opdev-out/result.json"))
	r.expect(0, "old", "report", "tests/result (2).json")
}

func TestWhatARunWritesMakesNoOtherTree(t *testing.T) {
	r := newTreeRig(t)
	builds := 0
	r.duringBuild = func() {
		builds++
		for _, name := range []string{"config.ini", "python/_version.py", "csrc/ops/old/test/old_cases.txt"} {
			r.Write(name, "# Build "+strings.Repeat("I", builds)+"\n")
		}
	}
	for range 2 {
		r.run()
		r.accepted()
	}
	r.Write("python/_version.py", "# A person's.\n")
	r.refused("python/_version.py")
	r.reset()
	r.accepted()
}

func TestASourceEditedDuringTheRunIsNoPass(t *testing.T) {
	r := newTreeRig(t)
	for _, name := range []string{oldKernel, oldHeader, "build.sh"} {
		r.duringBuild = func() { r.edit(name) }
		r.expect(3, name+" changed during the run", "run")
		r.expect(3, name, "report", "opdev-out")
		r.reset()
		r.expect(3, name+" changed during the run", "report", "opdev-out")
	}

	longAgo := time.Now().Add(-time.Hour)
	r.must(os.Chtimes(filepath.Join(r.Dir, oldKernel), longAgo, longAgo))
	r.duringBuild = func() {
		r.edit(oldKernel)
		r.Git("checkout", "-q", "--", oldKernel)
	}
	r.expect(3, oldKernel+" changed during the run", "run")

	// In a job only the build can have done it, and builds do touch sources and edit build files.
	r.env = []string{"GITLAB_CI=true"}
	r.duringBuild = func() {
		r.Write(oldKernel, r.Read(oldKernel))
		r.edit("build.sh")
	}
	r.run()
	r.reset()
	r.accepted()
	r.duringBuild = func() { r.edit(oldKernel) }
	r.expect(3, oldKernel+" changed during the run", "run")
}

func TestAResultWithoutATreeIsJudgedAsBefore(t *testing.T) {
	r := newTreeRig(t)
	r.edit(oldKernel)
	r.run()
	r.reset()
	var document map[string]any
	r.must(json.Unmarshal([]byte(r.Read("opdev-out/result.json")), &document))
	store := func() {
		data, err := json.Marshal(document)
		r.must(err)
		r.Write("opdev-out/result.json", string(data))
	}
	tree, _ := document["tree"].(map[string]any)
	delete(tree, "uncommitted")
	store()
	r.expect(3, "is from another work tree", "report", "opdev-out")
	delete(document, "tree")
	store()
	r.accepted()
}

func TestWrittenReportsMakeNoOtherTree(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, func(repo *testrig.Repo) { repo.Write(".opdev.yml", "devices: [cpu]\n") })
	touchKernel(repo)
	repo.Commit("Explain swish")
	if outcome := repo.Run(nil, "opdev-action", append([]string{"run"}, onCPU("--write-reports")...)...); outcome.Code != 0 || repo.Git("status", "--short") == "" {
		t.Fatalf("no reports were written: %s", outcome)
	}
	for range 2 {
		if outcome := repo.Run(nil, "opdev-action", "report", "--base", "main", "opdev-out"); outcome.Code != 0 {
			t.Error(outcome)
		}
		repo.Git("clean", "-qfd")
	}
}
