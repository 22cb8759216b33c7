package actioncli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhoSpeaksWhichLanguage(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, withoutTests)
	repo.Replace(swishKernel, "inQueueX.FreeTensor(xLocal);", "inQueueX.FreeTensor(xLocal);\ninQueueX.FreeTensor(xLocal);")
	const english, chinese = "FreeTensor frees a tensor a second time", "FreeTensor 重复释放了 tensor"
	for _, test := range []struct{ env, terminal, stored string }{
		{"OPDEV_LANG=zh", chinese, chinese},
		{"LANG=zh_CN.UTF-8", chinese, english},
		{"LANG=zh_CN.UTF-8 LC_ALL=C", english, english},
		{"LANG=zh_CN.UTF-8 OPDEV_LANG=EN", english, english},
	} {
		out := t.TempDir()
		ran := repo.Run(strings.Fields(test.env), "opdev-action", "run", "--device", "cpu", "--op", "swish", "--case", "17-float32", "--out", out)
		stored, _ := os.ReadFile(filepath.Join(out, resultFile))
		if ran.Code != 1 || !strings.Contains(ran.Stdout, test.terminal) || !strings.Contains(string(stored), test.stored) || !strings.Contains(string(stored), `"verdict": "fail"`) {
			t.Errorf("%s: %s\n%.2000s", test.env, ran, stored)
		}
	}
}
