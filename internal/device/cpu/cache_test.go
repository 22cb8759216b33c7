package cpu

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

func openWithOwnCache(t *testing.T) (device.Device, error) {
	t.Helper()
	d, err := Open(t.Context(), device.Options{Python: testrig.Python(t), Env: os.Environ(), OutDir: t.TempDir(), WorkDir: t.TempDir()})
	if err == nil {
		t.Cleanup(func() { d.Close() })
	}
	return d, err
}

// alter replaces the text of each file of the cache that a pattern matches.
func alter(t *testing.T, home, pattern, text string) {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(home, "opdev/cpu", pattern))
	if len(names) == 0 {
		t.Fatalf("the cache has no %s", pattern)
	}
	for _, name := range names {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDamageToTheCacheIsNotTheAuthors(t *testing.T) {
	testrig.Tool(t, "g++")
	home, repo := t.TempDir(), examples(t)
	t.Setenv("XDG_CACHE_HOME", home)
	compile := func() outcome.Stage {
		d, err := openWithOwnCache(t)
		if err != nil {
			t.Fatal(err)
		}
		return d.BuildRoot(t.Context(), repo.Dir, projectIn(t, repo).RootOf(swishKernel), []string{swishKernel})
	}
	if stage := compile(); stage.Status != result.Pass {
		t.Fatal(stage.Reason)
	}
	alter(t, home, "python-*/facts.json", "{")
	alter(t, home, "emulation-*/include/kernel_operator.h", "")
	alter(t, home, "headers-*/opdev/launcher.h", "#error")
	repo.Write(swishKernel, repo.Read(swishKernel)+"\n// edited\n")
	if stage := compile(); stage.Status != result.Pass {
		t.Errorf("%s: %s", stage.Status, stage.Reason)
	}
}

func TestWhatIsCompiledAgainstDamagedHeadersIsNotKept(t *testing.T) {
	testrig.Tool(t, "g++")
	home, repo := t.TempDir(), examples(t)
	t.Setenv("XDG_CACHE_HOME", home)
	d, err := openWithOwnCache(t)
	if err != nil {
		t.Fatal(err)
	}
	emulating := d.(*cpu)
	b, err := emulating.newBuild(t.Context(), repo.Dir, projectIn(t, repo).RootOf(swishKernel), nil, emulating.chipFor(projectIn(t, repo).Config.For("", "")))
	if err != nil {
		t.Fatal(err)
	}
	alter(t, home, "emulation-*/include/kernel_operator.h", "")
	if stage := stageOf(b.compile(t.Context(), []string{swishKernel})); stage.Status != result.Error || stage.Diagnosis.Fault != result.FaultRunner {
		t.Errorf("%s: %s", stage.Status, stage.Reason)
	}
	if stage := d.BuildRoot(t.Context(), repo.Dir, b.root, []string{swishKernel}); stage.Status != result.Pass {
		t.Errorf("the next build: %s: %s", stage.Status, stage.Reason)
	}
}

func TestAHomeThatCannotBeWrittenIsNamed(t *testing.T) {
	// Permissions do not stop root, but nobody can make a folder inside a file.
	for _, home := range []string{os.DevNull, ""} {
		t.Setenv("XDG_CACHE_HOME", "")
		t.Setenv("HOME", home)
		_, err := openWithOwnCache(t)
		if err == nil || !strings.Contains(err.Error(), "set XDG_CACHE_HOME") || !strings.Contains(err.Error(), home) {
			t.Errorf("with HOME=%s: %v", home, err)
		}
	}
}

// A CI cache keeps a file's content and its time to the second, and nothing else.
func TestAPythonThatACacheHasUnpackedIsTheSame(t *testing.T) {
	site := t.TempDir()
	identify := func(text string, written time.Time) string {
		module := filepath.Join(site, "torch.py")
		if err := errors.Join(os.RemoveAll(module), os.WriteFile(module, []byte(text), 0o644), os.Chtimes(module, written, written)); err != nil {
			t.Fatal(err)
		}
		answer, err := query(t.Context(), []string{"PYTHONPATH=" + site}, testrig.Python(t), "-c", probeScript, "--identify")
		if err != nil {
			t.Fatal(err)
		}
		return string(answer)
	}
	installed := time.Unix(1e9, 5e8)
	first := identify("one", installed)
	if identify("one", installed.Truncate(time.Second)) != first || identify("two", installed.Add(time.Hour)) == first {
		t.Errorf("%s must hold after unpacking, and not after another install", first)
	}
}
