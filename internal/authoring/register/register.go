// Package register enters an operator into its kernel root's shared files, in the style that each already has.
package register

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/library"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

type registration struct {
	op      *project.Operator
	library library.Library
	// host is nil where the operator lacks no entry that names it.
	host *function
}

// Draft returns the shared files with the entries that they lack.
func Draft(op *project.Operator) (*authoring.Draft, error) {
	if op.IsTriton() {
		return &authoring.Draft{Notes: []message.Message{message.New("a Triton operator is imported as a module, and needs no registration")}}, nil
	}
	if !op.HasCode() {
		return nil, authoring.Refusef("%q has no code yet, and an entry without code breaks the build for everyone; run opdev-hook gen code %[1]s first", op.Name)
	}
	draft, err := withEntries(op)
	if err != nil {
		return nil, err
	}
	// An entry that lands where it is not read, as in a comment that never ends, would be added again by every run.
	again, err := withEntries(draft.Applied(op))
	if err != nil || len(again.Files) > 0 {
		names := make([]string, len(draft.Files))
		for i, file := range draft.Files {
			names[i] = file.Path
		}
		return nil, authoring.Refusef("no place was found where the entries of %s would be read; look for an open comment, quote or bracket in %s, or add them yourself", op.Name, strings.Join(names, ", "))
	}
	return draft, nil
}

// withEntries returns those of the shared files that lack an entry.
func withEntries(op *project.Operator) (*authoring.Draft, error) {
	r, draft := registration{op: op, library: library.Of(op.Root())}, &authoring.Draft{}
	if r.library.Registry == "" {
		for _, name := range op.Root().FrameworkFiles() {
			if _, ok := op.Project.Text(name); !ok {
				return nil, message.Errorf("%s: %w", name, op.Project.Unreadable()[name])
			}
		}
		return nil, authoring.Refusef("no source in %s has a TORCH_LIBRARY block; add one, or name the file under registration in .opdev.yml", path.Join(op.Root().Dir, "csrc"))
	}
	if !r.has(project.Def) || !r.has(project.Impl) || !r.has(project.Declaration) {
		var err error
		if r.host, err = hostFunction(op); err != nil {
			return nil, err
		}
		if r.library.Header == "" {
			draft.Notes = append(draft.Notes, message.New("the kernel root has no header of declarations such as csrc/ops.h, so see that %s knows this declaration: %s;", r.library.Registry, r.host.head))
		}
	}
	if r.library.SourceList == "" {
		draft.Notes = append(draft.Notes, message.New("the kernel root has no csrc/CMakeLists.txt, so see that the build compiles the host and the kernel"))
	}
	for _, shared := range []struct {
		name    string
		editsOf func(text string) ([]textfile.Edit, error)
	}{{r.library.Header, r.declare}, {r.library.Registry, r.define}, {r.library.SourceList, r.list}} {
		if shared.name == "" {
			continue
		}
		file, err := authoring.Edited(op.Project, shared.name, shared.editsOf)
		if err != nil {
			return nil, err
		}
		if !file.Replaces(file.Text) { // it holds only for the text that is there
			draft.Files = append(draft.Files, file)
		}
	}
	return draft, nil
}

// has reports whether the operator has an entry of a kind, or needs none.
func (r *registration) has(kind project.EntryKind) bool {
	own := r.op.Entries()
	if kind == project.Impl {
		return slices.ContainsFunc(own, project.Entry.RunsOnChip)
	}
	if slices.ContainsFunc(own, func(e project.Entry) bool { return e.Kind == kind }) {
		return true
	}
	isOwn := func(declared project.Entry) bool {
		return declared.Function == r.op.Name || slices.ContainsFunc(own, func(e project.Entry) bool { return e.Function == declared.Function })
	}
	return kind == project.Declaration && (r.library.Header == "" || slices.ContainsFunc(r.op.Project.EntriesOf(r.library.Header), isOwn))
}
