package actioncli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/result"
)

func TestARunLeavesNothingForTheNextToBeJudgedBy(t *testing.T) {
	for usersFile, want := range map[string]string{
		"":          ".gitignore notes",
		"README.md": "README.md captures logs notes",
	} {
		dir := t.TempDir()
		check := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		if usersFile != "" {
			check(os.WriteFile(filepath.Join(dir, usersFile), nil, 0o644))
		}
		release, err := claimOutput(dir)
		check(err)
		check(writeOutputs(dir, delivery{Result: &result.Result{Verdict: result.VerdictPass}}))
		check(os.WriteFile(filepath.Join(dir, ".report.md4007779"), nil, 0o644))
		for _, folder := range []string{"logs", "captures", "notes"} {
			check(os.MkdirAll(filepath.Join(dir, folder, "inner"), 0o755))
		}
		if _, err := claimOutput(dir); err == nil || !strings.Contains(err.Error(), "another run") {
			t.Errorf("a second claim: %v", err)
		}
		release()

		release, err = claimOutput(dir)
		check(err)
		release()
		entries, err := os.ReadDir(dir)
		check(err)
		var left []string
		for _, entry := range entries {
			left = append(left, entry.Name())
		}
		if got := strings.Join(left, " "); got != want {
			t.Errorf("left %q, want %q", got, want)
		}
	}
}
