package cases

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	rules "github.com/ascend-opdev/opdev/checks/cases"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

const designPath = "csrc/ops/f/design.md"

func designOf(shape, limits, dtypes, kind string) string {
	return fmt.Sprintf("## Signature\n\n    at::Tensor f(const at::Tensor &x);\n\n"+
		"| Name | Type | dtype | Shape | Constraints |\n|---|---|---|---|---|\n| x | Tensor | %s | %s | %s |\n\n"+
		"## Pseudocode\n\nOperator type: %s\n\n```cpp\nExp(yLocal, xLocal, count);\n```\n\n## PyTorch reference\n\n`torch.exp`\n\n"+
		"## UB allocation\n\n| Buffer | Size | Count |\n|---|---|---|\n| inQueueX | tileLength * 4 | 2 |\n| outQueueY | tileLength * 4 | 2 |\n| castBuf | tileLength * 4 | 1 |\n",
		dtypes, shape, limits, kind)
}

func generated(t testing.TB, design string) (fstest.MapFS, string, error) {
	files := fstest.MapFS{designPath: {Data: []byte(design)}}
	draft, err := Draft(ruletest.Project(t, files).Operators()[0])
	if err != nil {
		return nil, "", err
	}
	files[draft.Files[0].Path] = &fstest.MapFile{Data: []byte(draft.Files[0].Text)}
	return files, draft.Files[0].Text, nil
}

func TestEdgesFollowTheTableAndTheChip(t *testing.T) {
	_, text, err := generated(t, designOf("", "", "float32", "elementwise"))
	if err != nil {
		t.Fatal(err)
	}
	// The 196352 bytes that a host is told of, at 20 for each element, are 9816 in whole blocks, or 9728 in whole cache lines; there are 48 cores.
	for _, edge := range []int{8, 48, 9816, 48 * 9728} {
		for size := edge - 1; size <= edge+1; size++ {
			if !strings.Contains(text, fmt.Sprintf("(%d,)", size)) {
				t.Errorf("no case has %d elements", size)
			}
		}
	}
	if _, text, _ = generated(t, designOf("", "", "float32", "row-wise")); !strings.Contains(text, "(3, 9816)") || strings.Contains(text, "9817") {
		t.Errorf("the longest row is not 9816:\n%s", text)
	}
}

func TestAnExcludedEndIsNoValue(t *testing.T) {
	_, text, _ := generated(t, designOf("", "values in (-1, 1]", "float16", "elementwise"))
	if !strings.Contains(text, "INPUT_LOW = -0.984375\nINPUT_HIGH = 1.0") || strings.Contains(text, "-1.0") || strings.Contains(text, "10.0") {
		t.Error(text)
	}
}

func TestTheRulesAcceptTheCasesOfAnyLimits(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1") // a number always parses
	}
	rapid.Check(t, func(r *rapid.T) {
		pick := func(label string, from ...string) string { return rapid.SampledFrom(from).Draw(r, label) }
		limits := []string{
			pick("last", "", "N <= 100", "N % 64 == 0", "N in {24, 128}", "N >= 3000", "N % 48 == 0; N <= 500"),
			pick("rows", "", "M <= 64", "M % 2 == 0"),
			pick("values", "", "values in [1, 100]", "values in (0, 1)", "values in [-inf, -3]"),
		}
		limits = slices.DeleteFunc(limits, func(limit string) bool { return limit == "" })
		design := designOf(pick("shape", "[M, N]", "[*, N]", "[B, M, N]", "[B, 3, M, N]"), strings.Join(limits, "; "),
			pick("dtypes", "float32", "float16/float32", "float16/bfloat16/float32"), pick("kind", "elementwise", "row-wise"))
		files, text, err := generated(t, design)
		if err != nil {
			r.Fatal(err)
		}
		if findings := ruletest.Findings(t, rules.Rules(), files); len(findings) > 0 {
			r.Fatalf("%+v\n%s", findings, text)
		}
	})
}
