package register

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/library"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// define adds m.def and m.impl to the registration source.
func (r *registration) define(text string) ([]textfile.Edit, error) {
	blocks := library.Blocks(text)
	var edits []textfile.Edit
	for _, kind := range []project.EntryKind{project.Def, project.Impl} {
		if r.has(kind) {
			continue
		}
		edit, err := r.entry(text, blocks, kind)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// entry adds a call after its neighbour, else at the end of a block that takes it, else for m.impl in a new block.
func (r *registration) entry(text string, blocks []library.Block, kind project.EntryKind) (textfile.Edit, error) {
	neighbour, _ := r.neighbour(r.library.Registry, func(e project.Entry) bool {
		return e.Kind == kind && (kind == project.Def || e.Dispatch == "PrivateUse1" && e.Function != "[]")
	})
	call, err := r.call(kind, text[neighbour.Start:neighbour.End])
	if err != nil {
		return textfile.Edit{}, err
	}
	if i := slices.IndexFunc(blocks, func(b library.Block) bool { return b.Open < neighbour.Start && neighbour.End <= b.Close }); i >= 0 {
		return after(text, neighbour, blocks[i].Variable()+call), nil
	}
	if i := slices.IndexFunc(blocks, func(b library.Block) bool { return b.Takes(kind) }); i >= 0 {
		return before(text, blocks[i].Close, authoring.IndentAt(text, blocks[i].Close)+"    "+blocks[i].Variable()+call), nil
	}
	if kind == project.Def || len(blocks) == 0 {
		return textfile.Edit{}, authoring.Refusef("%s has no TORCH_LIBRARY block to hold the schema; add one", r.library.Registry)
	}
	first := blocks[0]
	end, _ := authoring.LineEnd(text, first.Close+1, "//")
	return textfile.Insert(end, fmt.Sprintf("\n\nTORCH_LIBRARY_IMPL(%s, PrivateUse1, %s)\n{\n    %[2]s%s\n}", first.Namespace(), first.Variable(), call)), nil
}

// call returns the statement that registers the operator, without the variable that it starts with.
func (r *registration) call(kind project.EntryKind, neighbour string) (string, error) {
	if kind == project.Def {
		schema, err := r.host.schema(r.op)
		return fmt.Sprintf(".def(%q);", schema), err
	}
	name := r.op.Name
	if defs := r.op.Schemas(); len(defs) > 0 {
		name = defs[0].Name
	}
	return fmt.Sprintf(".impl(%q, %s);", name, r.pointer(neighbour)), nil
}

// pointer names the host function as a neighbouring impl call names its own.
func (r *registration) pointer(neighbour string) string {
	function := strings.TrimPrefix(r.host.namespace+"::"+r.host.name, "::")
	switch {
	case neighbour == "" || strings.Contains(neighbour, "TORCH_FN"):
		function = "TORCH_FN(" + function + ")"
	case strings.Contains(neighbour, "&"):
		function = "&" + function
	}
	for _, key := range []string{"torch::kPrivateUse1", "c10::DispatchKey::PrivateUse1", "c10::kPrivateUse1", "at::kPrivateUse1"} {
		if strings.Contains(neighbour, key) {
			return key + ", " + function
		}
	}
	return function
}
