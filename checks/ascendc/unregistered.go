package ascendc

import (
	"cmp"
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var unregistered = &checks.Rule{
	ID:       "ascendc/unregistered",
	Severity: checks.Error,
	Phase:    "code",
	Summary:  "An operator with code is absent from a framework file",
	Why: "PyTorch can call an operator once `ops.h` declares it, the registration has its `m.def` and `m.impl`, and CMake compiles its host and its kernel. " +
		"The library builds without any of these, and the operator is then not in it. " +
		"Nothing is asked of an operator that CANN registers through `OpDef`, of a root without `ops.h`, or of sources that CMake finds by a pattern.",
	Bad: `-- csrc/register.cpp --
TORCH_LIBRARY_FRAGMENT(npu, m) {}
-- csrc/ops/scale/op_host/scale.cpp --
void scale(at::Tensor &x) { EXEC_KERNEL_CMD(scale, blockDim, x); }
`,
	Good: `-- csrc/register.cpp --
TORCH_LIBRARY_FRAGMENT(npu, m) { m.def("scale(Tensor(a!) x) -> ()"); }
TORCH_LIBRARY_IMPL(npu, PrivateUse1, m) { m.impl("scale", TORCH_FN(scale)); }
-- csrc/ops/scale/op_host/scale.cpp --
void scale(at::Tensor &x) { EXEC_KERNEL_CMD(scale, blockDim, x); }
`,
	Check: whenCoded(checkRegistered),
}

func checkRegistered(pass *inspect.Pass, op *project.Operator) {
	if !isForTorch(op) {
		return
	}
	report := func(key, file string, what message.Message) {
		pass.Report(inspect.Issue{
			Path: anchor(op), Key: key,
			Message: message.New("%q is absent from %s: %s", op.Name, file, what),
			Help:    message.New("add it there, or run: opdev-hook register %s", op.Name),
		})
	}
	has := func(wanted func(project.Entry) bool) bool { return slices.ContainsFunc(op.Entries(), wanted) }
	declared := has(func(e project.Entry) bool { return e.Kind == project.Declaration })
	defined := has(func(e project.Entry) bool { return e.Kind == project.Def })
	implemented := has(project.Entry.RunsOnChip)
	header, registry := op.Root().Header(), op.Root().Registry()

	if header != "" && !declared && areReadable(op, header) && needsDeclaration(op, registry) {
		report("declaration", header, message.New("it is not declared"))
	}
	registrars := slices.DeleteFunc(compiled(op.Root().FrameworkFiles()), project.IsBuildFile)
	if (!defined || !implemented) && areReadable(op, registrars...) && (registry != "" || !boundOtherwise(op)) {
		registry = cmp.Or(registry, path.Join(op.Root().Dir, "csrc", "register.cpp"))
		if !defined {
			report("def", registry, message.New("it has no m.def"))
		}
		if !implemented {
			report("impl", registry, message.New("it has no m.impl"))
		}
	}
	if lists := sourceListsOf(op); op.Home == nil && lists.explicit != "" && areReadable(op, lists.explicit) {
		for _, side := range []struct {
			name  string
			files []string
		}{{"host", compiled(op.HostFiles())}, {"kernel", compiled(op.KernelFiles())}} {
			if len(side.files) > 0 && (side.name == "host" || hasOwnKernel(op)) && !slices.ContainsFunc(side.files, lists.mayBuild) {
				report(side.name+" source", lists.explicit, message.New("its %s source is not listed", side.name))
			}
		}
	}
}

// needsDeclaration reports whether ops.h is the only place from which the registration can know the operator's function.
func needsDeclaration(op *project.Operator, registry string) bool {
	for _, entry := range op.Entries() {
		if !entry.RunsOnChip() {
			continue
		}
		if entry.Path != registry || entry.Function == "[]" {
			return false
		}
		text, _ := op.Project.Text(registry)
		if declares(text[:entry.Start], entry.Function) || op.Project.CodeMentions(op.Project.Uses(registry), entry.Function) {
			return false
		}
	}
	return true
}

// boundOtherwise reports whether the library reaches Python without torch's registry.
func boundOtherwise(op *project.Operator) bool {
	return op.Project.CodeMentions(slices.Concat(op.Root().FrameworkFiles(), op.HostFiles()), "PYBIND11_MODULE", "NB_MODULE")
}

// declares reports whether the text declares, defines or calls a function of this name.
func declares(text, function string) bool {
	for name := range cpp.Calls(cpp.Tokens(text)) {
		if name.Text == function {
			return true
		}
	}
	return false
}
