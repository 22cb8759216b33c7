package ascendc

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var chipListOmission = &checks.Rule{
	ID:       "ascendc/chip-list-omission",
	Severity: checks.Warning,
	Summary:  "An operator declares a chip, and the build script leaves it out of that chip's list",
	Why: "Where a build script has a list of operators for each SoC, one that is missing from a list builds cleanly and is absent at run time on " +
		"that chip. Libraries also hold an operator back from a chip on purpose, so this is a warning only for the chips under `chips` in " +
		"`.opdev.yml`. With none configured, it is a warning between A2 and A3, which run the same kernels, for operators that use one device; " +
		"otherwise a note.",
	Bad: `-- csrc/build_ops.sh --
if [[ $SOC =~ ^ascend910b ]]; then OPS="norm"; fi
if [[ $SOC =~ ^ascend910_93 ]]; then OPS="norm;scale"; fi
-- csrc/scale/op_host/scale_def.cpp --
Scale::Scale() { this->AICore().AddConfig("ascend910b"); this->AICore().AddConfig("ascend910_93"); }
-- csrc/norm/op_host/norm_def.cpp --
`,
	Good: `-- csrc/build_ops.sh --
if [[ $SOC =~ ^ascend910b ]]; then OPS="norm;scale"; fi
if [[ $SOC =~ ^ascend910_93 ]]; then OPS="norm;scale"; fi
-- csrc/scale/op_host/scale_def.cpp --
Scale::Scale() { this->AICore().AddConfig("ascend910b"); this->AICore().AddConfig("ascend910_93"); }
-- csrc/norm/op_host/norm_def.cpp --
`,
	Check: inspect.ForOperators(checkChipLists),
}

// socFamilies are the names that OpDef and build scripts give the chip families, the longer ones first.
var socFamilies = []struct {
	prefix string
	family chip.Family
}{{"ascend910_93", chip.A3}, {"ascend910b", chip.A2}, {"ascend910_95", chip.Ascend950}, {"ascend950", chip.Ascend950}, {"ascend310", chip.Inference}}

// familiesIn returns the chip families that a text names.
func familiesIn(text string) []chip.Family {
	var families []chip.Family
	text = strings.ToLower(text)
	for _, soc := range socFamilies {
		if strings.Contains(text, soc.prefix) {
			families = append(families, soc.family)
		}
	}
	return families
}

func checkChipLists(pass *inspect.Pass) {
	op := pass.Operator
	if op.Home != nil || op.IsTriton() {
		return
	}
	declared := declaredFamilies(op)
	if len(declared) < 2 {
		return
	}
	for _, dir := range view.Ancestors(op.Dir) {
		for _, script := range chipScripts(op, dir) {
			var listed []chip.Family
			for _, branch := range script.branches {
				if branch.words[op.Name] {
					listed = append(listed, branch.families...)
				}
			}
			if len(listed) == 0 || script.common[op.Name] {
				continue
			}
			for _, branch := range script.branches {
				if family := branch.families[0]; branch.listLine > 0 && slices.Contains(declared, family) && !slices.Contains(listed, family) {
					reportOmission(pass, project.Place{Path: script.path, Line: branch.listLine}, family, listed)
				}
			}
		}
	}
}

func reportOmission(pass *inspect.Pass, at project.Place, family chip.Family, listed []chip.Family) {
	op, doubt := pass.Operator, inspect.AtMostNote
	twins := map[chip.Family]chip.Family{chip.A2: chip.A3, chip.A3: chip.A2}
	switch {
	case len(pass.Settings.Chips) > 0:
		if !slices.ContainsFunc(pass.Settings.Chips, func(soc string) bool { c, _ := chip.Lookup(soc); return c.Family == family }) {
			return
		}
		doubt = inspect.Certain
	case op.Project.CodeMentions(op.HostFiles(), "MC2", "Hccl"):
		return // it depends on how the chips are linked
	case slices.Contains(listed, twins[family]):
		doubt = inspect.Certain
	}
	pass.Report(inspect.Issue{
		Path: at.Path, Line: at.Line, Key: string(family), Doubt: doubt,
		Message: message.New("%q declares the %s chips and is not in their list, so it is missing there at run time", op.Name, family),
		Help:    message.New("add it to this list, or remove that AddConfig from its OpDef"),
	})
}

// declaredFamilies returns the chips of the operator's AddConfig calls.
func declaredFamilies(op *project.Operator) []chip.Family {
	var families []chip.Family
	for _, unit := range op.OpDefs().Units() {
		families = append(families, familiesIn(unit)...)
	}
	return families
}
