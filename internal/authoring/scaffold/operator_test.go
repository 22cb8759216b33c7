package scaffold

import (
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/project"
)

func suggestion(name string, workflow project.Workflow) string {
	err := CheckName(name, workflow)
	if err == nil {
		return name
	}
	text := strings.TrimSuffix(err.Error(), `" would`)
	return text[strings.LastIndexByte(text, '"')+1:]
}

func TestNames(t *testing.T) {
	for name, want := range map[string]string{
		"acosh": "acosh", "conv2d": "conv2d", "RMSNormV2": "rms_norm_v2", "rms-norm": "rms_norm", "../up": "up", "归一化": "my_op", "": "my_op",
		"3d_pool": "op_3d_pool", "and": "and_op", "torch": "torch_op", "test_x": "op_test_x", "moe_utils": "moe_utils_op", "catlass_gemm": "gemm",
	} {
		if got := suggestion(name, project.AscendC); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func FuzzASuggestedNameWillDo(f *testing.F) {
	for _, name := range []string{"Catlass", "catlass_3", "catlass__", "test", "_", "catcatlasslass", strings.Repeat("a", 58) + "_utils_x", strings.Repeat("ab_", 40)} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		for _, workflow := range []project.Workflow{project.AscendC, project.Catlass} {
			if err := CheckName(suggestion(name, workflow), workflow); err != nil {
				t.Errorf("for %q: %v", name, err)
			}
		}
	})
}
