package documents_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

// publicOperators returns the recorded documents. They come without code, so two lines stand for that of rms_norm.
func publicOperators(t *testing.T) fs.FS {
	const root = "InfiniOps/src/ascend/custom_kernel/csrc/"
	files := fstest.MapFS{
		root + "register.cpp":                  {Data: []byte(`TORCH_LIBRARY(npu, m) { m.def("rms_norm(Tensor input, Tensor weight, float eps=1e-6) -> Tensor"); }`)},
		root + "ops/rms_norm/op_host/host.cpp": {Data: []byte("void tile() { int64_t bufferCoefficient = 20; }")},
	}
	samples := os.DirFS(testrig.Sample(t, "documents"))
	err := fs.WalkDir(samples, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = &fstest.MapFile{}
			files[name].Data, err = fs.ReadFile(samples, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestPublicOperators(t *testing.T) {
	findings := ruletest.Findings(t, rules(), publicOperators(t))
	for _, want := range []struct{ operator, rule, says string }{
		{"rms_norm", "design/coefficient-mismatch", "float32 is 24, but the host uses 20"},
		{"rms_norm", "report/incomplete-performance", "no baseline column"},
		{"rms_norm", "docs/signature-mismatch", `"ascend_kernel.ops.rms_norm", which is not registered`},
		{"mamba2_ssd_bwd", "cases/missing-list", "GENERAL_SHAPES"},
		{"mamba2_ssd_bwd", "cases/missing-list", "BOUNDARY_VALUES"},
		{"mamba2_ssd_dt_bwd", "cases/missing-list", "GENERAL_SHAPES"},
		{"mamba2_ssd_bwd_diag_finalize", "cases/missing-list", "BOUNDARY_VALUES"},
		{"moe_lora_build_combined_idx", "report/invented-case", "dtypes are not in the test-case document: bfloat16"},
		{"moe_lora_build_combined_idx", "report/invented-case", "[512, 8], [1024, 8]"},
	} {
		i := slices.IndexFunc(findings, func(f checks.Finding) bool {
			return f.Operator == want.operator && f.Rule == want.rule && strings.Contains(f.Message, want.says)
		})
		if i < 0 {
			t.Errorf("%s: no %s that says %q", want.operator, want.rule, want.says)
			continue
		}
		findings = slices.Delete(findings, i, i+1)
	}
	// These rules have more to say, and rightly. No other has.
	alsoTrue := map[string][]string{
		"rms_norm":                     {"cases/too-large", "cases/not-runnable", "cases/holds-standard", "report/incomplete-performance"},
		"mamba2_ssd_bwd":               {"cases/too-few", "cases/none-runnable", "cases/not-runnable"},
		"mamba2_ssd_dt_bwd":            {"cases/too-few", "cases/not-runnable", "cases/holds-standard"},
		"mamba2_ssd_bwd_diag_finalize": {"cases/none-runnable", "cases/not-runnable", "cases/holds-standard"},
		"mamba2_ssd_state_passing_bwd": {"cases/too-few", "cases/not-runnable", "design/missing-coefficient"},
		"mamba2_ssd_prepare_dcb":       {"design/missing-coefficient"},
		"moe_lora_build_combined_idx":  {"cases/not-runnable", "report/invented-case", "report/untimed-case", "report/incomplete-performance"},
		"moe_lora_bgmv_fused":          {"report/incomplete-performance"},
		"mega_gdn_draft_decode":        {"report/missing-metric"},
	}
	for _, f := range findings {
		if !slices.Contains(alsoTrue[f.Operator], f.Rule) {
			t.Errorf("false alarm: %s:%d: %s: %s", f.Path, f.Line, f.Rule, f.Message)
		}
	}
}

// A silent design/ub-sum proves nothing unless the tables were read.
func TestPublicDocumentsAreReadWhole(t *testing.T) {
	operators := ruletest.Project(t, publicOperators(t)).Operators()
	find := func(name string) *project.Operator {
		return operators[slices.IndexFunc(operators, func(op *project.Operator) bool { return op.Name == name })]
	}
	for name, want := range map[string][]string{
		"rms_norm":                     {"hiddenDim * 24 + 32", "hiddenDim * 20 + 32"},
		"mamba2_ssd_state_passing_bwd": {"164096"},
		"mamba2_ssd_prepare_dcb":       {"99328"},
	} {
		var sums []string
		for _, table := range find(name).Design().UB {
			sums = append(sums, table.Sum().String())
		}
		if !slices.Equal(sums, want) {
			t.Errorf("%s: the UB tables add up to %q, want %q", name, sums, want)
		}
	}
	for name, want := range map[string]int{"rms_norm": 52, "moe_lora_build_combined_idx": 42} {
		if count, _ := find(name).CaseDocument().Count(); count.Total != want {
			t.Errorf("%s has %d cases, want %d", name, count.Total, want)
		}
	}
}
