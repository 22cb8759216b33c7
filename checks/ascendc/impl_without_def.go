package ascendc

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var implWithoutDef = &checks.Rule{
	ID:       "ascendc/impl-without-def",
	Severity: checks.Error,
	Summary:  "An `m.impl` names an operator that has no `m.def`",
	Why: "PyTorch accepts an implementation for any name, so a misspelt or renamed one loads without complaint and is never called. The real " +
		"operator then lacks its kernel or, for `Meta`, cannot be traced. A namespace in which the kernel root defines nothing, such as `aten`, " +
		"is not judged.",
	Bad: `-- csrc/register.cpp --
TORCH_LIBRARY_FRAGMENT(npu, m) { m.def("scale(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(npu, Meta, m) { m.impl("scale_pre", &scale_meta); }
`,
	Good: `-- csrc/register.cpp --
TORCH_LIBRARY_FRAGMENT(npu, m) { m.def("scale(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(npu, Meta, m) { m.impl("scale", &scale_meta); }
`,
	Check: inspect.ForRegistration(checkImpls),
}

func checkImpls(pass *inspect.Pass) {
	for _, impl := range pass.Entries {
		defines := func(e project.Entry) bool { return e.Kind == project.Def && sameNamespace(e, impl) }
		if impl.Kind != project.Impl || slices.ContainsFunc(pass.Root.EntriesNamed(impl.Name), func(e project.Entry) bool { return defines(e) && e.Name == impl.Name }) {
			continue
		}
		if !slices.ContainsFunc(pass.Root.Entries(), defines) || registeredElsewhere(pass.Root, impl, "(") {
			pass.Unchecked(impl.Path, impl.Line, message.New("the schema of %q is not in the framework files", impl.Name))
			continue
		}
		pass.Report(inspect.Issue{
			Path: impl.Path, Line: impl.Line, Key: impl.Name + " " + impl.Dispatch, Operator: ownerName(pass.Root, impl),
			Message: message.New("m.impl registers %q, which no m.def defines, so PyTorch never calls it", impl.Name),
			Help:    message.New("use the name that the m.def has, add the m.def, or delete this line"),
		})
	}
}
