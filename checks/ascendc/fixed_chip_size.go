package ascendc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/kernel/ascendc"
)

var fixedChipSize = &checks.Rule{
	ID:       "ascendc/fixed-chip-size",
	Severity: checks.Note,
	Summary:  "The host has a literal for the number of cores or the UB size, and never asks the platform",
	Why: "Chips of one family have 20 or 24 AI cores, and the Unified Buffer differs between families. A fixed number leaves cores idle on one " +
		"chip and oversubscribes another. One block, and literals in an operator that also asks the platform, are not judged.",
	Bad: `-- csrc/ops/scale/op_host/scale.cpp --
ge::graphStatus Tiling(gert::TilingContext *context) {
  context->SetBlockDim(48);
}
`,
	Good: `-- csrc/ops/scale/op_host/scale.cpp --
ge::graphStatus Tiling(gert::TilingContext *context) {
  context->SetBlockDim(platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv());
}
`,
	Check: inspect.ForOperators(checkFixedSizes),
}

func checkFixedSizes(pass *inspect.Pass) {
	op := pass.Operator
	if op.Home != nil || op.Module != "" {
		return
	}
	asksCores, asksUB := reaches(op, op.Sources(), coreQueries...), reaches(op, op.Sources(), ubQueries...)
	if asksCores && asksUB {
		return
	}
	for _, name := range op.HostFiles() {
		// AICPU code runs on the chip and is told the sizes; examples are not shipped.
		if inner := strings.TrimPrefix(name, op.Dir); strings.Contains(inner, "aicpu") || strings.Contains(inner, "/examples/") {
			continue
		}
		text, _ := op.Project.Text(name)
		tokens := slices.Collect(kernel.Tokens(text))
		for i := 0; i+3 < len(tokens); i++ {
			word, number := tokens[i], strings.TrimRight(tokens[i+2].Text, "uUlL")
			if number == "" || tokens[i+1].Text != "=" && word.Text != "SetBlockDim" || number[0] < '1' || number[0] > '9' || !strings.ContainsAny(tokens[i+3].Text[:1], ";)*") {
				continue
			}
			issue := inspect.Issue{Path: name, Line: word.Line, Key: word.Text}
			switch plain := strings.ToLower(strings.ReplaceAll(word.Text, "_", "")); {
			case !asksCores && number != "1" && hasSuffix(plain, "blockdim", "corenum", "aivnum", "aicnum", "numcores"):
				issue.Message = fmt.Sprintf("%q fixes the number of cores at %s; the %s has %d vector cores, and other chips differ", word.Text, number, pass.Chip.SoC, pass.Chip.VectorCores)
				issue.Help = "ask the platform, with GetCoreNumAiv() or GetCoreNumAic()"
			case !asksUB && (len(number) > 5 || len(number) == 3 && tokens[i+3].Text == "*") && hasSuffix(plain, "ubsize", "ubsizelimit", "ubbytes"):
				issue.Message = fmt.Sprintf("%q fixes the size of the Unified Buffer; the %s has %d KiB, and other chips differ", word.Text, pass.Chip.SoC, pass.Chip.UB>>10)
				issue.Help = "ask the platform, with GetCoreMemSize(CoreMemType::UB, size)"
			default:
				continue
			}
			pass.Report(issue)
		}
	}
}

func hasSuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}
