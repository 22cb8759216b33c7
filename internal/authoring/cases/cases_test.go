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

func TestWhatADesignGivesItsCases(t *testing.T) {
	const anyRows = "[*, N]"
	for _, c := range []struct{ name, shape, limits, has, lacks string }{
		{"rope", "[T, H, D]", "D % 2 == 0; D <= 256; H <= 128", `"Llama 3 8B, 32 tokens", (32, 32, 128))`, "BERT"},
		{"rope", "[T, H, D]", "H <= 128", `"the largest H", (2, 128, 33))`, "the largest T"},
		{"rope", "[T, H, D]", "", `"several T for each core", (97, 2, 33))`, "several D"},
		{"silu_and_mul", "[*, 2*d]", "d <= 4096", `"DeepSeek-V3, 256 tokens", (256, 4096))`, ", 33))"},
		{"max_pool", "[N, C, H, W]", "", `"ResNet-50, the first stage", (4, 64, 56, 56))`, "tokens"},
		{"f", "[*, vocab]", "", `(8, 128256))`, "(256, 4096)"},
		{"f", anyRows, "", `{"LAYOUT": "transposed"}`, "nan"},
		{"f", anyRows, "must be contiguous; may hold NaN", `float("nan")`, "LAYOUT"},
		{"f", anyRows, "不支持 inf", "## Usage", "nan"},
	} {
		files := fstest.MapFS{"csrc/ops/" + c.name + "/design.md": {Data: []byte(designOf(c.shape, c.limits, "float32", "elementwise"))}}
		draft, err := Draft(ruletest.Project(t, files).Operators()[0])
		if err != nil {
			t.Fatal(err)
		}
		if text := draft.Files[0].Text; !strings.Contains(text, c.has) || strings.Contains(text, c.lacks) {
			t.Errorf("%+v:\n%s", c, text)
		}
	}
}

func TestADtypeThatOnlyTheTableGivesHasCases(t *testing.T) {
	const design = "## Signature\n\n    at::Tensor f(const at::Tensor &x);\n\n| Name | Type | dtype |\n|---|---|---|\n| x | Tensor | float32/bfloat16 |\n\n" +
		"## Supported dtypes\n\n- [x] float32\n\n## PyTorch reference\n\n~~~python\nx + 1\n~~~\n"
	draft, err := Draft(ruletest.Project(t, fstest.MapFS{"csrc/ops/f/design.md": {Data: []byte(design)}}).Operators()[0])
	if err != nil {
		t.Fatal(err)
	}
	if text := draft.Files[0].Text; !strings.Contains(text, "SUPPORTED_DTYPES = [torch.float32, torch.bfloat16]") {
		t.Error(text)
	}
}

func TestEachInputGetsValuesThatFitIt(t *testing.T) {
	for row, want := range map[string]string{
		"bool | [M, N] | |":                      "(torch.rand(shape) < 0.5)",
		"int8 | [M, N] | |":                      "torch.randint(-128, 128, shape)",
		"int32 | [M] | values in (0, 4] |":       "torch.randint(1, 5, shape[:-1])",
		"int64 | [M] | | the label of each row":  "torch.randint(0, shape[-1], shape[:-1])",
		"int64 | [K] | | indices of rows":        "torch.randint(0, M, [K])",
		"int64 | [N] | values in [0, M) |":       "torch.randint(0, shape[0], shape[-1:])",
		"int32 | [M] | | the length of each row": "torch.randint(1, shape[-1] + 1, shape[:-1])",
		"float32 | [N] | other > 0 |":            "(torch.rand(shape[-1:]) * 9.984375 + 0.015625)",
		"float32 | [M, N/2] | |":                 "torch.randn((shape[0], shape[1] // 2))",
		"float32 | | can be broadcast to x |":    "torch.randn(other_shape or shape)",
	} {
		design := strings.NewReplacer("&x)", "&x, const at::Tensor &other)", "Constraints |\n|", "Constraints | Description |\n|---|",
			"\n\n## Pseudocode", "\n| other | Tensor | "+row+" |\n\n## Pseudocode").Replace(designOf("[M, N]", "", "float32", "elementwise"))
		if _, text, err := generated(t, design); err != nil || !strings.Contains(text, "other = "+want) {
			t.Errorf("%s: %v, want %s in\n%s", row, err, want, text[max(0, strings.Index(text, "def MAKE_INPUTS")):])
		}
	}
}
