// Package engine runs the rules for both programs, then applies severities, suppressions and the ratchet.
package engine

import (
	"slices"
	"sync"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/ascendc"
	"github.com/ascend-opdev/opdev/checks/cases"
	"github.com/ascend-opdev/opdev/checks/catlass"
	"github.com/ascend-opdev/opdev/checks/design"
	"github.com/ascend-opdev/opdev/checks/docs"
	"github.com/ascend-opdev/opdev/checks/report"
	"github.com/ascend-opdev/opdev/checks/runtime"
	"github.com/ascend-opdev/opdev/checks/triton"
	"github.com/ascend-opdev/opdev/checks/tuning"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/phases"
)

// Rules returns every rule, by family.
var Rules = sync.OnceValue(func() []*checks.Rule {
	return slices.Concat(phases.Rules(), design.Rules(), cases.Rules(), docs.Rules(), report.Rules(), ascendc.Rules(), catlass.Rules(), triton.Rules(), runtime.Rules(), tuning.Rules())
})

// RuleIDs returns the ID of every rule.
func RuleIDs() []string {
	return xslices.Map(Rules(), func(rule *checks.Rule) string { return rule.ID })
}

// Rule returns the rule with this ID, or nil.
func Rule(id string) *checks.Rule { return ruleAmong(Rules(), id) }

func ruleAmong(rules []*checks.Rule, id string) *checks.Rule {
	return xslices.Find(rules, func(rule *checks.Rule) bool { return rule.ID == id })
}
