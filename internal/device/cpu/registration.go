package cpu

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// registeredEntries returns the m.def and m.impl calls that a build keeps: the operator's own, and those of the
// operators that its cases call. The others are left out, so that one which cannot be built here stops no other.
func registeredEntries(op *project.Operator) []project.Entry {
	entries := slices.Clone(op.Entries())
	for _, entry := range op.Root().Entries() {
		calls := func(file string) bool { return op.Project.Mentions(file, "ops."+entry.Namespace+"."+entry.Name+"(") }
		if slices.ContainsFunc(op.Cases().Files(), calls) && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(entry project.Entry) bool {
		// A real CPU implementation would take the place of the one under test.
		shadows := entry.Dispatch == "CPU" && slices.ContainsFunc(entries, func(other project.Entry) bool {
			return other.Name == entry.Name && other.Dispatch == "PrivateUse1"
		})
		return shadows || entry.Kind != project.Def && entry.Kind != project.Impl
	})
}

// narrow removes from a file the registrations that are not kept and, if it is shared, other operators' headers.
func (b *build) narrow(name, text string) string {
	p := b.root.Project
	if project.IsHeader(name) {
		return text
	}
	var edits []textfile.Edit
	if b.isExtension(name) {
		edits = b.extension.removals(p)
	}
	for _, entry := range p.EntriesOf(name) {
		if !slices.Contains(b.entries, entry) {
			edits = append(edits, textfile.Replace(entry.Start, entry.End, ""))
		}
	}
	if !p.IsFrameworkFile(name) || b.op != nil && b.op.Kind() == project.KindOpDef {
		return apply(text, edits)
	}
	for _, included := range cpp.Includes(text) {
		header := p.ResolveInclude(name, included.Header)
		if header == "" || p.OperatorOf(header) == nil || b.op != nil && slices.Contains(b.op.Files(), header) {
			continue
		}
		declared, _ := p.Text(header)
		if !slices.ContainsFunc(b.entries, func(entry project.Entry) bool { return strings.Contains(declared, entry.Name) }) {
			edits = append(edits, textfile.Replace(included.Start, included.Start+len(included.Text), ""))
		}
	}
	return apply(text, edits)
}

// enablingMacros returns flags that define the macros under whose #ifdef the entries stand.
func enablingMacros(p *project.Project, entries []project.Entry) []string {
	var flags []string
	for _, entry := range entries {
		if !entry.Conditional {
			continue
		}
		text, _ := p.Text(entry.Path)
		for _, macro := range cpp.Enabling(text[:entry.Start]) {
			flags = append(flags, "-D"+macro)
		}
	}
	slices.Sort(flags)
	return slices.Compact(flags)
}

func (b *build) isExtension(source string) bool {
	return b.extension != nil && b.extension.source == source
}
