package register

import (
	"sort"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/syntax"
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
	for read := range syntax.CMakeCommands(text) {
		c := command{name: read.Name, open: read.Open, close: read.Close}
		if len(read.Args) > 0 {
			c.target = strings.ToLower(read.Args[0].Text)
		}
		if read.Close > 0 {
			all = append(all, c)
		}
	}
	return all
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
