package register

import (
	"sort"
	"strings"
)

// command is a CMake command, such as set(OP_SRCS ...).
type command struct {
	// name and target, its first argument, are in lower case.
	name, target string
	// open and close are the offsets of its parentheses.
	open, close int
}

// commands returns the complete commands of a CMake file.
func commands(text string) []command {
	var all []command
	var current command
	offset, depth := 0, 0
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		start := 0 // of the next command's name
		for i, c := range code {
			switch {
			case c == '(':
				if depth++; depth == 1 {
					current = command{name: firstWord(code[start:i]), open: offset + i}
				}
			case c == ')' && depth > 0:
				if depth--; depth == 0 {
					current.target, current.close = firstWord(text[current.open+1:offset+i]), offset+i
					all, start = append(all, current), i+1
				}
			}
		}
		offset += len(line)
	}
	return all
}

func firstWord(text string) string {
	for word := range strings.FieldsSeq(text) {
		return strings.ToLower(word)
	}
	return ""
}

// commandAt returns the command that holds an offset, which is empty if none does.
func commandAt(all []command, offset int) command {
	if i := sort.Search(len(all), func(i int) bool { return offset <= all[i].close }); i < len(all) && all[i].open < offset {
		return all[i]
	}
	return command{}
}

// listsKernels reports whether the command builds kernels, or sets a variable such as KERNEL_SRCS.
func (c command) listsKernels() bool {
	return c.name == "ascendc_library" || c.name == "set" && strings.Contains(c.target, "kernel") && strings.Contains(c.target, "src")
}

// hasWorkspace reports whether the command's kernels are those whose last arguments CANN rewrites for a workspace.
func (c command) hasWorkspace() bool {
	return strings.Contains(c.target, "workspace") && !strings.Contains(c.target, "no_workspace")
}
