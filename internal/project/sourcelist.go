package project

import (
	"path"
	"strings"
)

// sourceList returns the operator sources that a CMake file lists.
func sourceList(name, text string) []Entry {
	const separators = " \t\n()\""
	entries := make([]Entry, 0, strings.Count(text, "/op_"))
	number, offset, depth := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		code, _, _ := strings.Cut(line, "#")
		if command, _, ok := strings.Cut(code, "("); ok && strings.EqualFold(strings.TrimSpace(command), "if") {
			depth++
		} else if ok && strings.EqualFold(strings.TrimSpace(command), "endif") {
			depth--
		}
		for end := 0; strings.Contains(code[end:], "/op_"); {
			within := end + strings.Index(code[end:], "/op_")
			start := strings.LastIndexAny(code[:within], separators) + 1
			if end = within + strings.IndexAny(code[within:], separators); end < within {
				end = len(code)
			}
			word := code[start:end]
			if i := max(strings.Index(word, "/op_host/"), strings.Index(word, "/op_kernel/")); i > 0 && IsCpp(word) {
				entries = append(entries, Entry{
					Kind: Source, Path: name, Line: number, Start: offset + start, End: offset + end,
					Name: path.Base(word[:i]), Text: word, Conditional: depth > 0,
				})
			}
		}
		offset += len(line)
	}
	return entries
}
