package promises

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

func TestItsConfigurationAndReportsMeanTheSame(t *testing.T) {
	repo := storedLibrary(t)
	if diff := cmp.Diff(phasesIn(t, read(t, statusFile)), phasesIn(t, current(t).run(repo, "opdev-hook", "status", "--format", "json").Stdout)); diff != "" {
		t.Error(diff)
	}
	if checked := repo.Run(nil, "opdev-hook", "check", "--all"); checked.Code != 0 || strings.Contains(checked.Stdout, "[report/") {
		t.Error(checked)
	}
}

type phases struct {
	Operators []struct {
		Name   string
		Phases []struct{ Name, State string }
	}
}

func phasesIn(t *testing.T, status string) (printed phases) {
	must(t, json.Unmarshal([]byte(status), &printed))
	return printed
}

func TestItsResultOpensWhole(t *testing.T) {
	stored := read(t, resultFile)
	res, err := result.Read(strings.NewReader(stored))
	must(t, err)
	again, err := json.Marshal(res)
	must(t, err)
	var was, is any
	must(t, json.Unmarshal([]byte(stored), &was))
	must(t, json.Unmarshal(again, &is))
	if diff := cmp.Diff(was, is); diff != "" {
		t.Error(diff)
	}
	var junit strings.Builder
	must(t, reporters.JUnit(&junit, res))
	if !strings.Contains(junit.String(), res.Operators[0].Precision.Cases[0].ID) {
		t.Errorf("no case in %s", &junit)
	}
}

func TestItsHooksRunTodaysProgramAndComeOff(t *testing.T) {
	repo := storedLibrary(t)
	path := []string{"PATH=" + testrig.Programs(t) + string(os.PathListSeparator) + os.Getenv("PATH")}
	hook := filepath.Join(repo.Dir, ".git/hooks/pre-commit")
	if outcome := repo.RunFile(path, hook); outcome.Code != 0 {
		t.Fatal(outcome)
	}
	breakKernel(repo)
	if outcome := repo.RunFile(path, hook); outcome.Code != 1 || !strings.Contains(outcome.Stdout, "[ascendc/") {
		t.Errorf("the mistake got through: %s", outcome)
	}
	if outcome := repo.Run(nil, "opdev-hook", "uninstall"); outcome.Code != 0 {
		t.Fatal(outcome)
	}
	if left, _ := filepath.Glob(filepath.Join(repo.Dir, ".git/hooks/pre-*[^e]")); len(left) > 0 {
		t.Errorf("still there: %s", left)
	}
}
