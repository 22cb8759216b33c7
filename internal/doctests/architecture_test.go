package doctests

import (
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testrig"
)

const module = "github.com/ascend-opdev/opdev/"

// layers gives the position of each package's layer in the table of the architecture page.
type layers map[string]int

func documentedLayers(t *testing.T) layers {
	page, err := os.ReadFile(testrig.Source("docs/architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Layer | Packages | Job |\n|---|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	found := layers{}
	var order []string
	for row := range strings.Lines(table) {
		cells := strings.Split(row, " | ")
		order = slices.Compact(append(order, cells[0]))
		for name := range strings.SplitSeq(cells[1], ", ") {
			if public, ok := strings.CutPrefix(name, "**"); ok {
				found[strings.ReplaceAll(strings.TrimSuffix(public, "**"), `\`, "")] = len(order)
			} else {
				found["internal/"+name] = len(order)
			}
		}
	}
	return found
}

// of returns the layer of a package or of the nearest one above it, or 0.
func (l layers) of(name string) int {
	if name == "." || l[name] > 0 {
		return l[name]
	}
	if parent := path.Dir(name); l[parent+"/*"] > 0 {
		return l[parent+"/*"]
	}
	return l.of(path.Dir(name))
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
	table := documentedLayers(t)
	for line := range strings.Lines(goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		name := strings.TrimPrefix(paths[0], module)
		layer := table.of(name)
		if strings.HasPrefix(name, "cmd/") {
			layer = table.of("internal/hookcli")
		}
		if layer == 0 {
			t.Errorf("the architecture page does not list %s", name)
			continue
		}
		for _, imported := range paths[1:] {
			if own, ok := strings.CutPrefix(imported, module); ok && table.of(own) > layer {
				t.Errorf("%s imports %s, which is of a later layer", name, own)
			}
		}
	}
}

func TestResultsCanBeReadWithoutTheParsers(t *testing.T) {
	if dependencies := goList(t, "-deps", "./checks", "./result", "./reporters/..."); strings.Contains(dependencies, "tree-sitter") {
		t.Errorf("they depend on:\n%s", dependencies)
	}
}
