package ascendc_test

import (
	"slices"
	"testing"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/ascendc"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func TestWorkflowFixtures(t *testing.T) { ruletest.Fixtures(t, ascendc.Rules(), "testdata/workflow") }

// The kernels of these fixtures are fragments, so the checkpoints are left out.
func TestKernelFixtures(t *testing.T) { ruletest.Fixtures(t, kernelRules(), "testdata/kernel") }

func kernelRules() []*checks.Rule {
	return slices.DeleteFunc(ascendc.Rules(), func(rule *checks.Rule) bool { return rule.Phase != "" })
}

func TestWhatIsNotJudgedIsSaid(t *testing.T) {
	report := engine.All(ruletest.Project(t, ruletest.Archive(t, `-- kernels/scale.cpp --
__aicore__ void Broken(GlobalTensor<float> gm, LocalTensor<float> x) { DataCopy(gm, x, 3); x = ; }
__aicore__ void Unknown(GlobalTensor<float> gm, LocalTensor<float> x, int n) { DataCopy(gm, x, n); }
`)), engine.Options{Rules: []*checks.Rule{engine.Rule("ascendc/partial-block-copy")}})
	var got []string
	for _, remark := range report.Unchecked {
		got = append(got, remark.Message.String())
	}
	if want := []string{"this C++ does not parse", `the length "n" is unknown`}; len(report.Findings) > 0 || !slices.Equal(got, want) {
		t.Errorf("findings %v, unchecked %q", report.Findings, got)
	}
}
