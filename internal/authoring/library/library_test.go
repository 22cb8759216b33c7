package library

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/source/cmake"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

// The examples are built and run by the tests, so a new kernel root is too, as long as they only add lines to one.
func TestTheExamplesGrowFromANewKernelRoot(t *testing.T) {
	files, err := New(ruletest.Project(t, fstest.MapFS{}), "opdev_examples", "Ascend910B1")
	if err != nil {
		t.Fatal(err)
	}
	mayGrow := []string{"csrc/CMakeLists.txt", "csrc/ops.h", "csrc/register.cpp", "csrc/utils/torch_kernel_helper.h"}
	for _, file := range files {
		if file.Path == ".gitignore" {
			continue
		}
		data, err := os.ReadFile(testrig.Source("examples", file.Path))
		if err != nil {
			t.Fatal(err)
		}
		wanted := file.Text
		for line := range strings.Lines(strings.ReplaceAll(string(data), "  # type: ignore", "")) {
			var found bool
			if wanted, found = strings.CutPrefix(wanted, line); !found && !slices.Contains(mayGrow, file.Path) {
				t.Errorf("the template of %s lacks %q", file.Path, line)
				break
			}
		}
		if wanted != "" {
			t.Errorf("examples/%s departs from its template at %.80q", file.Path, wanted)
		}
	}
}

func TestANewKernelRootGivesCatlassItsMacroInBothPasses(t *testing.T) {
	files, err := New(ruletest.Project(t, fstest.MapFS{}), "lib", "Ascend910B1")
	if err != nil {
		t.Fatal(err)
	}
	const kernel = "csrc/ops/catlass_mm/op_kernel/mm.cpp"
	list := files[slices.IndexFunc(files, func(f authoring.File) bool { return f.Path == "csrc/CMakeLists.txt" })].Text
	targets := cmake.Parse(strings.Replace(list, "set(KERNEL_SRCS", "set(KERNEL_SRCS "+kernel, 1)).MacroPasses(kernel, "CATLASS_ARCH")
	if !slices.Contains(targets, cmake.Passes{Target: "catlass_kernel", Device: true, Host: true}) {
		t.Errorf("%+v", targets)
	}
}

func TestTheModuleThatLoadsAnOperator(t *testing.T) {
	const root = "-- csrc/ops/f/op_host/f.cpp --\n-- python/lib/__init__.py --\n-- python/lib/native/__init__.py --\ntorch.ops.load_library(path)\n"
	for more, want := range map[string]string{
		"": "lib.native",
		"-- python/own/__init__.py --\ntorch.ops.load_library(path)\n-- csrc/CMakeLists.txt --\nadd_library(own)\n": "own",
		"-- .opdev.yml --\nbuilds: [{paths: csrc, python_path: python, imports: [configured]}]\n":                   "configured",
	} {
		if got := Modules(ruletest.Project(t, ruletest.Archive(t, root+more)).Operators()[0]); !slices.Equal(got, []string{want}) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
