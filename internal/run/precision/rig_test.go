package precision

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

const casesPath = "csrc/ops/demo/test/demo-test-cases.md"

// shared is the one host of all tests, which would otherwise spend their time importing PyTorch.
var shared struct {
	once sync.Once
	host *worker.Host
	dir  string
	err  error
}

func TestMain(m *testing.M) {
	code := m.Run()
	if shared.host != nil {
		shared.host.Close()
	}
	os.RemoveAll(shared.dir)
	os.Exit(code)
}

func testRuntime(t testing.TB) worker.Runtime {
	return worker.Runtime{Device: "cpu", Python: testrig.Python(t), Env: append(os.Environ(), "OMP_NUM_THREADS=1")}
}

func testHost(t testing.TB) *worker.Host {
	runtime := testRuntime(t)
	shared.once.Do(func() {
		if shared.dir, shared.err = os.MkdirTemp("", "opdev-test-"); shared.err == nil {
			shared.host, shared.err = worker.StartHost(context.Background(), shared.dir, runtime)
		}
	})
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.host
}

// library is a repository with one operator, whose kernel is Python behind a real torch schema.
type library struct {
	// schema defaults to one tensor in and one out, and reference to twice the input.
	schema, reference string
	// kernel defines kernel(), and lists is the document's second fence.
	kernel, lists string
	// document replaces the whole test-case document.
	document string
	files    map[string]string
}

const (
	doubling = "def kernel(x):\n    return x + x"
	// thirty cases, some of them with a length that is no multiple of 16
	thirtyCases = `SUPPORTED_DTYPES = [torch.float16, torch.float32]
TEST_SHAPES = [("2D", "rows", (8, 16 * n + n % 2)) for n in range(1, 16)]
`
	oneCase = "SUPPORTED_DTYPES = [torch.float32]\nTEST_SHAPES = [('2D', 'rows', (8, 64))]\n"
)

func fenced(code string) string { return "```python\n" + strings.TrimSpace(code) + "\n```\n" }

func (l library) build(t testing.TB) device.Built {
	t.Helper()
	schema := cmp.Or(l.schema, "demo(Tensor x) -> Tensor")
	files := map[string]string{
		"build.sh":                       "",
		"csrc/ops/demo/op_host/demo.cpp": "",
		"csrc/register.cpp":              "TORCH_LIBRARY_FRAGMENT(lib, m) {\n  m.def(\"" + schema + "\");\n}\n",
		casesPath:                        cmp.Or(l.document, "# demo\n\n## Baseline\n\n"+fenced(cmp.Or(l.reference, "def twice(x):\n    return x * 2"))+"\n## Cases\n\n"+fenced(cmp.Or(l.lists, thirtyCases))),
		"artifact/demo_library.py": "import ctypes, os, sys, threading, time\nimport torch\n" + cmp.Or(l.kernel, doubling) +
			"\nlibrary = torch.library.Library('lib', 'FRAGMENT')\nlibrary.define('" + schema + "')\nlibrary.impl('demo', kernel, 'CompositeExplicitAutograd')\n",
	}
	for name, content := range l.files {
		files[name] = content
	}
	dir := writeTree(t, files)
	runtime := worker.Runtime{Device: "cpu", Dir: dir, PythonPath: []string{filepath.Join(dir, "artifact")}, Imports: []string{"demo_library"}}
	return device.Built{Target: device.Target{Operator: operatorIn(t, dir, "demo"), Dir: dir}, Runtime: runtime}
}

func writeTree(t testing.TB, files map[string]string) string {
	t.Helper()
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func operatorIn(t testing.TB, dir, name string) *project.Operator {
	t.Helper()
	tree, err := view.Walk(os.DirFS(dir))
	if err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(tree, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, op := range project.New(tree, cfg).Operators() {
		if op.Name == name {
			return op
		}
	}
	t.Fatalf("no operator %s", name)
	return nil
}

func withPython(t testing.TB, built device.Built) device.Built {
	runtime := testRuntime(t)
	built.Runtime.Python, built.Runtime.Env, built.Host = runtime.Python, runtime.Env, testHost(t)
	return built
}

func (l library) job(t testing.TB) Job {
	return Job{
		Head: withPython(t, l.build(t)), Seed: 7, AllowFew: true,
		Options: device.Options{OutDir: t.TempDir(), WorkDir: t.TempDir()},
	}
}

func (l library) run(t testing.TB) outcome.Precision { return run(t, l.job(t)) }

// run also checks what holds of every result.
func run(t testing.TB, job Job) outcome.Precision {
	t.Helper()
	got := Run(t.Context(), job)
	if _, err := json.Marshal(got); err != nil {
		t.Errorf("the result does not fit in JSON: %v", err)
	}
	if got.Status != result.Pass && got.Reason.IsZero() {
		t.Errorf("status %q has no reason", got.Status)
	}
	return got
}

// said is all that a stage tells its reader.
func said(stage outcome.Stage) string {
	parts := []string{stage.Reason.String(), message.Join("\n", stage.Warnings...).String()}
	if d := stage.Diagnosis; d != nil {
		parts = append(parts, d.Message.String(), d.Cause.String(), d.Remedy.String(), d.Excerpt)
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

func want(t testing.TB, got outcome.Precision, status result.Status, phrases ...string) {
	t.Helper()
	if got.Status != status {
		t.Fatalf("status is %s, want %s (%d of %d passed)\n%s", got.Status, status, got.Passed, got.Total, said(got.Stage))
	}
	for _, phrase := range phrases {
		if !strings.Contains(said(got.Stage), phrase) {
			t.Errorf("it does not say %q:\n%s", phrase, said(got.Stage))
		}
	}
}

func wantCounts(t testing.TB, got outcome.Precision, passed, total int) {
	t.Helper()
	if got.Passed != passed || got.Total != total || len(got.Cases) != total {
		t.Errorf("%d of %d passed and %d are listed, want %d of %d\n%s", got.Passed, got.Total, len(got.Cases), passed, total, said(got.Stage))
	}
}
