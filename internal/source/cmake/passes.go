package cmake

import (
	"slices"
	"strings"
)

// ForwardToHost is the option of ascendc_compile_options after which the others go to the host's pass.
const ForwardToHost = "-forward-options-to-host-compiler"

// Passes says which of the two passes of CANN's compiler over the kernels of an ascendc_library may get a macro.
// It is true where the file does not show.
type Passes struct {
	Target       string
	Device, Host bool
}

// MacroPasses returns the passes of each ascendc_library that lists a kernel source. CMake's own commands reach neither.
func (f File) MacroPasses(source, macro string) (all []Passes) {
	for _, c := range f {
		if c.name == KernelLibrary && lists(c.args, source) {
			all = append(all, f.passesOf(c.args[0], macro))
		}
	}
	return all
}

func (f File) passesOf(target, macro string) Passes {
	mayDefine := func(arg string) bool {
		name, _, _ := strings.Cut(strings.TrimPrefix(arg, "-D"), "=")
		return name == macro || strings.HasPrefix(name, unknown)
	}
	passes := Passes{Target: target}
	// forwarding has the calls that give the host the macro, and that no later call has replaced.
	var forwarding []command
	for _, c := range f {
		switch {
		case len(c.args) == 0 || c.args[0] != target && c.args[0] != unknown:
		case c.name == "ascendc_compile_definitions":
			passes.Device = passes.Device || slices.ContainsFunc(c.args[1:], mayDefine)
		case c.name == "ascendc_compile_options":
			device, host := splitOptions(c.args[1:])
			passes.Device = passes.Device || slices.ContainsFunc(device, mayDefine)
			if c.args[0] == target {
				forwarding = slices.DeleteFunc(forwarding, func(earlier command) bool { return earlier.branch.within(c.branch) })
			}
			if slices.ContainsFunc(host, mayDefine) {
				forwarding = append(forwarding, c)
			}
		case c.args[0] == target && !isKnownCommand(c.name): // a function of the library's own
			return Passes{Target: target, Device: true, Host: true}
		}
	}
	passes.Host = len(forwarding) > 0
	return passes
}

// splitOptions returns the options that may go to each pass. An unknown variable may hold options for both.
func splitOptions(args []string) (device, host []string) {
	i := slices.IndexFunc(args, func(arg string) bool { return arg == ForwardToHost || arg == unknown })
	if i < 0 {
		return args, nil
	}
	return args[:i+1], args[i:]
}

// within reports whether another branch is taken whenever this one is.
func (b *branch) within(other *branch) bool {
	return b == other || b != nil && b.outer.within(other)
}

func isKnownCommand(name string) bool {
	return slices.ContainsFunc([]string{"ascendc_", "target_", "add_", "set_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
