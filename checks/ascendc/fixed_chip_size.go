package ascendc

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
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
	if op.Home != nil || op.IsTriton() {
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
		for _, literal := range namedLiterals(text) {
			issue := inspect.Issue{Path: name, Line: literal.name.Line, Key: literal.name.Text}
			switch {
			case !asksCores && literal.countsCores():
				issue.Message = message.New("%q fixes the number of cores at %s; the %s has %d vector cores, and other chips differ",
					issue.Key, literal.digits, pass.Chip.SoC, pass.Chip.VectorCores)
				issue.Help = message.New("ask the platform, with GetCoreNumAiv() or GetCoreNumAic()")
			case !asksUB && literal.sizesUB():
				issue.Message = message.New("%q fixes the size of the Unified Buffer; the %s has %d KiB, and other chips differ",
					issue.Key, pass.Chip.SoC, pass.Chip.UB>>10)
				issue.Help = message.New("ask the platform, with GetCoreMemSize(CoreMemType::UB, size)")
			default:
				continue
			}
			pass.Report(issue)
		}
	}
}

// namedLiteral is "name = 48", "name = 192 * ..." or "SetBlockDim(48)".
type namedLiteral struct {
	name       syntax.Token
	digits     string
	multiplied bool
}

// namedLiterals reads tokens, which spares parsing the host's files.
func namedLiterals(text string) (literals []namedLiteral) {
	tokens := slices.Collect(cpp.Tokens(text))
	for i := 0; i+3 < len(tokens); i++ {
		name, number, next := tokens[i], tokens[i+2].Text, tokens[i+3].Text
		isNumber := number[0] >= '1' && number[0] <= '9' && (next == ";" || next == ")" || next == "*")
		if isNumber && (tokens[i+1].Text == "=" || name.Text == "SetBlockDim") {
			literals = append(literals, namedLiteral{name, strings.TrimRight(number, "uUlL"), next == "*"})
		}
	}
	return literals
}

func (l namedLiteral) isCalled(suffixes ...string) bool {
	return naming.HasSuffix(strings.ToLower(strings.ReplaceAll(l.name.Text, "_", "")), suffixes...)
}

func (l namedLiteral) countsCores() bool {
	return l.digits != "1" && l.isCalled("blockdim", "corenum", "aivnum", "aicnum", "numcores")
}

// sizesUB wants some hundred KiB, as in 196608 or 192 * 1024. A smaller size is a part of the buffer.
func (l namedLiteral) sizesUB() bool {
	return (len(l.digits) > 5 || len(l.digits) == 3 && l.multiplied) && l.isCalled("ubsize", "ubsizelimit", "ubbytes")
}
