package cpu

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/run/precision"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

const (
	swishKernel = "csrc/ops/swish/op_kernel/swish.cpp"
	swishHost   = "csrc/ops/swish/op_host/swish.cpp"
	swishCases  = "csrc/ops/swish/test/swish-test-cases.md"
)

// shared is the one device of all tests, which would otherwise spend their time importing PyTorch.
var shared struct {
	once    sync.Once
	device  device.Device
	options device.Options
	err     error

	mu       sync.Mutex
	progress []string
}

func TestMain(m *testing.M) {
	code := m.Run()
	if shared.device != nil {
		shared.device.Close()
	}
	os.RemoveAll(shared.options.WorkDir)
	os.Exit(code)
}

func testDevice(t testing.TB) device.Device {
	t.Helper()
	python := testrig.Python(t)
	testrig.Tool(t, "g++")
	shared.once.Do(func() {
		var dir string
		if dir, shared.err = os.MkdirTemp("", "opdev-test-"); shared.err != nil {
			return
		}
		shared.options = device.Options{Python: python, Env: os.Environ(), OutDir: dir, WorkDir: dir, Progress: func(format string, args ...any) {
			shared.mu.Lock()
			defer shared.mu.Unlock()
			shared.progress = append(shared.progress, fmt.Sprintf(format, args...))
		}}
		shared.device, shared.err = Open(context.Background(), shared.options)
	})
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.device
}

// compiledBy returns the sources that are compiled while do runs.
func compiledBy(do func()) []string {
	shared.progress = nil
	do()
	var sources []string
	for _, line := range shared.progress {
		if source, ok := strings.CutPrefix(line, "compiling csrc/"); ok {
			sources = append(sources, "csrc/"+source)
		}
	}
	slices.Sort(sources)
	return sources
}

func examples(t testing.TB) *testrig.Repo {
	repo := testrig.NewRepo(t)
	repo.CopyExamples()
	return repo
}

func hosts(t testing.TB) *testrig.Repo { return unpacked(t, "hosts") }

func unpacked(t testing.TB, name string) *testrig.Repo {
	t.Helper()
	archive, err := os.ReadFile("testdata/" + name + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	repo := testrig.NewRepo(t)
	repo.Unpack(string(archive))
	return repo
}

func projectIn(t testing.TB, repo *testrig.Repo) *project.Project {
	t.Helper()
	tree, err := view.Walk(os.DirFS(repo.Dir))
	if err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(tree, nil)
	if err != nil {
		t.Fatal(err)
	}
	return project.New(tree, cfg)
}

func targetIn(t testing.TB, repo *testrig.Repo, name string) device.Target {
	t.Helper()
	operators := projectIn(t, repo).Operators()
	i := slices.IndexFunc(operators, func(op *project.Operator) bool { return op.Name == name })
	if i < 0 {
		t.Fatalf("no operator is named %s", name)
	}
	return device.Target{Operator: operators[i], Dir: repo.Dir}
}

func buildIn(t testing.TB, repo *testrig.Repo, name string) (device.Built, outcome.Stage) {
	t.Helper()
	return testDevice(t).Build(t.Context(), targetIn(t, repo, name))
}

func mustBuild(t testing.TB, repo *testrig.Repo, name string) device.Built {
	t.Helper()
	built, stage := buildIn(t, repo, name)
	if stage.Status != result.Pass {
		t.Fatalf("the build ends as %s: %s\n%+v", stage.Status, stage.Reason, stage.Diagnosis)
	}
	return built
}

func runIn(t testing.TB, repo *testrig.Repo, name string) outcome.Precision {
	t.Helper()
	built := mustBuild(t, repo, name)
	// A shorter case_timeout would do the same, but on a busy machine it runs out first.
	for i, entry := range built.Runtime.Env {
		built.Runtime.Env[i] = strings.Replace(entry, `"max_seconds":60,`, `"max_seconds":0.5,`, 1)
	}
	return precision.Run(t.Context(), precision.Job{Head: built, Seed: 1, AllowFew: true, Options: shared.options})
}

// lineOf returns the number of the first line of a file that holds the text.
func lineOf(t testing.TB, repo *testrig.Repo, name, text string) int {
	t.Helper()
	before, _, found := strings.Cut(repo.Read(name), text)
	if !found {
		t.Fatalf("%s does not hold %q", name, text)
	}
	return strings.Count(before, "\n") + 1
}
