package cases_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/cases"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func TestThirtyCasesAreEnoughAndOneFewerIsNot(t *testing.T) {
	const document = "-- csrc/ops/a/test/a-test-cases.md --\n```python\nSUPPORTED_DTYPES = [torch.half]\nTEST_SHAPES = [(n + 1,) for n in range(%d)]\n```\n"
	for count, want := range map[int]bool{29: true, 30: false} {
		findings := ruletest.Findings(t, cases.Rules(), ruletest.Archive(t, fmt.Sprintf(document, count)))
		if got := slices.ContainsFunc(findings, func(f checks.Finding) bool {
			return f.Rule == "cases/too-few" && strings.Contains(f.Message, "at least 30 are needed")
		}); got != want {
			t.Errorf("%d cases: too few are reported: %v", count, got)
		}
	}
}
