package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

func TestEachKindOfMistake(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"f.cpp": {"void f() {\nint64_t n = a + sizeof(T);\nif (n < 2) {\nAdd(y[i], x);\n}\nOP_LOGD(n + 1);\nunwanted = a - b;\n}", []string{
			"int16_t n = a + sizeof(T);", "int64_t n = a - sizeof(T);", "int64_t n = a + sizeof(int16_t);", "if (n <= 2) {", ";", "Sub(y[i], x);", "Add(y[0], x);",
		}},
		"f.py": {"def f():\n    x = tl.load(x_ptr + at, at < n).to(tl.float32)\n", []string{
			"pass", "x = tl.load(x_ptr - at, at < n).to(tl.float32)", "x = tl.load(x_ptr + 0, at < n).to(tl.float32)",
			"x = tl.load(x_ptr + at, at <= n).to(tl.float32)", "x = tl.load(x_ptr + at, at < n).to(tl.float16)",
		}},
	} {
		got := xslices.Map(mutantsOf(name, c.text, []int{2, 3, 4, 6}), func(m mutant) string { return strings.TrimSpace(strings.Split(m.text, "\n")[m.Line-1]) })
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestALabelExcusesOnlyAMutantThatIsNotCaught(t *testing.T) {
	var records []record
	for line, by := range []string{byCompiler, byRun, byRun, byProbes, byExplore, "", ""} {
		records = append(records, record{mutant: mutant{Kind: "bound", Path: "f", Line: line}, Operator: "op", By: by})
	}
	var out strings.Builder
	report(&out, records, map[string]bool{"f:1:0:bound": true, "f:5:0:bound": true})
	for _, want := range []string{"f:6:0:bound is missed", "| that change behaviour | 5 | 2 (40%) | 3 (60%) | 4 (80%) |", "| all that compile | 6 | 2 (33%) |"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in\n%s", want, &out)
		}
	}
}

func TestAStudyCatchesAMistakeAndGoesOnFromItsJournal(t *testing.T) {
	testrig.Python(t)
	*from, *action, *records = testrig.Source("examples"), filepath.Join(testrig.Programs(t), "opdev-action"), filepath.Join(t.TempDir(), "journal")
	*seed, *budget = 7, 0
	for *each = 1; *each <= 2; *each++ {
		if err := run([]string{"swish"}); err != nil {
			t.Fatal(err)
		}
	}
	j, err := openJournal(*records)
	if err != nil || len(j.records) != 2 || j.records[0].By != byRun || !j.records[0].Reached {
		t.Errorf("%+v, %v", j, err)
	}
}
