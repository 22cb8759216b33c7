package ascendc

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var defWithoutImpl = &checks.Rule{
	ID:       "ascendc/def-without-impl",
	Severity: checks.Error,
	Summary:  "An `m.def` has no implementation",
	Why: "The operator appears under `torch.ops`, and every call fails with `NotImplementedError`. A schema that comes with its function needs no" +
		" `m.impl`, and a `Meta` implementation is never demanded.",
	Bad: `-- csrc/register.cpp --
TORCH_LIBRARY_FRAGMENT(npu, m) { m.def("scale(Tensor x) -> Tensor"); }
`,
	Good: `-- csrc/register.cpp --
TORCH_LIBRARY_FRAGMENT(npu, m) { m.def("scale(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(npu, PrivateUse1, m) { m.impl("scale", TORCH_FN(scale)); }
`,
	Check: inspect.ForRegistration(checkDefs),
}

func checkDefs(pass *inspect.Pass) {
	for _, def := range pass.Entries {
		if def.Kind != project.Def || def.Function != "" || slices.ContainsFunc(pass.Root.EntriesNamed(def.Name), func(e project.Entry) bool {
			return e.Kind == project.Impl && e.Name == def.Name && sameNamespace(e, def)
		}) {
			continue
		}
		if registeredElsewhere(pass.Root, def, `"`) {
			pass.Unchecked(def.Path, def.Line, message.New("%q may be implemented outside the framework files", def.Name))
			continue
		}
		pass.Report(inspect.Issue{
			Path: def.Path, Line: def.Line, Key: def.Name, Operator: ownerName(pass.Root, def),
			Message: message.New("m.def defines %q and no m.impl implements it, so each call fails", def.Name),
			Help:    message.New("add m.impl(%q, TORCH_FN(...)) under TORCH_LIBRARY_IMPL for PrivateUse1, or delete the schema", def.Name),
		})
	}
}
