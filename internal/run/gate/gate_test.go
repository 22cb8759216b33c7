package gate

import (
	"strings"
	"testing"
	"time"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

func passing(name string) outcome.Operator {
	op := outcome.Operator{Name: name, Path: "ops/" + name, Change: result.ChangeChanged, Device: result.NPU}
	for _, stage := range op.Stages() {
		stage.Status = result.Pass
	}
	op.Precision.Total, op.Precision.Passed, op.Performance.Cases = 30, 30, []result.Timing{{OperatorUS: 5}}
	return op
}

func newTerms() Terms {
	return Terms{Plan: &plan.Plan{Head: "head", Base: "base", Seed: 7, Policy: &config.Default().Policy}, Now: time.Date(2027, 1, 31, 23, 0, 0, 0, time.UTC)}
}

func TestDecide(t *testing.T) {
	waiver := func(until string) []config.Waiver {
		return []config.Waiver{{Operator: "re*", Check: "precision", Reason: "known", Until: until}}
	}
	type edit func(*outcome.Result, *outcome.Operator, *Terms)
	for name, c := range map[string]struct {
		edit      edit
		want      result.Verdict
		unchecked int
	}{
		"all passes":   {func(*outcome.Result, *outcome.Operator, *Terms) {}, result.VerdictPass, 0},
		"no outcome":   {func(_ *outcome.Result, op *outcome.Operator, _ *Terms) { op.Tests.Status = "" }, result.VerdictError, 0},
		"plain skip":   {func(_ *outcome.Result, op *outcome.Operator, _ *Terms) { op.Build.Status = result.Skipped }, result.VerdictError, 0},
		"no cases":     {func(_ *outcome.Result, op *outcome.Operator, _ *Terms) { op.Precision.Passed = 0 }, result.VerdictError, 0},
		"a CPU's time": {func(_ *outcome.Result, op *outcome.Operator, _ *Terms) { op.Device = result.CPU }, result.VerdictError, 0},
		"draft":        {func(_ *outcome.Result, _ *outcome.Operator, terms *Terms) { terms.Plan.Draft = true }, result.VerdictError, 0},
		"fail outranks error": {func(res *outcome.Result, op *outcome.Operator, _ *Terms) {
			res.Problems, op.Performance.Status = []message.Message{message.New("no disk")}, result.Fail
		}, result.VerdictFail, 0},
		"an error outside any operator": {func(res *outcome.Result, _ *outcome.Operator, _ *Terms) {
			res.Findings = []inspect.Finding{{Severity: checks.Error}}
		}, result.VerdictFail, 0},
		"unowned sources that do not build": {func(res *outcome.Result, _ *outcome.Operator, _ *Terms) {
			res.Untested = []outcome.Untested{{Build: outcome.Stage{Status: result.Fail}}}
		}, result.VerdictFail, 0},
		"configured skip": {func(_ *outcome.Result, op *outcome.Operator, _ *Terms) {
			op.Performance.Stage = outcome.Stage{Status: result.Skipped, Excuse: result.ByPolicy}
		}, result.VerdictPass, 1},
		"unsupported": {func(_ *outcome.Result, op *outcome.Operator, _ *Terms) { op.Build.Status = result.Unsupported }, result.VerdictError, 0},
		"unsupported and allowed": {func(_ *outcome.Result, op *outcome.Operator, terms *Terms) {
			op.Build.Status, op.Precision.Status, terms.AllowUnsupported = result.Unsupported, result.Skipped, true
		}, result.VerdictPass, 1},
		"legacy": {func(_ *outcome.Result, op *outcome.Operator, _ *Terms) {
			op.Legacy, op.Precision.Status = true, result.Unverified
		}, result.VerdictPass, 1},
		"legacy denied": {func(_ *outcome.Result, op *outcome.Operator, terms *Terms) {
			op.Legacy, op.Precision.Status, terms.Plan.Policy.Legacy = true, result.Unverified, "deny"
		}, result.VerdictFail, 0},
		"unverified and not legacy": {func(_ *outcome.Result, op *outcome.Operator, _ *Terms) { op.Precision.Status = result.Unverified }, result.VerdictFail, 0},
		"a waiver on its last day": {func(_ *outcome.Result, op *outcome.Operator, terms *Terms) {
			op.Precision.Status, terms.Plan.Policy.Waivers = result.Fail, waiver("2027-01-31")
		}, result.VerdictPass, 1},
		"a waiver that has ended": {func(_ *outcome.Result, op *outcome.Operator, terms *Terms) {
			op.Precision.Status, terms.Plan.Policy.Waivers = result.Fail, waiver("2027-01-30")
		}, result.VerdictFail, 0},
		"a waiver for another check": {func(_ *outcome.Result, op *outcome.Operator, terms *Terms) {
			op.Build.Status, terms.Plan.Policy.Waivers = result.Fail, waiver("2027-01-31")
		}, result.VerdictFail, 0},
		"the label on a regression": {func(_ *outcome.Result, op *outcome.Operator, terms *Terms) {
			op.Performance.Status, op.Performance.Regressed, terms.Plan.PerformanceWaived = result.Fail, true, true
		}, result.VerdictPass, 1},
		"the label on another failure": {func(_ *outcome.Result, op *outcome.Operator, terms *Terms) {
			op.Performance.Status, terms.Plan.PerformanceWaived = result.Fail, true
		}, result.VerdictFail, 0},
	} {
		res, terms := &outcome.Result{Device: result.NPU, Operators: []outcome.Operator{passing("relu")}}, newTerms()
		c.edit(res, &res.Operators[0], &terms)
		Decide(res, terms)
		if res.Verdict != c.want || res.Unchecked != c.unchecked || (len(res.Reasons) == 0) != (c.want == result.VerdictPass) {
			t.Errorf("%s: got %s with %d unchecked, for %q", name, res.Verdict, res.Unchecked, res.Reasons)
		}
	}
}

func TestMerge(t *testing.T) {
	type results = []*outcome.Result
	for name, c := range map[string]struct {
		edit   func(a, b *outcome.Result) results
		want   result.Verdict
		reason string
	}{
		"both shards":    {func(a, b *outcome.Result) results { return results{b, a} }, result.VerdictPass, ""},
		"none":           {func(_, _ *outcome.Result) results { return nil }, result.VerdictError, "gave no result"},
		"one missing":    {func(a, _ *outcome.Result) results { return results{a} }, result.VerdictError, "the job two gave no result"},
		"one twice":      {func(a, b *outcome.Result) results { return results{a, b, a} }, result.VerdictError, "given twice"},
		"another commit": {func(a, b *outcome.Result) results { b.Head = "old"; return results{a, b} }, result.VerdictError, "is from commit old"},
		"another base":   {func(a, b *outcome.Result) results { b.Base = ""; return results{a, b} }, result.VerdictError, "was compared with"},
		"another seed":   {func(a, b *outcome.Result) results { b.Seed++; return results{a, b} }, result.VerdictError, "--seed"},
		"chosen cases":   {func(a, b *outcome.Result) results { b.Partial = true; return results{a, b} }, result.VerdictError, "--case"},
		"another chip": {func(a, b *outcome.Result) results {
			b.Environment.Chip = "Ascend310P3"
			return results{a, b}
		}, result.VerdictError, "gave no result"},
		"an operator left out": {func(a, b *outcome.Result) results { b.Operators = nil; return results{a, b} }, result.VerdictError, "gave no result"},
		"a verdict that its stages belie": {func(a, b *outcome.Result) results {
			b.Operators[0].Precision.Status = result.Fail
			return results{a, b}
		}, result.VerdictFail, "gelu: precision failed"},
		"a failure that its stages do not show": {func(a, b *outcome.Result) results {
			b.Verdict = result.VerdictFail
			return results{a, b}
		}, result.VerdictError, "did not pass, and does not say why"},
		"one run of everything": {func(a, b *outcome.Result) results {
			a.Shard, a.Operators = "", append(a.Operators, b.Operators...)
			return results{a}
		}, result.VerdictPass, ""},
		"a CPU in place of the NPU": {func(a, b *outcome.Result) results {
			b.Shard, b.Device, b.Operators[0].Performance.Stage = "", result.CPU, outcome.Stage{Status: result.Skipped, Excuse: result.NotApplicable}
			return results{a, b}
		}, result.VerdictError, "the job two gave no result"},
	} {
		terms := newTerms()
		var shards results
		for _, s := range [][2]string{{"one", "relu"}, {"two", "gelu"}} {
			op := passing(s[1])
			terms.Plan.Operators = append(terms.Plan.Operators, plan.Operator{Operator: outcome.Operator{Name: op.Name, Path: op.Path, Checks: op.Checks}})
			terms.Plan.Shards = append(terms.Plan.Shards, plan.Shard{ID: s[0], Device: result.NPU, Chip: "Ascend910B4", Operators: []string{op.Path}})
			res := Start(terms.Plan)
			res.Verdict, res.Device, res.Shard, res.Environment.Chip, res.Operators = result.VerdictPass, result.NPU, s[0], "Ascend910B4", []outcome.Operator{op}
			shards = append(shards, res)
		}
		var stored []*result.Result
		for _, res := range c.edit(shards[0], shards[1]) {
			stored = append(stored, res.Worded())
		}
		merged := Merge(stored, terms).Worded()
		if merged.Verdict != c.want || !strings.Contains(strings.Join(merged.Reasons, "\n"), c.reason) {
			t.Errorf("%s: got %s for %q", name, merged.Verdict, merged.Reasons)
		}
	}
	if merged := Merge(nil, newTerms()); merged.Verdict != result.VerdictPass {
		t.Errorf("a change that touches no operator: got %s for %q", merged.Verdict, merged.Reasons)
	}
}

func TestAWaiverForOneDeviceSparesNoOther(t *testing.T) {
	for device, want := range map[string]result.Status{result.NPU: result.Waived, result.CPU: result.Fail} {
		op, terms := passing("relu"), newTerms()
		op.Precision.Status = result.Fail
		terms.Plan.Policy.Waivers = []config.Waiver{{Operator: "relu", Check: result.StagePrecision, Device: device, Until: "2027-01-31"}}
		res := &outcome.Result{Operators: []outcome.Operator{op}}
		if Decide(res, terms); res.Operators[0].Precision.Status != want {
			t.Errorf("a failure on the NPU, waived for the %s, is %s", device, res.Operators[0].Precision.Status)
		}
	}
}
