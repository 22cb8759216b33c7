package cmake

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// addKernelSources is the command with which CANN's own libraries describe an operator's kernel for some chips.
const addKernelSources = "add_kernel_sources"

// KernelSource returns the file below op_kernel/ that the build names as the kernel for a compute unit, or "".
func (f File) KernelSource(unit string) string {
	for _, c := range f {
		if named := xslices.At(c.after("KERNEL_SRC"), 0); c.name == addKernelSources && named != "" && !c.forSomeChips && isForUnit(c.after("COMPUTE_UNITS"), unit) {
			return strings.TrimSuffix(named, ".cpp") + ".cpp"
		}
	}
	return ""
}
