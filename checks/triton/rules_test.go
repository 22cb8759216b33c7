package triton_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/triton"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

// kernelRules leaves out the checkpoints, which every fixture would trip.
func kernelRules() []*checks.Rule {
	return slices.DeleteFunc(triton.Rules(), func(rule *checks.Rule) bool { return rule.Phase != "" })
}

func TestKernelFixtures(t *testing.T) { ruletest.Fixtures(t, kernelRules(), "testdata/kernel") }

func TestWorkflowFixtures(t *testing.T) { ruletest.Fixtures(t, triton.Rules(), "testdata/workflow") }

// The rules whose examples the tests vary.
var (
	batchSize  = engine.Rule("triton/batch-size-constexpr")
	gridLimit  = engine.Rule("triton/grid-limit")
	gridStride = engine.Rule("triton/grid-stride-step")
	mismatch   = engine.Rule("triton/launch-mismatch")
	movedAPI   = engine.Rule("triton/moved-api")
	exceedsUB  = engine.Rule("triton/tile-exceeds-ub")
	syntax     = engine.Rule("triton/unsupported-syntax")
)

const imports = "-- ops/example.py --\nimport triton\nimport triton.language as tl\n"

func TestEveryRuleHasASide(t *testing.T) {
	for _, rule := range triton.Rules() {
		if front.Side(rule.ID) == "" {
			t.Errorf("%s belongs to no part of a review", rule.ID)
		}
	}
}

func TestSeverityFollowsTheEvidence(t *testing.T) {
	const chain = imports + "@triton.jit\ndef k(a, b, c):\n    return a and b and c\n"
	const pins = "-- requirements.txt --\n"
	for name, test := range map[string]struct {
		rule    *checks.Rule
		archive string
		want    checks.Severity
		says    string
	}{
		"constant grid": {gridLimit, gridLimit.Bad, checks.Error, "65536 programs"},
		"growing grid": {gridLimit, mismatch.Good + "    n = out.numel()\n" +
			"    fill_kernel[lambda m: (triton.cdiv(n, m['BLOCK']), 3)](out, value, BLOCK=64)\n", checks.Note, "from n = 1398081"},
		"moved":            {movedAPI, movedAPI.Bad + pins + "triton-ascend==3.2.1\n", checks.Error, "tl.extract_slice"},
		"moved, not known": {movedAPI, movedAPI.Bad, checks.Warning, "tl.extract_slice"},
		"moved for one":    {movedAPI, movedAPI.Bad + pins + "triton-ascend==3.2.1\nflagtree==0.6\n", checks.Warning, "tl.extract_slice"},
		"chain, pinned":    {syntax, chain + pins + "triton-ascend == 3.2.2\n", checks.Error, "three operands"},
		"chain, not known": {syntax, chain, checks.Warning, "three operands"},
		"batch":            {batchSize, batchSize.Bad, checks.Warning, `"batch"`},
		"unnamed size":     {batchSize, strings.ReplaceAll(batchSize.Bad, "batch", "m"), checks.Note, `"m"`},
		"batch as a shape": {batchSize, mismatch.Good + "    batch = len(out)\n    fill_kernel[(1,)](out, value, batch)\n", checks.Note, `"BLOCK"`},
		"UB":               {exceedsUB, exceedsUB.Bad, checks.Error, "256 KiB, and the Unified Buffer of Ascend910B1 has 192"},
		"stride":           {gridStride, gridStride.Bad, checks.Error, "skipped or repeated"},
		"stride, unsure":   {gridStride, strings.Replace(gridStride.Bad, "rows, cores", "rows, 8", 1), checks.Warning, "skipped or repeated"},
	} {
		t.Run(name, func(t *testing.T) {
			found := ruletest.Findings(t, []*checks.Rule{test.rule}, ruletest.Archive(t, test.archive))
			if len(found) != 1 || found[0].Severity != test.want || !strings.Contains(found[0].Message, test.says) {
				t.Errorf("got %+v, want one %s that says %q", found, test.want, test.says)
			}
		})
	}
}

// PowerShell writes "pip freeze > requirements.txt" as UTF-16.
func TestRequirementsInUTF16(t *testing.T) {
	pins, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte("triton-ascend==3.2.0\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{"requirements.txt": {Data: pins}, "ops/example.py": {Data: txtar.Parse([]byte(movedAPI.Bad)).Files[0].Data}}
	if found := ruletest.Findings(t, []*checks.Rule{movedAPI}, files); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestSizesComeFromTheChip(t *testing.T) {
	archive := strings.Replace(exceedsUB.Bad, "65536", "60000", 1)
	for chip, want := range map[string]int{"Ascend910B3": 1, "Ascend950PR_9579": 0} {
		files := ruletest.Archive(t, archive+"-- .opdev.yml --\nchips: ["+chip+"]\n")
		if found := ruletest.Findings(t, []*checks.Rule{exceedsUB}, files); len(found) != want {
			t.Errorf("%s: got %+v, want %d", chip, found, want)
		}
	}
}

func TestSaysWhatWasNotChecked(t *testing.T) {
	archive := mismatch.Good + "    foreign_kernel[(1,)](out)\n\ndef broken(:\n    pass\n"
	report := engine.All(ruletest.Project(t, ruletest.Archive(t, archive)), engine.Options{Rules: []*checks.Rule{mismatch}})
	for _, want := range []string{`"foreign_kernel" was not found`, "does not parse"} {
		if got := fmt.Sprint(report.Unchecked); !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
}

func TestRefusesAnOverlongKernel(t *testing.T) {
	archive := imports + "@triton.jit\ndef k(x):\n" + strings.Repeat("    x = x * x + x\n", 8000)
	report := engine.All(ruletest.Project(t, ruletest.Archive(t, archive)), engine.Options{Rules: kernelRules()})
	if got := fmt.Sprint(report.Problems); !strings.Contains(got, "longer than the limit of 128 KiB") {
		t.Errorf("got %s", got)
	}
}
