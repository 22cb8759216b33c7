package project

import (
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// sourceList returns the operator sources that a CMake file lists.
func sourceList(name, text string) []Entry {
	entries := make([]Entry, 0, strings.Count(text, "/op_"))
	depth := 0
	for command := range syntax.CMakeCommands(text) {
		switch {
		case command.Name == "if":
			depth++
		case command.Name == "endif":
			depth--
		case !listsSources(command):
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
				Name: path.Base(arg.Text[:i]), Text: arg.Text, Conditional: depth > 0 || mayBeProse,
			})
		}
	}
	return entries
}

// listsSources is false for a command that names a file only to speak of it, or to leave it out.
func listsSources(command syntax.CMakeCommand) bool {
	if command.Name == "list" && len(command.Args) > 0 {
		return command.Args[0].Text != "REMOVE_ITEM" && command.Args[0].Text != "FILTER"
	}
	return command.Name != "message"
}
