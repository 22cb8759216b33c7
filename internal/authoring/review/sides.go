package review

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/project"
)

// framework is a further part of the review, beside those that Triton's has.
const framework = "framework"

// sides has the rules on AscendC and Catlass that are not about the device's code.
var sides = map[string][]string{
	triton.Host:        {"ascendc/launch-compiled-out", "ascendc/narrowed-size", "ascendc/opdef-list-lengths", "ascendc/skeleton-left", "ascendc/does-not-parse"},
	triton.Performance: {"ascendc/no-platform-query", "ascendc/fixed-chip-size", "catlass/tile-differs-from-design"},
	framework: {
		"ascendc/incomplete-root", "ascendc/name-not-snake-case", "ascendc/unregistered", "ascendc/missing-tests", "ascendc/impl-without-def", "ascendc/def-without-impl",
		"ascendc/listed-source-absent", "ascendc/unlisted-source", "ascendc/chip-list-omission",
		"catlass/missing-name", "catlass/misplaced-source", "catlass/missing-source", "catlass/arch-mismatch",
	},
}

// sideOf returns the part of an operator's review that a rule belongs in, or "" for none.
func sideOf(op *project.Operator, rule string) string {
	switch family, _, _ := strings.Cut(rule, "/"); {
	case op.IsTriton():
		return triton.Side(rule)
	case family != "ascendc" && (family != "catlass" || op.Workflow() != project.Catlass):
		return ""
	}
	for side, rules := range sides {
		if slices.Contains(rules, rule) {
			return side
		}
	}
	return triton.Device
}
