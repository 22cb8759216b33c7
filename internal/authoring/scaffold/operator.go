package scaffold

import (
	"cmp"
	"path"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/code"
	"github.com/ascend-opdev/opdev/internal/authoring/library"
	"github.com/ascend-opdev/opdev/internal/authoring/outline"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Where operators go in a repository that has none of their kind.
const (
	nativeHome = "csrc/ops"
	tritonHome = "triton_ops"
)

// Home returns the folder that holds the most operators of a workflow's kind, else the usual one.
func Home(p *project.Project, workflow project.Workflow) string {
	counts, best := map[string]int{}, ""
	for _, op := range p.Operators() {
		parent, isTriton := path.Dir(op.Dir), op.IsTriton()
		if isTriton != (workflow == project.Triton) || parent == project.DocsDir || op.Dir == "." {
			continue
		}
		if counts[parent]++; counts[parent] > counts[best] {
			best = parent
		}
	}
	if workflow == project.Triton {
		return cmp.Or(best, tritonHome)
	}
	for _, script := range p.Named("build.sh") {
		if p.Files.HasDir(path.Join(path.Dir(script), "csrc")) {
			best = cmp.Or(best, path.Join(path.Dir(script), nativeHome))
		}
	}
	return cmp.Or(best, nativeHome)
}

// Operator returns the skeleton of an operator in the folder home, with a kernel root if the repository has none.
func Operator(p *project.Project, name string, workflow project.Workflow, home string, language message.Language) (*authoring.Draft, error) {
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
	if workflow != project.Triton && home == nativeHome && library.HasRoom(p) {
		var err error
		if draft.Files, err = library.New(p, library.DefaultName, p.Config.Chip().SoC); err != nil {
			return nil, err
		}
	}
	design := outline.Design(name, workflow, p.Config.For(name, dir).Chip(), language)
	draft.Files = append(append(draft.Files, authoring.File{Path: path.Join(dir, "design.md"), Text: design}), code.Skeleton(name, dir, workflow)...)
	return draft, nil
}
