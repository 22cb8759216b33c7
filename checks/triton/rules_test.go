package triton_test

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/triton"
	"github.com/ascend-opdev/opdev/internal/engine"
	front "github.com/ascend-opdev/opdev/internal/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/ruletest"
)

// kernelRules leaves out the checkpoints, which every fixture would trip.
func kernelRules() []*checks.Rule {
	return slices.DeleteFunc(triton.Rules(), func(rule *checks.Rule) bool { return rule.Phase != "" })
}

func TestFixtures(t *testing.T) { ruletest.Fixtures(t, kernelRules(), "testdata") }

func TestEveryRuleHasASide(t *testing.T) {
	for _, rule := range triton.Rules() {
		if front.Side(rule.ID) == "" {
			t.Errorf("%s belongs to no part of a review", rule.ID)
		}
	}
}

func TestSeverityFollowsTheEvidence(t *testing.T) {
	const chain = triton.Imports + "@triton.jit\ndef k(a, b, c):\n    return a and b and c\n"
	const pins = "-- requirements.txt --\n"
	for name, test := range map[string]struct {
		rule    *checks.Rule
		archive string
		want    checks.Severity
		says    string
	}{
		"constant grid": {triton.GridLimit, triton.GridLimit.Bad, checks.Error, "65536 programs"},
		"growing grid": {triton.GridLimit, triton.FillKernel + "    n = out.numel()\n" +
			"    fill_kernel[lambda m: (triton.cdiv(n, m['BLOCK']), 3)](out, value, BLOCK=64)\n", checks.Note, "from n = 1398081"},
		"moved":            {triton.MovedAPI, triton.MovedAPI.Bad + pins + "triton-ascend==3.2.1\n", checks.Error, "tl.extract_slice"},
		"moved for one":    {triton.MovedAPI, triton.MovedAPI.Bad + pins + "triton-ascend==3.2.1\nflagtree==0.6\n", checks.Warning, "tl.extract_slice"},
		"chain, pinned":    {triton.UnsupportedSyntax, chain + pins + "triton-ascend == 3.2.2\n", checks.Error, "three operands"},
		"chain, not known": {triton.UnsupportedSyntax, chain, checks.Warning, "three operands"},
		"batch":            {triton.BatchSizeConstexpr, triton.BatchSizeConstexpr.Bad, checks.Warning, `"batch"`},
		"unnamed size":     {triton.BatchSizeConstexpr, strings.ReplaceAll(triton.BatchSizeConstexpr.Bad, "batch", "m"), checks.Note, `"m"`},
		"batch as a shape": {triton.BatchSizeConstexpr, triton.FillKernel + "    batch = len(out)\n    fill_kernel[(1,)](out, value, batch)\n", checks.Note, `"BLOCK"`},
		"UB":               {triton.TileExceedsUB, triton.TileExceedsUB.Bad, checks.Error, "256 KiB, and the Unified Buffer of Ascend910B1 has 192"},
		"stride":           {triton.GridStrideStep, triton.GridStrideStep.Bad, checks.Error, "skipped or repeated"},
		"stride, unsure":   {triton.GridStrideStep, strings.Replace(triton.GridStrideStep.Bad, "rows, cores", "rows, 8", 1), checks.Warning, "skipped or repeated"},
	} {
		t.Run(name, func(t *testing.T) {
			found := ruletest.Findings(t, []*checks.Rule{test.rule}, ruletest.Archive(t, test.archive))
			if len(found) != 1 || found[0].Severity != test.want || !strings.Contains(found[0].Message, test.says) {
				t.Errorf("got %+v, want one %s that says %q", found, test.want, test.says)
			}
		})
	}
}

func TestSizesComeFromTheChip(t *testing.T) {
	archive := strings.Replace(triton.TileExceedsUB.Bad, "65536", "60000", 1)
	for chip, want := range map[string]int{"Ascend910B3": 1, "Ascend950PR_9579": 0} {
		files := ruletest.Archive(t, archive+"-- .opdev.yml --\nchips: ["+chip+"]\n")
		if found := ruletest.Findings(t, []*checks.Rule{triton.TileExceedsUB}, files); len(found) != want {
			t.Errorf("%s: got %+v, want %d", chip, found, want)
		}
	}
}

func TestSaysWhatWasNotChecked(t *testing.T) {
	archive := triton.FillKernel + "    foreign_kernel[(1,)](out)\n\ndef broken(:\n    pass\n"
	report := engine.All(ruletest.Project(t, ruletest.Archive(t, archive)), engine.Options{Rules: []*checks.Rule{triton.LaunchMismatch}})
	for _, want := range []string{`"foreign_kernel" was not found`, "does not parse"} {
		if got := fmt.Sprint(report.Unchecked); !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	data, err := os.ReadFile("testdata/masks.txtar")
	if err != nil {
		t.Fatal(err)
	}
	clean, _ := fs.ReadFile(ruletest.Archive(t, string(data)), "ops/masks.py")
	lines := func(text string) (found []string) {
		for _, f := range ruletest.Findings(t, kernelRules(), fstest.MapFS{"ops/masks.py": {Data: []byte(text)}}) {
			found = append(found, fmt.Sprint(f.Line, f.Rule, f.Message))
		}
		return found
	}
	saved := "\ufeff" + strings.NewReplacer("\n", "\r\n", "    ", "\t").Replace(string(clean))
	if diff := cmp.Diff(lines(string(clean)), lines(saved)); diff != "" {
		t.Error(diff)
	}
}

func FuzzRules(f *testing.F) {
	for _, rule := range kernelRules() {
		_, module, _ := strings.Cut(rule.Bad, "\n")
		f.Add(module)
	}
	f.Add("import triton.language as tl, triton\n@triton.jit\ndef k(x):\n tl.load(); tl.sum(); tl.dot(); tl.cast(); tl.arange(); tl.max(tl.load(x, x))\n len()\nk[()](len())\n")
	f.Fuzz(func(t *testing.T, module string) {
		p := ruletest.Project(t, fstest.MapFS{"ops/example.py": {Data: []byte(module)}})
		for _, problem := range engine.All(p, engine.Options{Rules: triton.Rules()}).Problems {
			if !p.Refused("ops/example.py") {
				t.Error(problem)
			}
		}
	})
}

func TestRefusesAnOverlongKernel(t *testing.T) {
	archive := triton.Imports + "@triton.jit\ndef k(x):\n" + strings.Repeat("    x = x * x + x\n", 8000)
	report := engine.All(ruletest.Project(t, ruletest.Archive(t, archive)), engine.Options{Rules: kernelRules()})
	if got := fmt.Sprint(report.Problems); !strings.Contains(got, "longer than the limit of 128 KiB") {
		t.Errorf("got %s", got)
	}
}
