package triton

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const decoratedKernel = `@triton.jit
def clear_kernel(out):
    tl.store(out, 0)
`

var repeatedDecorator = &checks.Rule{
	ID:       "triton/repeated-decorator",
	Severity: checks.Error,
	Summary:  "A kernel is wrapped twice by the same decorator",
	Why: "`jit` and `libentry` expect a function that they have not wrapped yet, and raise an exception at import or at the first launch. " +
		"Any other decorator that is repeated word for word is a warning, since it may do no harm.",
	Bad:   imports + "@triton.jit\n" + decoratedKernel,
	Good:  imports + decoratedKernel,
	Check: eachKernel(checkDecorators),
}

func checkDecorators(s subject, kernel *front.Kernel) {
	seen := once[string]{}
	for _, decorator := range kernel.Decorators {
		identity, doubt := decorator.Node.First().Spelling(), inspect.AtMostWarning
		if decorator.Name == "jit" || decorator.Name == "libentry" {
			identity, doubt = decorator.Name, inspect.Certain
		}
		if !seen.first(identity) {
			s.report(decorator.Node, inspect.Issue{
				Key: kernel.Name + " " + decorator.Name, Doubt: doubt,
				Message: message.New("%q is wrapped by %q twice, and the outer one does not get the kernel that it expects", kernel.Name, decorator.Name),
				Help:    message.New("delete one of the two"),
			})
		}
	}
}
