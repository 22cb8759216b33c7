package doctests

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

const module = "github.com/ascend-opdev/opdev/"

// layers lists the folders from the lowest up. A package imports only from its own layer and the lower ones.
var layers = [][]string{
	{"internal/text", "internal/proc", "internal/config", "internal/chip", "internal/dtype"},
	{"internal/repo"},
	{"internal/source"},
	{"internal/documents"},
	{"internal/project"},
	{"internal/lint", "checks", "phases"},
	{"internal/authoring"},
	{"internal/device", "result"},
	{"internal/run"},
	{"internal/forge", "reporters"},
	{"internal/cli", "cmd"},
	{"internal/testing"},
}

// layerOf returns the position of a package's folder in layers, or -1.
func layerOf(name string) int {
	return slices.IndexFunc(layers, func(folders []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
	})
}

func goList(t *testing.T, args ...string) string {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir = testrig.Source(".")
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestImportsFollowTheLayers(t *testing.T) {
	for line := range strings.Lines(goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		name := strings.TrimPrefix(paths[0], module)
		if layerOf(name) < 0 {
			t.Errorf("%s is in no layer's folder", name)
			continue
		}
		for _, imported := range paths[1:] {
			if own, ok := strings.CutPrefix(imported, module); ok && layerOf(own) > layerOf(name) {
				t.Errorf("%s imports %s, which is of a higher layer", name, own)
			}
		}
	}
}

func TestResultsCanBeReadWithoutTheParsers(t *testing.T) {
	if dependencies := goList(t, "-deps", "./checks", "./result", "./reporters/..."); strings.Contains(dependencies, "tree-sitter") {
		t.Errorf("they depend on:\n%s", dependencies)
	}
}
