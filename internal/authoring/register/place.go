package register

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// neighbour returns the entry after which the operator's belongs: the last that is always compiled, or for a Catlass
// operator the first of its kind, which may be under a condition.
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
	if slices.IsSortedFunc(entries, func(a, b project.Entry) int { return strings.Compare(a.Name, b.Name) }) {
		if i := slices.IndexFunc(entries, func(e project.Entry) bool { return e.Name > r.op.Name }); i > 0 {
			return entries[i-1], true
		}
	}
	return entries[len(entries)-1], true
}

// after inserts a statement after the one that holds an entry: on a line of its own, set off by an empty one if the entry is.
func after(text string, entry project.Entry, statement string) textfile.Edit {
	end := entry.End
	if !strings.HasSuffix(text[:end], ";") { // the statement may go on, as in m.def(...).def(...)
		end += statementEnd(text[end:])
	}
	end, isLast := authoring.LineEnd(text, end, "//")
	if !isLast {
		return textfile.Insert(end, " "+statement)
	}
	gap := "\n"
	if strings.HasSuffix(text[:authoring.LineStart(text, entry.Start)], "\n\n") {
		gap = "\n\n"
	}
	return textfile.Insert(end, gap+authoring.Indent(authoring.IndentAt(text, entry.Start), statement))
}

// statementEnd returns the offset after the first semicolon outside braces, or zero if the block ends first.
func statementEnd(text string) int {
	depth := 0
	for token := range syntax.CppTokens(text) {
		switch {
		case token.Text == "{":
			depth++
		case token.Text == "}" && depth == 0:
			return 0
		case token.Text == "}":
			depth--
		case token.Text == ";" && depth == 0:
			return token.Start + 1
		}
	}
	return 0
}

// before inserts lines before a closing bracket.
func before(text string, bracket int, lines string) textfile.Edit {
	if start := authoring.LineStart(text, bracket); strings.TrimSpace(text[start:bracket]) == "" {
		return textfile.Insert(start, lines+"\n")
	}
	return textfile.Insert(bracket, "\n"+lines+"\n")
}
