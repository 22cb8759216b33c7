package triton

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var launchMismatch = &checks.Rule{
	ID:       "triton/launch-mismatch",
	Severity: checks.Error,
	Summary:  "A launch's arguments do not fit its kernel",
	Why: "The launch raises an exception the first time that it runs, which is often on a path that no test takes. " +
		"The kernel may be in another module. Keywords in lower case are left alone, since the compiler's options are an open set; " +
		"so are parameters that autotune, heuristics or a star argument may fill.",
	Bad:   fillKernel + "    fill_kernel[(1,)](out, value, BLOCK_SIZE=64)\n",
	Good:  fillKernel + "    fill_kernel[(1,)](out, value, BLOCK=64)\n",
	Check: eachLaunch(checkLaunch),
}

func checkLaunch(s subject, launch *front.Launch) {
	kernel := launch.Kernel
	switch {
	case kernel == nil:
		s.unchecked(launch.Node, message.New("the kernel %q was not found", launch.Name))
		return
	case kernel.Opaque:
		s.unchecked(launch.Node, message.New("a decorator or a star parameter may change what %q takes", kernel.Name))
		return
	}
	report := func(at *syntax.Node, key, format string, args ...any) {
		s.report(at, inspect.Issue{
			Key: kernel.Name + " " + key, Message: message.New("%s, so the launch raises an exception", message.New(format, args...)),
			Help: message.New("make the arguments agree with the kernel at %s:%d", kernel.Path, kernel.Node.Line),
		})
	}
	given := once[string]{}
	for _, arg := range launch.Args {
		switch first := given.first(arg.Name); {
		case arg.Name == "":
			if first {
				report(arg.Node, "extra", "%q takes %d arguments and is given more", kernel.Name, len(kernel.Params))
			}
		case !first:
			report(arg.Node, arg.Name, "%q is given %q twice", kernel.Name, arg.Name)
		case slices.Contains(kernel.Tuned, arg.Name) || !arg.Keyword && slices.Contains(kernel.Derived, arg.Name):
			report(arg.Node, arg.Name, "%q is given %q, which its decorator gives too", kernel.Name, arg.Name)
		case kernel.Param(arg.Name) == nil && arg.Name == strings.ToUpper(arg.Name):
			report(arg.Node, arg.Name, "%q has no parameter %q", kernel.Name, arg.Name)
		}
	}
	if launch.Starred {
		s.unchecked(launch.Node, message.New("the star arguments are not known"))
		return
	}
	for _, param := range kernel.Params {
		if param.Default == nil && !given[param.Name] && !kernel.Fills(param.Name) {
			report(launch.Node, param.Name, "%q is not given %q", kernel.Name, param.Name)
		}
	}
}
