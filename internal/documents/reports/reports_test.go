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
		"Total cases: 36":                                                         0,
		"Total cases: 36\n\nResult: PASS":                                         36,
		"用例总数 ３６，通过 ３６":                                                           36,
		"| Case | Result |\n|---|---|\n| 1 | PASS |\n| 2 | SKIPPED |":             1,
		`[{"shape": [1], "status": "pass"}, {"shape": [2], "status": "skipped"}]`: 1,

		"| Case | MERE | Result |\n|-|-|-|\n| 1 | N/A | N/A |\n| 2 | - | NOT_RUN |\n| 3 | | 待测 |\n| 4 | 0 | |\n| 5 | - | 合格 |":                          2,
		"| Case | Time (us) |\n|---|---|\n| a | N/A |\n| b | 0.00 |\n| c | 0.4 |":                                                                       1,
		"Total cases: 36\n\n| Case | Result |\n|---|---|\n| all | PASS (not run) |":                                                                     0,
		"| Case | Result |\n|---|---|\n| 1 | xfail |\n| 2 | expected error |":                                                                           1,
		"Total cases: 36, passed: 0, failed: 0":                                                                                                         0,
		"Total cases: 36, skipped: 30":                                                                                                                  6,
		"用例总数 36\n\n- 半精度，通过 18\n- 单精度，通过 18 个":                                                                                                         36,
		"用例总数 36，通过 2 个核运行":                                                                                                                             36,
		`[{"shape": [1]}, {"shape": [2], "status": "not_run"}, {"shape": [3], "mere": null}, {"shape": [4], "mere": 0}, {"shape": [5], "close": true}]`: 2,
	} {
		if got := read(t, text).Cases(); got != want {
			t.Errorf("%q: got %d cases, want %d", text, got, want)
		}
	}
}

func TestAReportsOwnVerdict(t *testing.T) {
	const passing = "| Case | Result |\n|---|---|\n| 1 | PASS |\n\n"
	for text, want := range map[string]string{
		"Status: NOT_RUN, since the runner was busy.":              "NOT_RUN",
		"- **状态**：未运行（没有设备）\n\n" + passing:                         "未运行",
		"## Result: FAIL\n\n" + passing:                            "FAIL",
		"| Item | Value |\n|---|---|\n| Status | pending |":        "pending",
		`{"status": "fail", "cases": [{"id": 1, "passed": true}]}`: "fail",

		"Result: PASS\n\n## 310P\n\nStatus: not run": "",
		passing + "## 310P\n\nStatus: not run":       "",
		"结论：失败用例均已修复":                                "",
		"Result: FAIL (expected)":                    "",
		"## History\n\nStatus: FAIL":                 "",
	} {
		if got := read(t, text).Unfinished.Text; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWhatShowsThatSomethingRan(t *testing.T) {
	for text, want := range map[string][2]bool{
		"All 12 cases pass.":                                {true, false},
		"与 PyTorch 结果一致，无失败。":                               {true, false},
		"12 个用例全部通过。":                                       {true, false},
		"```\n=== 12 passed in 3s ===\n```":                 {true, false},
		"The largest error is 2e-4.":                        {true, false},
		"| dtype | MaxAbsErr |\n|---|---|\n| fp16 | 1e-3 |": {true, false},
		"A call takes **5.2** us.":                          {false, true},
		"单次耗时 12 微秒。":                                       {false, true},
		"```\nOp Name,Task Duration(us)\nscale,5.20\n```":   {false, true},
		"| Size | Time (us) |\n|---|---|\n| small | 5 |":    {false, true},

		"Compared with PyTorch in float16.":                {},
		"No case has passed yet. 0 passed.":                {},
		"The cases will pass once a chip is free.":         {},
		"A case passes if the error is under 1e-3.":        {},
		"通过 pytest 运行，结果应与 PyTorch 一致。":                    {},
		"- [ ] All cases pass":                             {},
		"| Size | Time (us) |\n|---|---|\n| small | N/A |": {},
		"Time: 0 us":        {},
		`{"note": "later"}`: {},
	} {
		if r := read(t, text); r.ShowsComparison() != want[0] || r.ShowsTime() != want[1] {
			t.Errorf("%q shows a comparison: %v, and a time: %v", text, r.ShowsComparison(), r.ShowsTime())
		}
	}
}

func TestShapesThatASpreadsheetMadeFractions(t *testing.T) {
	if shapes := read(t, `{"shape": [8.0, 64.0], "passed": true}`).Rows[0].Shapes; len(shapes) != 1 || !slices.Equal(shapes[0], []int64{8, 64}) {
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
