// Package launch knows the ways in which host code starts work on the chip.
package launch

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

const (
	// KernelCommand is the macro with which a host for PyTorch launches its own kernel.
	KernelCommand = "EXEC_KERNEL_CMD"
	// NPUCommand starts the macros with which it calls an aclnn function.
	NPUCommand = "EXEC_NPU_CMD"
	// LauncherPrefix starts the function, and the header, that CANN generates for each kernel.
	LauncherPrefix = "aclrtlaunch_"
	// Chevrons open the launch kernel<<<blocks, l2, stream>>>(x).
	Chevrons = "<<<"
)

// Each word stands for all that start with it.
var (
	// Macros launch the kernel that they are given.
	Macros = []string{KernelCommand, "ACLRT_LAUNCH_KERNEL"}
	// Own are the Macros and the functions that start a library's own kernel.
	Own = slices.Concat(Macros, []string{LauncherPrefix, "aclrtLaunch"})
	// Kernels are given a kernel by name, be it the library's or CANN's.
	Kernels = slices.Concat(Macros, []string{LauncherPrefix, NPUCommand})
	// Vendor have CANN do the work.
	Vendor = []string{NPUCommand, "aclnn", "aclrtMemcpy"}
	// Any are all that start work on the chip.
	Any = slices.Concat(Own, Vendor, []string{"ADD_TO_LAUNCHER_LIST"})
)

// maxMacros bounds the macros of one file that are known to launch, which keeps the search linear.
const maxMacros = 64

// Launch is a place where host code starts a kernel.
type Launch struct {
	// Kernel is the launched function, or the macro that launches it.
	Kernel string
	Line   int
	// Guard is the directive that hides the launch from the host compiler; its Line is 0 if none does.
	Guard syntax.Token
}

// In returns the launches of a C++ file that have chevrons or one of the Macros.
func In(text string) []Launch {
	if !strings.Contains(text, Chevrons) && !naming.Contains(text, Macros...) {
		return nil
	}
	var (
		launches []Launch
		open     cpp.Conditions
		macros   = slices.Clone(Macros)
		kernel   syntax.Token // the latest word outside template arguments
		angles   int
	)
	for token := range syntax.CppTokens(text) {
		switch {
		case token.Kind == syntax.Directive:
			open.See(token)
			if _, rest := syntax.SplitDirective(token.Text); len(macros) < maxMacros && cpp.Defines(token) != "" && (strings.Contains(rest, Chevrons) || naming.Contains(rest, macros...)) {
				macros = append(macros, cpp.Defines(token))
			}
		case token.Kind == syntax.Word && slices.Contains(macros, token.Text):
			launches = append(launches, Launch{token.Text, token.Line, open.HiddenFromHost()})
		case token.Kind == syntax.Word && angles == 0:
			kernel = token
		case token.Text == "<" && strings.HasPrefix(text[token.Start:], Chevrons):
			launches = append(launches, Launch{kernel.Text, kernel.Line, open.HiddenFromHost()})
		case token.Text == "<":
			angles++
		case token.Text == ">":
			angles = max(0, angles-1)
		case token.Text == ";" || token.Text == "{" || token.Text == ")":
			angles = 0 // it was a comparison
		}
	}
	return launches
}
