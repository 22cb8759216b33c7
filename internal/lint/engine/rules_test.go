package engine_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func TestEveryRuleFiresOnItsBadExampleAndNotOnItsGoodOne(t *testing.T) {
	id := regexp.MustCompile(`^(workflow|design|cases|docs|report|ascendc|catlass|triton|runtime|tuning)/[a-z0-9]+(-[a-z0-9]+)*$`)
	for _, rule := range engine.Rules() {
		t.Run(rule.ID, func(t *testing.T) {
			if !id.MatchString(rule.ID) || engine.Rule(rule.ID) != rule || rule.Summary == "" || rule.Why == "" || rule.Good == "" {
				t.Error("a rule needs a unique ID of the form family/bad-pattern, a summary, a reason and examples")
			}
			if strings.HasPrefix(rule.ID, "runtime/") || strings.HasPrefix(rule.ID, "tuning/") { // the CPU device's tests raise these
				return
			}
			findings := func(archive string) []checks.Finding {
				report := engine.All(ruletest.Project(t, ruletest.Archive(t, archive)), engine.Options{AtGate: true})
				for _, problem := range report.Problems {
					t.Error(problem)
				}
				return slices.DeleteFunc(inspect.Worded(report.Findings, report.Language), func(f checks.Finding) bool { return f.Rule != rule.ID })
			}
			bad := findings(rule.Bad)
			if len(bad) == 0 {
				t.Error("silent on its bad example")
			}
			for _, f := range bad {
				if f.Message == "" || f.Help == "" || f.Path == "" {
					t.Errorf("a finding must say where, what and what to do: %+v", f)
				}
			}
			if good := findings(rule.Good); len(good) > 0 {
				t.Errorf("fires on its good example: %+v", good)
			}
		})
	}
}
