package cpu

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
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
	for _, entry := range p.EntriesOf(name) {
		if !slices.Contains(b.entries, entry) {
			edits = append(edits, textfile.Replace(entry.Start, entry.End, ""))
		}
	}
	if !p.IsFrameworkFile(name) {
		return apply(text, edits)
	}
	for _, included := range includesOf(text) {
		header := p.ResolveInclude(name, included.header)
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
		var open [][]string
		for token := range syntax.CppTokens(text[:entry.Start]) {
			if token.Kind != syntax.Directive {
				continue
			}
			words := codeTokens(token.Text)
			switch keyword := textAt(words, 0); {
			case strings.HasPrefix(keyword, "if"):
				open = append(open, requiredMacros(words))
			case len(open) == 0:
			case keyword == "endif":
				open = open[:len(open)-1]
			case strings.HasPrefix(keyword, "el"):
				open[len(open)-1] = requiredMacros(words)
			}
		}
		flags = append(flags, slices.Concat(open...)...)
	}
	slices.Sort(flags)
	return slices.Compact(flags)
}

// requiredMacros returns flags that make a condition true, where it only asks that macros be set.
func requiredMacros(directive []syntax.Token) []string {
	if directive[0].Text == "ifndef" {
		return nil
	}
	var flags []string
	for _, token := range directive[1:] {
		switch {
		case token.Kind == syntax.Symbol && !strings.ContainsAny(token.Text, `()&|\`), token.Text[0] <= '9' && token.Text[0] >= '0':
			return nil
		case token.Kind == syntax.Word && token.Text != "defined":
			flags = append(flags, "-D"+token.Text)
		}
	}
	return flags
}
