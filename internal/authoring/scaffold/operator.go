package scaffold

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/code"
	"github.com/ascend-opdev/opdev/internal/authoring/outline"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/spelling"
)

// longestName leaves room in a file name for the suffixes of the reports.
const longestName = 64

// takenNames are modules that an operator imports, and folders that opdev does not take for operators.
const takenNames = `torch torch_npu triton pytest numpy math main test tests testdata unittest benchmark benchmarks template templates build build_out
	output dist vendor venv thirdparty third_party node_modules op_host op_kernel conftest catlass`

// CheckName returns an error that suggests another name where this one will not do.
func CheckName(name string, workflow project.Workflow) error {
	why, better := fault(name, workflow)
	if why == "" {
		return nil
	}
	// Mending one fault can leave or bring another.
	for round := 0; ; round++ {
		again, mended := fault(better, workflow)
		if again == "" {
			return fmt.Errorf("%q will not do as a name, since %s; %q would", name, why, better)
		}
		if better = mended; round == 8 {
			better = "my_op"
		}
	}
}

// fault returns the first thing that is wrong with a name, and the name without that fault.
func fault(name string, workflow project.Workflow) (why, better string) {
	words := spelling.Words(name)
	switch snake := cmp.Or(strings.Join(words, "_"), "my_op"); {
	case snake != name:
		return "it is not snake_case", snake
	case len(name) > longestName:
		return fmt.Sprintf("it is longer than %d characters", longestName), name[:longestName/2]
	case name[0] <= '9':
		return "it starts with a digit", "op_" + name
	case workflow == project.Catlass && !strings.Contains(name, "catlass"):
		return `a Catlass operator's name contains "catlass"`, "catlass_" + name
	case workflow != project.Catlass && strings.Contains(name, "catlass"):
		return `only a Catlass operator's name contains "catlass"`, strings.ReplaceAll(name, "catlass", "")
	case spec.IsKeyword(name):
		return "C++ or Python reserves it", name + "_op"
	case words[0] == "test":
		return "it would be taken for a test", "op_" + name
	case slices.Contains(strings.Fields(takenNames), name) || slices.Contains([]string{"common", "utils", "test"}, words[len(words)-1]):
		return "it would be taken for a module, a test or a shared folder", name + "_op"
	}
	return "", name
}

// Home returns the folder that holds the most operators of a workflow's kind, else the usual one.
func Home(p *project.Project, workflow project.Workflow) string {
	counts, best := map[string]int{}, ""
	for _, op := range p.Operators() {
		parent, isTriton := path.Dir(op.Dir), op.Workflow() == project.Triton
		if isTriton != (workflow == project.Triton) || parent == project.DocsDir || op.Dir == "." {
			continue
		}
		if counts[parent]++; counts[parent] > counts[best] {
			best = parent
		}
	}
	if workflow == project.Triton {
		return cmp.Or(best, "triton_ops")
	}
	for _, script := range p.Named("build.sh") {
		if p.Files.HasDir(path.Join(path.Dir(script), "csrc")) {
			best = cmp.Or(best, path.Join(path.Dir(script), "csrc/ops"))
		}
	}
	return cmp.Or(best, "csrc/ops")
}

// Operator returns the skeleton of an operator in the folder home, with a kernel root if the repository has none.
// The library's name is for that root.
func Operator(p *project.Project, name string, workflow project.Workflow, home, language, library string) (*authoring.Draft, error) {
	dir := path.Join(home, name)
	for _, other := range p.Operators() {
		if other.Name == name && (other.Dir != dir || other.Workflow() != workflow || other.HasCode()) {
			return nil, authoring.Refusef("%s is already the operator %q; choose another name, such as %s_v2, or see opdev-hook status %[2]s", other.Path(), name, name)
		}
	}
	if entries := p.RootOf(dir + "/design.md").EntriesNamed(name); len(entries) > 0 && workflow != project.Triton {
		return nil, authoring.Refusef("%s:%d already has an operator %q; choose another name, such as %[3]s_v2", entries[0].Path, entries[0].Line, name)
	}
	draft := &authoring.Draft{}
	if workflow != project.Triton && home == "csrc/ops" && hasRoomForRoot(p) {
		var err error
		if draft.Files, err = kernelRoot(p, library, p.Config.Chip().SoC); err != nil {
			return nil, err
		}
	}
	design := outline.Design(name, workflow, p.Config.For(name, dir).Chip(), language)
	draft.Files = append(append(draft.Files, authoring.File{Path: path.Join(dir, "design.md"), Text: design}), code.Skeleton(name, dir, workflow)...)
	return draft, nil
}
