package npu

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// A name does not show whose kernel ran: CANN has an Abs too, and the runner may have an older copy of the library.

const nameItsChips = "give the operator's `chips` in an override in .opdev.yml"

// checkDeclared refuses an OpDef operator on a chip that it does not declare, where CANN's own would run in its place.
func (n *npu) checkDeclared(op *project.Operator) outcome.Stage {
	if op.Kind() != project.KindOpDef || !op.OpDefs().Excludes(n.chip.Family) {
		return outcome.Stage{Status: result.Pass}
	}
	units := strings.Join(xslices.SortedSet(op.OpDefs().Units()), ", ")
	stage := misconfigured(message.New("its OpDef declares %s, and this runner has an %s", units, n.chip.SoC), message.New(nameItsChips+", so that it goes to a runner with one of them"))
	stage.Diagnosis.Path, stage.Diagnosis.Line = op.FirstChip().Path, op.FirstChip().Line
	return stage
}

// evidence returns the shared libraries of which a call of the operator must load one. It fails where the build made
// nothing that could hold the operator's code.
func (n *npu) evidence(op *project.Operator, made *build) ([]string, outcome.Stage) {
	sources := slices.Concat(op.KernelFiles(), op.HostFiles())
	libraries := slices.Concat(made.compiled, apiLibraries(made.packages))
	switch {
	case op.IsTriton() || len(sources) == 0:
		return nil, made.stage
	case op.Kind() == project.KindOpDef:
		return n.packageEvidence(op, made)
	case len(made.libraries) > 0: // opdev loads these itself
		return nil, made.stage
	case len(libraries) == 0:
		return nil, made.lacks(message.New("the build made no shared library, so nothing of %s can run", sources[0]),
			message.New("have the build's `command` compile it, and give its `wheel`, `library` or `python_path` under `builds` in .opdev.yml"))
	}
	return libraries, made.stage
}

func (n *npu) packageEvidence(op *project.Operator, made *build) ([]string, outcome.Stage) {
	if len(made.packages) == 0 {
		return nil, made.lacks(message.New("the build installed no custom package, so an OpDef operator could only run as CANN's of the same name"),
			message.New("give its .run file as `package` under `builds` in .opdev.yml; a script that knows chips only by their family needs $OPDEV_SOC_FAMILY"))
	}
	types, packages := op.RegisteredTypes(), made.packages
	if len(types) > 0 {
		packages = slices.DeleteFunc(slices.Clone(packages), func(pkg string) bool { return !holds(pkg, types, n.chip.Family) })
	}
	if len(packages) == 0 {
		return nil, made.lacks(message.New("the custom package that the build made has no %s for an %s", message.Or(types), n.chip.SoC),
			message.New("add the operator to the build script's list for this chip, or "+nameItsChips))
	}
	return apiLibraries(packages), made.stage
}

// lacks is the stage of an operator for which a build that went well did not make enough.
func (b *build) lacks(what, remedy message.Message) outcome.Stage {
	stage := misconfigured(what, remedy)
	stage.Diagnosis.Log, stage.Warnings = b.log, b.stage.Warnings
	return stage
}
