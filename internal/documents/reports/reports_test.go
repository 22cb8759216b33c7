package reports_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/documents/reports"
)

func read(t *testing.T, text string) *reports.Report {
	t.Helper()
	parse := reports.ParseMarkdown
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		parse = reports.ParseJSON
	}
	report, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestFailuresAreSeenHoweverTheyAreGiven(t *testing.T) {
	const table = "| Case | Result |\n|---|---|\n| 1 | PASS |\n"
	for text, want := range map[string][]int{
		table + "| 2 | FAIL: expected 1, got 2 |":                                      {4},
		table + "| 2 | 不符合预期 |":                                                        {4},
		table + "| 2 | Not passed |":                                                   {4},
		table + "| max|d| | FAIL |":                                                    {4},
		"| Case | Pass/Fail |\n|---|---|\n| 1 | ✅ PASS |\n| 2 | ❌ FAIL |":              {4},
		"float16: 18 cases, failed 0\n\nfloat32: 18 cases, failed 2":                   {3},
		"=== 2 failed, 34 passed in 3.1s ===":                                          {1},
		"| dtype | 用例数 | 通过数 | 失败数 |\n|-|-|-|-|\n| a | 9 | 9 | 0 |\n| b | 9 | 8 | 1 |": {4},
		`{"dtype": "float16", "tests": [` + "\n" + `{"shape": [1], "passed": false}]}`: {2},
		`[{"name": "tail", "status": "FAILED"}]`:                                       {1},
		`[{"shape": [1], "passed": 0}]`:                                                {1},

		table + "| 2 | xfail |":                                                  nil,
		table + "| 2 | ✅ PASS, no error |":                                       nil,
		"| Case | Before | After |\n|---|---|---|\n| 1 | FAIL | PASS |":          nil,
		"| Case | MERE | Expected |\n|---|---|---|\n| a wrong rank | - | FAIL |": nil,
		"Failed: 0.0%\n\n## History\n\nFailed: 3":                                nil,
	} {
		if got := read(t, text).Failures(); !slices.Equal(got, want) {
			t.Errorf("%q: the failures are on the lines %v, want %v", text, got, want)
		}
	}
}

func TestCases(t *testing.T) {
	for text, want := range map[string]int{
		"Total cases: 1,024, failed: 0":                                           1024,
		"用例总数 ３６，通过 ３６":                                                           36,
		"| Case | Result |\n|---|---|\n| 1 | PASS |\n| 2 | SKIPPED |":             1,
		`[{"shape": [1], "status": "pass"}, {"shape": [2], "status": "skipped"}]`: 1,
	} {
		if got := read(t, text).Cases(); got != want {
			t.Errorf("%q: got %d cases, want %d", text, got, want)
		}
	}
}

func TestShapesThatASpreadsheetMadeFractions(t *testing.T) {
	if shapes := read(t, `{"shape": [8.0, 64.0]}`).Rows[0].Shapes; len(shapes) != 1 || !slices.Equal(shapes[0], []int64{8, 64}) {
		t.Errorf("got %v", shapes)
	}
}

// FuzzParseJSON wants all that the standard library takes to be read, and a text that it finds cut short to be refused.
func FuzzParseJSON(f *testing.F) {
	f.Add(`{"digest": "a", "failed": 1, "cases": [{"inputs": [{"shape": [1, 2], "dtype": "half"}], "MERE": 0, "pass": true}]}`)
	f.Add("{\"id\": 1}\n[{\"case\": NaN")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "NaN") || strings.Contains(text, "Infinity") {
			return
		}
		_, err := reports.ParseJSON(text)
		var value json.RawMessage
		switch standard := json.NewDecoder(strings.NewReader(text)).Decode(&value); {
		case json.Valid([]byte(text)) && err != nil && !strings.Contains(err.Error(), "nested"):
			t.Errorf("valid JSON is refused: %v", err)
		case standard != nil && strings.TrimSpace(text) != "" && err == nil:
			t.Errorf("no error, where the standard library says %v", standard)
		}
	})
}
