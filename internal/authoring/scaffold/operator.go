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
	words := spelling.Words(name)
	why := ""
	mend := func(fault bool, reason string, mended []string) {
		if fault {
			why, words = cmp.Or(why, reason), mended
		}
	}
	joined := func() string { return strings.Join(words, "_") }
	mend(joined() != name, "it is not snake_case", words)
	mend(len(words) == 0, "it is not snake_case", []string{"my", "op"})
	mend(words[0][0] <= '9', "it starts with a digit", append([]string{"op"}, words...))
	mend(workflow == project.Catlass && !strings.Contains(joined(), "catlass"), `a Catlass operator's name contains "catlass"`, append([]string{"catlass"}, words...))
	mend(workflow != project.Catlass && strings.Contains(joined(), "catlass"), `only a Catlass operator's name contains "catlass"`,
		spelling.Words(cmp.Or(strings.Trim(strings.ReplaceAll(joined(), "catlass", ""), "_"), "my_op")))
	mend(spec.IsKeyword(joined()), "C++ or Python reserves it", append(slices.Clone(words), "op"))
	mend(words[0] == "test", "it would be taken for a test", append([]string{"op"}, words...))
	mend(slices.Contains(strings.Fields(takenNames), joined()) || slices.Contains([]string{"common", "utils", "test"}, words[len(words)-1]),
		"it would be taken for a module, a test or a shared folder", append(slices.Clone(words), "op"))
	if len(joined()) > longestName {
		mend(true, fmt.Sprintf("it is longer than %d characters", longestName), spelling.Words(joined()[:longestName]))
	}
	if why == "" {
		return nil
	}
	return fmt.Errorf("%q will not do as a name, since %s; %q would", name, why, joined())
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
