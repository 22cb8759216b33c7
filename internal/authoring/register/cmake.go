package register

import (
	"sort"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cmake"
)

// commandAt returns the command that holds an offset, which is empty if none does.
func commandAt(all []cmake.Command, offset int) cmake.Command {
	if i := sort.Search(len(all), func(i int) bool { return offset <= all[i].Close }); i < len(all) && all[i].Open < offset {
		return all[i]
	}
	return cmake.Command{}
}

// listsKernels reports whether the command builds kernels, or sets a variable such as KERNEL_SRCS.
func listsKernels(c cmake.Command) bool {
	return c.Name == cmake.KernelLibrary || c.Name == "set" && targetHas(c, "kernel") && targetHas(c, "src")
}

// hasWorkspace reports whether the command's kernels are those whose last arguments CANN rewrites for a workspace.
func hasWorkspace(c cmake.Command) bool {
	return targetHas(c, "workspace") && !targetHas(c, "no_workspace")
}

func targetHas(c cmake.Command, part string) bool {
	return strings.Contains(strings.ToLower(c.Arg(0)), part)
}
