package nextstep

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/phases"
)

func workflowNamed(name string) phases.Workflow {
	workflows := phases.Workflows()
	return workflows[slices.IndexFunc(workflows, func(w phases.Workflow) bool { return w.Name == name })]
}

// presetSkips returns the Triton stages that a preset leaves out.
func presetSkips(preset string) []string {
	switch preset {
	case "documents-only":
		return []string{phases.Design, phases.Code, phases.Review, phases.Precision, phases.Performance}
	case "code-only":
		return []string{phases.Design, phases.Review, phases.Precision, phases.Performance, phases.Readme}
	case "optimise-only":
		return []string{phases.Design, phases.Code, phases.Review, phases.Precision, phases.Performance, phases.Readme}
	case "no-verification":
		return []string{phases.Review, phases.Precision, phases.Performance}
	}
	return nil
}

// Skips returns the phases of an operator's workflow that the configuration does not ask for.
func Skips(op *project.Operator) []string {
	configured := op.Settings().Skip
	if op.IsTriton() {
		configured = slices.Concat(configured, presetSkips(op.Settings().Preset))
	}
	var skips []string
	for _, phase := range workflowNamed(string(op.Workflow())).Phases {
		if slices.Contains(configured, phase.Name) || slices.Contains(configured, phase.PartOf) {
			skips = append(skips, phase.Name)
		}
	}
	return skips
}
