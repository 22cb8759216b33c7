// Package register enters an operator into its kernel root's shared files, in the style that each already has.
package register

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/project"
)

type registration struct {
	op      *project.Operator
	library spec.Library
	host    *function
	notes   []string
}

// Draft returns the shared files with the entries that they lack.
func Draft(op *project.Operator) (*authoring.Draft, error) {
	if op.Workflow() == project.Triton {
		return &authoring.Draft{Notes: []string{"a Triton operator is imported as a module, and needs no registration"}}, nil
	}
	if !op.HasCode() {
		return nil, authoring.Refusef("%q has no code yet, and an entry without code breaks the build for everyone; run opdev-hook gen code %[1]s first", op.Name)
	}
	r := registration{op: op, library: spec.LibraryOf(op.Root())}
	if r.library.Registry == "" {
		return nil, authoring.Refusef("no source in %s has a TORCH_LIBRARY block; add one, or name the file under registration in .opdev.yml", path.Join(op.Root().Dir, "csrc"))
	}
	var err error
	if !r.has(project.Def) || !r.implemented() || r.library.Header != "" && !r.declared() {
		if r.host, err = hostFunction(op); err != nil {
			return nil, err
		}
	}
	draft := &authoring.Draft{}
	for _, file := range []struct {
		name  string
		edits func(text string) ([]authoring.Edit, error)
	}{{r.library.Header, r.declare}, {r.library.Registry, r.define}, {r.library.SourceList, r.list}} {
		if file.name == "" {
			continue
		}
		text, ok := op.Project.Text(file.name)
		if !ok {
			return nil, fmt.Errorf("%s: %w", file.name, op.Project.Unreadable()[file.name])
		}
		edits, err := file.edits(text)
		if err != nil {
			return nil, err
		}
		data, err := op.Project.Files.ReadFile(file.name)
		if err != nil {
			return nil, err
		}
		edited, err := authoring.Edited(file.name, data, edits)
		if err != nil {
			return nil, err
		}
		draft.Files = append(draft.Files, edited)
	}
	if r.library.SourceList == "" {
		r.notes = append(r.notes, "the kernel root has no csrc/CMakeLists.txt, so see that the build compiles the host and the kernel")
	}
	draft.Notes = r.notes
	return draft, nil
}

func (r *registration) has(kind project.EntryKind) bool {
	return slices.ContainsFunc(r.op.Entries(), func(e project.Entry) bool { return e.Kind == kind })
}

func (r *registration) declared() bool {
	return r.has(project.Declaration) || slices.ContainsFunc(r.op.Project.EntriesOf(r.library.Header), func(e project.Entry) bool {
		return e.Function == r.op.Name || slices.ContainsFunc(r.op.Entries(), func(own project.Entry) bool { return own.Function == e.Function })
	})
}

func (r *registration) implemented() bool {
	return slices.ContainsFunc(r.op.Entries(), project.Entry.RunsOnChip)
}

// neighbour returns the entry after which the operator's belongs: the last that is always compiled, or for a Catlass
// operator the last of its kind, which may be under a condition.
func (r *registration) neighbour(file string, wanted func(project.Entry) bool) (project.Entry, bool) {
	entries := slices.DeleteFunc(slices.Clone(r.op.Project.EntriesOf(file)), func(e project.Entry) bool { return !wanted(e) })
	if i := slices.IndexFunc(entries, func(e project.Entry) bool { return strings.Contains(e.Name, "catlass") }); i >= 0 && r.op.Workflow() == project.Catlass {
		return entries[i], true
	}
	entries = slices.DeleteFunc(entries, func(e project.Entry) bool { return e.Conditional })
	if len(entries) == 0 {
		return project.Entry{}, false
	}
	// A list that is in alphabetical order stays so.
	if len(entries) > 1 && slices.IsSortedFunc(entries, func(a, b project.Entry) int { return strings.Compare(a.Name, b.Name) }) {
		if i := slices.IndexFunc(entries, func(e project.Entry) bool { return e.Name > r.op.Name }); i > 0 {
			return entries[i-1], true
		}
	}
	return entries[len(entries)-1], true
}

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

func indentAt(text string, offset int) string {
	line := text[lineStart(text, offset):offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// after inserts a statement after an entry: on a line of its own, set off by an empty one if the entry is.
func after(text string, entry project.Entry, statement string) authoring.Edit {
	end := entry.End
	if rest := strings.TrimLeft(text[end:], " \t\n"); strings.HasPrefix(rest, ";") {
		end = len(text) - len(rest) + 1
	}
	rest, _, _ := strings.Cut(text[end:], "\n")
	if code, _, _ := strings.Cut(rest, "//"); strings.TrimSpace(code) != "" {
		return authoring.Edit{Start: end, End: end, Text: " " + statement}
	}
	end += len(rest)
	gap := "\n"
	if strings.HasSuffix(text[:lineStart(text, entry.Start)], "\n\n") {
		gap = "\n\n"
	}
	return authoring.Edit{Start: end, End: end, Text: gap + authoring.Indent(indentAt(text, entry.Start), statement)}
}

// before inserts lines before a closing brace.
func before(text string, brace int, lines string) authoring.Edit {
	if start := lineStart(text, brace); strings.TrimSpace(text[start:brace]) == "" {
		return authoring.Edit{Start: start, End: start, Text: lines + "\n"}
	}
	return authoring.Edit{Start: brace, End: brace, Text: "\n" + lines + "\n"}
}

func (r *registration) declare(text string) ([]authoring.Edit, error) {
	if r.declared() {
		return nil, nil
	}
	declaration := r.host.head + ";"
	entry, found := r.neighbour(r.library.Header, func(e project.Entry) bool {
		return namespaceAt(text, e.Start) == r.host.namespace
	})
	if found {
		if strings.Contains(entry.Text, "Tensor& ") {
			declaration = strings.ReplaceAll(declaration, " &", "& ")
		}
		return []authoring.Edit{after(text, entry, declaration)}, nil
	}
	if namespace, end := spec.InnermostNamespace(text); end >= 0 && namespace == r.host.namespace {
		return []authoring.Edit{before(text, end, declaration+"\n")}, nil
	}
	if r.host.namespace != "" {
		declaration = fmt.Sprintf("namespace %s {\n\n%s\n\n}  // namespace %[1]s", r.host.namespace, declaration)
	}
	end := len(text)
	if guard := strings.LastIndex(text, "#endif"); guard >= 0 && !strings.Contains(text, "#pragma once") {
		end = guard
	}
	return []authoring.Edit{before(text, end, declaration+"\n")}, nil
}

func (r *registration) define(text string) ([]authoring.Edit, error) {
	blocks := spec.Blocks(text)
	name := r.op.Name
	if defs := r.op.Schemas(); len(defs) > 0 {
		name = defs[0].Name
	}
	var edits []authoring.Edit
	for _, kind := range []project.EntryKind{project.Def, project.Impl} {
		if kind == project.Def && r.has(kind) || kind == project.Impl && r.implemented() {
			continue
		}
		entry, found := r.neighbour(r.library.Registry, func(e project.Entry) bool {
			return e.Kind == kind && (kind == project.Def || e.Dispatch == "PrivateUse1" && e.Function != "[]")
		})
		i := slices.IndexFunc(blocks, func(b spec.Block) bool {
			if found {
				return b.Open < entry.Start && entry.End <= b.Close
			}
			return kind == project.Def && !strings.Contains(b.Macro, "_IMPL") || kind == project.Impl && strings.Contains(strings.Join(b.Arguments, " "), "PrivateUse1")
		})
		if i < 0 && (kind == project.Def || len(blocks) == 0) {
			return nil, authoring.Refusef("%s has no TORCH_LIBRARY block to hold the schema; add one", r.library.Registry)
		}
		block := blocks[max(i, 0)]
		variable := block.Arguments[len(block.Arguments)-1]
		call := fmt.Sprintf("%s.impl(%q, %s);", variable, name, r.pointer(text[entry.Start:entry.End]))
		if kind == project.Def {
			schema, err := r.host.schema(r.op)
			if err != nil {
				return nil, err
			}
			call = fmt.Sprintf("%s.def(%q);", variable, schema)
		}
		switch {
		case found:
			edits = append(edits, after(text, entry, call))
		case i >= 0:
			edits = append(edits, before(text, block.Close, indentAt(text, block.Close)+"    "+call))
		default:
			edits = append(edits, authoring.Edit{Start: block.Close + 1, End: block.Close + 1,
				Text: fmt.Sprintf("\n\nTORCH_LIBRARY_IMPL(%s, PrivateUse1, %s)\n{\n    %s\n}", block.Arguments[0], variable, call)})
		}
	}
	if r.library.Header == "" && len(edits) > 0 {
		r.notes = append(r.notes, fmt.Sprintf("the kernel root has no header of declarations such as csrc/ops.h, so see that %s knows this declaration: %s;", r.library.Registry, r.host.head))
	}
	return edits, nil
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
