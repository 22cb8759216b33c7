package project

import (
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cmake"
)

// sourceList returns the operator sources that a CMake file lists.
func sourceList(name, text string) []Entry {
	entries := make([]Entry, 0, strings.Count(text, "/op_"))
	for command := range cmake.Commands(text) {
		if command.OnlyMentions() {
			continue
		}
		for _, arg := range command.Args {
			i := max(strings.Index(arg.Text, "/op_host/"), strings.Index(arg.Text, "/op_kernel/"))
			if i <= 0 || !IsCpp(arg.Text) {
				continue
			}
			mayBeProse := strings.ContainsAny(arg.Text, " \t\n")
			entries = append(entries, Entry{
				Kind: Source, Path: name, Line: arg.Line, Start: arg.Start, End: arg.Start + len(arg.Text),
				Name: path.Base(arg.Text[:i]), Text: arg.Text, Conditional: command.IsConditional() || mayBeProse,
			})
		}
	}
	return entries
}
