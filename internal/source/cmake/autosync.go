package cmake

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Kernel is what a build file can choose a kernel by.
type Kernel struct {
	Source string
	// Type is that of its OpDef, or empty for a direct launch.
	Type string
	// Unit is the chip's compute unit, such as ascend910b.
	Unit string
}

// AutoSync returns what each command that applies to a kernel says of the compiler's automatic synchronisation: true for on.
func (f File) AutoSync(kernel Kernel) []bool {
	target := f.targetOf(KernelLibrary, kernel.Source)
	var said []bool
	for _, c := range f {
		switch {
		case kernel.Type == "":
			if c.name == "ascendc_compile_options" && target.name != "" && xslices.At(c.args, 0) == target.args[0] && target.branch.within(c.branch) {
				said = append(said, autoSyncFlags(c.args)...)
			}
		case c.forSomeChips:
		case c.name == addKernelSources && isForUnit(c.after("COMPUTE_UNITS"), kernel.Unit):
			if strings.EqualFold(xslices.At(c.after("AUTO_SYNC"), 0), "false") {
				said = append(said, false)
			}
			said = append(said, autoSyncFlags(c.args)...)
		case c.name == "add_ops_compile_options" || c.name == "npu_op_kernel_options":
			if (slices.Contains(c.args, kernel.Type) || slices.Contains(c.args, "ALL")) && isForUnit(c.after("COMPUTE_UNIT"), kernel.Unit) {
				said = append(said, autoSyncFlags(c.args)...)
			}
		}
	}
	return said
}

// after returns the values of a keyword, which end at the next word in capitals.
func (c command) after(keyword string) []string {
	at := slices.Index(c.args, keyword)
	if at < 0 {
		return nil
	}
	values := c.args[at+1:]
	isKeyword := func(word string) bool {
		return word == "OPTIONS" || strings.Contains(word, "_") && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	}
	if end := slices.IndexFunc(values, isKeyword); end >= 0 {
		return values[:end]
	}
	return values
}

// isForUnit takes no units for all, and a chip's name, such as Ascend910B1, for its unit.
func isForUnit(units []string, unit string) bool {
	return len(units) == 0 || slices.ContainsFunc(units, func(named string) bool { return strings.HasPrefix(strings.ToLower(named), unit) })
}

func autoSyncFlags(args []string) []bool {
	var said []bool
	for _, arg := range args {
		if value, found := strings.CutPrefix(arg, "--cce-auto-sync"); found {
			said = append(said, value != "=off")
		}
	}
	return said
}
