package npu

import (
	"archive/zip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/disk"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/testing/testrig/fakenpu"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

var ctx = context.Background()

func open(t *testing.T, runner *fakenpu.Runner) device.Device {
	t.Helper()
	// These tests run no operator, and a torch that is only a name starts at once.
	runner.Write("toolkit/python/torch/__init__.py", "class npu:\n    is_initialized = bool\nclass ops:\n    load_library = print\n")
	runner.Write("toolkit/python/torch_npu/__init__.py", "")
	dev, err := Open(ctx, device.Options{Env: append(runner.Env, "GITHUB_TOKEN=secret"), OutDir: t.TempDir(), WorkDir: testrig.TempDir(t), Progress: t.Logf})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { dev.Close() })
	return dev
}

// library makes a repository with the operators a and b, and the files of the archive.
func library(t *testing.T, archive string) *testrig.Repo {
	repo := testrig.NewRepo(t)
	repo.Unpack("-- csrc/ops/a/op_kernel/a.cpp --\n-- csrc/ops/b/op_kernel/b.cpp --\n" + archive)
	return repo
}

func target(t *testing.T, repo *testrig.Repo, name string) device.Target {
	t.Helper()
	files, err := view.Walk(os.DirFS(repo.Dir))
	if err != nil {
		t.Fatal(err)
	}
	settings, err := config.Load(files, nil)
	if err != nil {
		t.Fatal(err)
	}
	return device.Target{Operator: &project.Operator{Project: project.New(files, settings), Name: name, Dir: "csrc/ops/" + name}, Dir: repo.Dir}
}

func expect[Stage outcome.Stage | result.Stage](t *testing.T, either Stage, status result.Status, says string) {
	t.Helper()
	stage := message.Convert[result.Stage](either, message.English)
	if said := fmt.Sprint(stage.Reason, stage.Diagnosis); stage.Status != status || !strings.Contains(said, says) {
		t.Errorf("got %s: %s\nwant %s: %s", stage.Status, said, status, says)
	}
}

func writeWheel(t *testing.T, path string, names ...string) {
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	archive := zip.NewWriter(file)
	defer archive.Close()
	for _, name := range names {
		if _, err := archive.Create(name); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(*fakenpu.Runner, *device.Options){
		"ASCEND_HOME_PATH":                  func(r *fakenpu.Runner, _ *device.Options) { r.Remove("toolkit/set_env.sh") },
		"has no torch_npu":                  func(r *fakenpu.Runner, _ *device.Options) { r.Remove("toolkit/python") },
		"npu-smi info failed":               func(r *fakenpu.Runner, _ *device.Options) { r.Write("bin/npu-smi", "#!/bin/sh\nexit 9") },
		"but the runner has an Ascend910B3": func(_ *fakenpu.Runner, o *device.Options) { o.Chip = "Ascend310P3" },
	} {
		runner := fakenpu.New(t)
		options := device.Options{Env: runner.Env, WorkDir: t.TempDir()}
		spoil(runner, &options)
		if _, err := Open(ctx, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if first := describe("Ascend910B"); first.SoC != "Ascend910B" || first.CatlassArch != "" {
		t.Errorf("the first-generation chip is taken for %+v", first)
	}
}

func TestOneBuildServesItsRoot(t *testing.T) {
	t.Parallel()
	dev := open(t, fakenpu.New(t))
	repo := library(t, `-- build.sh --
echo "$1 ${GITHUB_TOKEN:-no token} ${BUILD_CATLASS_MODULE:-off}" >> runs
if [ ! -e tried ]; then touch tried; echo 'No space left on device'; exit 1; fi
mkdir -p output; cp made.zip output/new.whl
-- output/old.whl --
`)
	writeWheel(t, filepath.Join(repo.Dir, "made.zip"), "ops/__init__.py", "ops/lib.so", "tests/__init__.py", "x.data/platlib/more.py", "x.dist-info/RECORD")
	before := disk.Modified(filepath.Join(repo.Dir, "output/old.whl"))

	_, stage := dev.Build(ctx, target(t, repo, "a"))
	expect(t, stage, result.Error, "disk is full")
	built, stage := dev.Build(ctx, target(t, repo, "a"))
	expect(t, stage, result.Pass, "")
	b := target(t, repo, "b")
	_, stage = dev.Build(ctx, b)
	expect(t, stage, result.Pass, "")
	expect(t, dev.BuildRoot(ctx, repo.Dir, b.Operator.Root(), []string{"csrc/loose.cpp"}), result.Pass, "")

	if runs := repo.Read("runs"); runs != strings.Repeat("Ascend910B3 no token off\n", 2) {
		t.Errorf("the builds were:\n%s", runs)
	}
	if r := built.Runtime; fmt.Sprint(r.Imports) != "[ops more]" || strings.HasPrefix(r.PythonPath[0], repo.Dir) || environ.Get(r.Env, "ASCEND_RT_VISIBLE_DEVICES") != "0" {
		t.Errorf("%+v", r)
	}
	if after := disk.Modified(filepath.Join(repo.Dir, "output/old.whl")); !after.Equal(before) {
		t.Errorf("the old wheel is left with the date %s", after)
	}
}

func TestOnlyWhatTheBuildMadeIsLoaded(t *testing.T) {
	t.Parallel()
	dev := open(t, fakenpu.New(t))
	const compileError = "echo csrc/ops/a/op_kernel/a.cpp:4:1: error: no"
	for _, test := range []struct {
		build  string
		status result.Status
		says   string
	}{
		{"command: 'true'", result.Error, "output/lib.so was there before the build"},
		{"command: 'true', wheel: '*.whl'", result.Error, "made nothing that matches *.whl"},
		{"command: 'true', python_path: ., imports: [output]", result.Error, "was there before"},
		{"command: '" + compileError + "'", result.Fail, "exited with 0 after an error: error: no"},
		{"command: '" + compileError + "; cp bare.zip output/a.whl'", result.Fail, "a.cpp 4"},
		{"command: '" + compileError + "; python -m zipfile -c output/a.whl output/lib.so'", result.Fail, "a.cpp 4"},
		{"command: 'echo /tmp/probe.cpp:1:1: error: no; touch output/lib.so'", result.Pass, ""},
		{"command: 'cp escape.zip output/a.whl'", result.Fail, "cannot be unpacked"},
		{"command: 'false | cat; touch output/lib.so'", result.Fail, "exit status 1"},
		{"command: 'sleep 60', timeout: 100ms", result.Error, "time limit"},
		{"command: 'echo Target a supports only Ascend910B1; exit 1'", result.Fail, "`command`"},
		{"env: {A: b}", result.Error, "there is no build.sh"},
		{"command: '[ output/lib.so -nt source ] || touch output/lib.so'", result.Pass, ""},
		{"command: '[ $A = for-Ascend910B3 ]; touch ../b.so', dir: csrc, library: ../*.so, env: {A: for-$SOC_VERSION}", result.Pass, ""},
	} {
		repo := library(t, "-- source --\n-- output/lib.so --\n-- .opdev.yml --\nbuilds: [{paths: csrc, "+test.build+"}]")
		writeWheel(t, filepath.Join(repo.Dir, "bare.zip"), "ops/__init__.py")
		writeWheel(t, filepath.Join(repo.Dir, "escape.zip"), "a.py", "a.py")
		if err := os.Chtimes(filepath.Join(repo.Dir, "source"), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
		built, stage := dev.Build(ctx, target(t, repo, "a"))
		if expect(t, stage, test.status, test.says); (len(built.Runtime.Libraries) == 1) != (test.status == result.Pass) {
			t.Errorf("%s: loads %v", test.build, built.Runtime.Libraries)
		}
	}
}

func TestALibraryThatAnotherBuildReplacedIsMadeAgain(t *testing.T) {
	t.Parallel()
	dev := open(t, fakenpu.New(t))
	repo := library(t, "-- output/lib.so --\n-- .opdev.yml --\nbuilds:\n- {paths: a, command: echo a > output/lib.so}\n- {paths: b, command: sleep 0.05; echo b > output/lib.so}")
	for _, name := range []string{"a", "b", "a"} {
		if _, stage := dev.Build(ctx, target(t, repo, name)); stage.Status != result.Pass || repo.Read("output/lib.so") != name+"\n" {
			t.Errorf("%s would load the library of %s: %+v", name, repo.Read("output/lib.so"), stage)
		}
	}
}

func TestAVariableThatIsWithheldIsNamed(t *testing.T) {
	t.Parallel()
	repo := library(t, "-- .opdev.yml --\nbuilds: [{paths: a, command: touch a.so, library: a.so, env: {TILING_KEY: '1', JOBS: '2', TRITON_INTERPRET: '1'}}]")
	built, stage := open(t, fakenpu.New(t)).Build(ctx, target(t, repo, "a"))
	if len(stage.Warnings) != 2 || !strings.HasPrefix(stage.Warnings[0].String(), "TILING_KEY") || environ.Get(built.Runtime.Env, "TRITON_INTERPRET") != "" {
		t.Errorf("%+v", stage)
	}
}

// Whatever else a command prints, a summary of failed tests is never lost.
func FuzzUnittestOutcomes(f *testing.F) {
	f.Add("Ran 2 tests in 0.1s\n\nOK (skipped=1)", "Ran 0 tests in 0s\n\nNO TESTS RAN", true)
	f.Fuzz(func(t *testing.T, before, after string, colour bool) {
		verdict := map[bool]string{false: "FAILED (failures=1)", true: "\x1b[1;31mFAILED\x1b[0m (failures=1)"}[colour]
		if got := unittestOutcomes(before + "\n---\nRan 3 tests in 0.2s\n\n" + verdict + "\n" + after); !got.has(failed) {
			t.Errorf("%+v", got)
		}
	})
}

func TestCatlass(t *testing.T) {
	t.Parallel()
	runner := fakenpu.New(t)
	for _, clone := range []string{"catlass", "third_party/catlass"} {
		dev := open(t, runner)
		files := `-- csrc/ops/catlass_mm/op_kernel/k.cpp --
-- build.sh --
set -e; ls ` + clone + `/include/catlass.hpp; "$ASCEND_BUILD_PYTHON" -c pass
mkdir -p output; echo $BUILD_CATLASS_MODULE $CATLASS_ARCH $ASCEND_RUNTIME_PATH | tee -a runs > output/lib.so
`
		head, base := library(t, files+"-- "+clone+"/include/catlass.hpp --\n"), library(t, files)
		// As an export does, the base lies in the scratch folder.
		export := filepath.Join(dev.(*npu).options.WorkDir, "base")
		if err := os.Rename(base.Dir, export); err != nil {
			t.Fatal(err)
		}
		base.Dir = export
		for _, repo := range []*testrig.Repo{head, base} {
			for _, name := range []string{"a", "catlass_mm"} {
				_, stage := dev.Build(ctx, target(t, repo, name))
				expect(t, stage, result.Pass, "")
			}
			if runs := repo.Read("runs"); runs != "ON 2201 "+runner.Toolkit+"/runtime\n" {
				t.Errorf("the builds were:\n%s", runs)
			}
		}
		if _, stage := dev.Build(ctx, target(t, library(t, files), "a")); stage.Status == result.Pass {
			t.Error("a link to the clone was put into a work tree")
		}
		if err := dev.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTritonIsImportedFromTheTree(t *testing.T) {
	t.Parallel()
	runner, repo := fakenpu.New(t), library(t, "-- python/lib/__init__.py --\n-- python/lib/norm/add.py --\n")
	add := target(t, repo, "add")
	add.Operator.Module = "python/lib/norm/add.py"
	_, stage := open(t, runner).Build(ctx, add)
	expect(t, stage, result.Error, "has no triton-ascend")
	runner.Install("triton-ascend", "3.2.0")
	built, _ := open(t, runner).Build(ctx, add)
	if r := built.Runtime; r.Module != "lib.norm.add" || r.PythonPath[0] != repo.Dir+"/python" {
		t.Errorf("%+v", r)
	}
}

func TestNoTestRunIsNoPass(t *testing.T) {
	t.Parallel()
	dev := open(t, fakenpu.New(t))
	const (
		own        = "-- tests/test_a.py --\n"
		configured = "-- .opdev.yml --\ntests:\n- operators: a\n  "
		unittest   = "-- t.py --\nimport unittest\nclass T(unittest.TestCase):\n    def test(self): "
		documents  = "-- csrc/ops/a/test/a-test-cases.md --\n~~~python\nSUPPORTED_DTYPES = [torch.half]\nTEST_SHAPES = [('a', 'b', (1,))]\ndef CPU_REF(x): return x\n~~~\n"
		example    = "-- csrc/ops/a/README.md --\n# a\n\n## Example\n\n~~~python\nimport torch\n1 / 0\n~~~\n"
	)
	for _, test := range []struct {
		files  string
		status result.Status
		says   string
	}{
		{"", result.Unverified, "no test_a.py"},
		{own + "import os\ndef test(): assert os.environ['ASCEND_RT_VISIBLE_DEVICES'] == '0' and 'GITHUB_TOKEN' not in os.environ", result.Pass, ""},
		{own + "def test():\n    assert 1 == 2", result.Fail, "tests/test_a.py 2"},
		{own + "import pytest\ndef test(): pytest.skip()", result.Fail, "1 skipped (tests/test_a.py::test)"},
		{own + "print('PASS')", result.Fail, "it holds no test"},
		{own + "import os\ndef test_1(): pass\ndef test_2(): os._exit(0)", result.Fail, "before its last test"},
		{own + "def test(): assert 0\n" + configured + "command: python -m pytest || true", result.Fail, "the tests failed"},
		{configured + "command: echo 3 passed", result.Error, "script: true"},
		{configured + "command: '[ $ASCEND_RT_VISIBLE_DEVICES = 0,1 ]'\n  script: true\n  devices: 2", result.Pass, ""},
		{configured + "command: 'true'\n  devices: 3", result.Error, "this runner has 2"},
		{configured + "command: sleep 60\n  timeout: 100ms", result.Error, "time limit"},
		{unittest + "pass\n" + configured + "command: python -m unittest t", result.Pass, ""},
		{unittest + "self.skipTest('')\n" + configured + "command: python -m unittest t", result.Fail, "skipped"},
		{unittest + "assert 0\n    test = unittest.expectedFailure(test)\n" + configured + "command: python -m unittest t", result.Fail, "expected to fail"},
		{"-- t.py --\nassert 0\n" + configured + "command: python t.py\n  script: true\nbuilds: [{paths: a, env: {PYTHONOPTIMIZE: '1'}}]", result.Fail, "AssertionError"},
		{example, result.Unverified, ""},
		{documents + example, result.Fail, "csrc/ops/a/README.md 7"},
	} {
		repo := library(t, "-- build.sh --\nmkdir output; touch output/lib.so\n"+test.files)
		built, stage := dev.Build(ctx, target(t, repo, "a"))
		if expect(t, stage, result.Pass, ""); !t.Failed() {
			expect(t, dev.(device.Tester).Test(ctx, built), test.status, test.says)
		}
	}
}
