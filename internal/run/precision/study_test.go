package precision

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/result"
)

var studySeeds = flag.Int("seeds", 1, "how many seeds TestStudy runs")

// studyLists is a list as the workflow asks for: 20 entries in three dtypes.
const studyLists = `SUPPORTED_DTYPES = [torch.float32, torch.float16, torch.bfloat16]
TEST_SHAPES = [(8, 512), (128,), (4096,), (32, 512), (64, 768), (8, 16, 64), (4, 8, 32, 16)]
GENERAL_SHAPES = [(1,), (3,), (2, 2), (7, 33), (41, 100), (5, 1001), (128, 4096)]
BOUNDARY_VALUES = [("zero", 0.0), ("one", 1.0), ("tiny", 1e-3), ("negative", -5.0), ("large", 100.0), ("nan", float("nan"))]
`

var studyDTypes = []string{"float32", "float16", "bfloat16"}

// TestStudy prints, with -v, the table of what each mode does with correct and with wrong kernels.
// The default mode must pass every correct case, and each mode must stop every wrong kernel under every seed.
func TestStudy(t *testing.T) {
	source, err := os.ReadFile("testdata/study/study.py")
	if err != nil {
		t.Fatal(err)
	}
	table := fmt.Sprintf("cases that fail, of %d in each dtype\n| Kernel | default: float32 | float16 | bfloat16 | strict: float32 | float16 | bfloat16 |\n", 20**studySeeds)
	for _, row := range []struct{ kernel, golden string }{
		{"rms_norm", ""}, {"layer_norm", ""}, {"softmax", ""}, {"gelu", ""}, {"silu", ""}, {"row_sum", ""}, {"matmul", ""},
		{"tail dropped", "rms_norm"}, {"one core skipped", "rms_norm"}, {"accumulation in float16", "rms_norm"},
		{"eps dropped", "rms_norm"}, {"N-1 for N", "rms_norm"}, {"tanh GELU", "gelu"},
	} {
		correct, golden, label := row.golden == "", row.golden, row.kernel
		if correct {
			golden, label = row.kernel, "correct "+row.kernel
		}
		cells := []string{label}
		for _, mode := range []string{"default", "strict"} {
			job := library{
				reference: fmt.Sprintf("import study\nCPU_REF = study.GOLDEN[%q]", golden),
				kernel:    fmt.Sprintf("import study\nkernel = study.KERNELS[%q]", row.kernel),
				lists:     studyLists,
				files:     map[string]string{"study.py": string(source), ".opdev.yml": "precision:\n  mode: " + mode},
			}.job(t)
			failed := map[string]int{}
			for job.Seed = range int64(*studySeeds) {
				got := run(t, job)
				for _, c := range got.Cases {
					if c.Status != result.Pass {
						failed[c.DType]++
					}
				}
				if got.Total != 60 || correct && mode == "default" && got.Status != result.Pass || !correct && got.Status != result.Fail {
					t.Errorf("%s in %s mode with seed %d: %s, %s", label, mode, job.Seed, got.Status, said(got.Stage))
				}
			}
			for _, dtype := range studyDTypes {
				cells = append(cells, fmt.Sprint(failed[dtype]))
			}
		}
		table += "| " + strings.Join(cells, " | ") + " |\n"
	}
	t.Log(table)
}
