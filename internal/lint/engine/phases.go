package engine

import (
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/nextstep"
	"github.com/ascend-opdev/opdev/phases"
)

// applyPhases settles what the operator's checkpoints mean, now that it is known which phases have begun.
func (in *inspection) applyPhases(s subject, findings []found) []found {
	missing := map[string][]inspect.Finding{}
	for i, f := range findings {
		if f.phase == "" && strings.HasPrefix(f.Rule, "triton/") {
			f.phase = phases.Review
		}
		if f.phase != "" && findings[i].Severity == checks.Error {
			missing[f.phase] = append(missing[f.phase], f.Finding)
		}
	}
	assessed := nextstep.Assess(s.operator, missing)
	in.mu.Lock()
	in.progress[s.operator] = assessed
	in.mu.Unlock()

	var kept []found
	for _, f := range findings {
		step := assessed.Step(f.phase)
		switch {
		case f.phase == "":
			if strings.HasPrefix(f.Rule, "triton/") && s.operator.IsTriton() && assessed.Step(phases.Review).State == nextstep.Skipped {
				f.Severity = atMostWarning(f.Severity)
			}
		case step.State == nextstep.Skipped:
			continue
		case in.atGate && step.Measured, !in.atGate && !assessed.Overtaken(f.phase):
			f.Severity = atMostWarning(f.Severity)
		}
		kept = append(kept, f)
	}
	for _, breach := range assessed.Breaches(in.atGate) {
		rule := ruleAmong(in.rules, breach.Rule)
		if rule == nil {
			continue
		}
		for _, f := range in.add(nil, rule, s.operator, breach.Issue) {
			f.phase, f.breach, f.anywhere = breach.Owes, true, true
			kept = append(kept, in.unsuppressed(s, []found{f})...)
		}
	}
	return kept
}
