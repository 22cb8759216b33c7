package reporters_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

const markup = `</li></title><img src=x onerror="document.title=1"><script>alert(1)</script>`

// pictured returns a failing result in which each operator has all that the page draws, and markup in all its text.
func pictured(operators, cases int, language string) *result.Result {
	res := &result.Result{Version: 1, Verdict: result.VerdictFail, Device: result.NPU, Language: language, Reasons: []string{markup}}
	for i := range operators {
		op := result.Operator{Name: fmt.Sprint("op", i, markup), Device: result.NPU}
		op.Precision.Stage = result.Stage{Status: result.Fail, Reason: markup, Diagnosis: &result.Diagnosis{Message: markup, Path: "k.cpp", Line: 1, Excerpt: markup}}
		for j := range cases {
			out := result.Output{Name: markup, Elements: 8, Wrong: 3}
			if j < 30 {
				out.Map = &result.ErrorMap{Rows: 2, Columns: 4, Cells: []string{"0099", "0<03"}}
			}
			op.Precision.Cases = append(op.Precision.Cases, result.Case{ID: fmt.Sprint(j, markup), Status: result.Fail, Reason: markup, Outputs: []result.Output{out}})
		}
		op.Performance.Cases = []result.Timing{{Shape: []int64{64}, OperatorUS: 3, BaselineUS: 4}, {Shape: []int64{1 << 20}, OperatorUS: 20, BaselineUS: 30, BaseUS: 25}}
		op.Coverage = &result.Coverage{Lines: 2, Covered: 1, Missed: []result.Line{{Path: "k.cpp", Line: 2}}, Ran: []result.FileLines{{Path: "k.cpp", Lines: []int{1}}}}
		op.Work = &result.Work{
			Advice: []checks.Finding{{Rule: "tuning/small-copies", Severity: checks.Warning, Path: "k.cpp", Line: 3, Message: markup}, {Path: "gone.cpp", Line: 9}},
			Cases: []result.CaseWork{{
				ID: markup, DType: markup, Counts: result.Counts{UBSize: 1024, Instructions: map[string]int64{markup: 1}},
				Cores: []result.PipeWork{{Pipe: "V", Amounts: []int64{4, 2, 0}}}, Buffers: []result.Buffer{{Path: markup, Bytes: 256}, {Start: 256, Bytes: 512}},
			}},
		}
		res.Operators = append(res.Operators, op)
	}
	return res
}

func sources(path string) string {
	if path != "k.cpp" {
		return ""
	}
	return "first\r\n" + markup + "\n" + strings.Repeat("    AscendC::DataCopy(xLocal, xGm[offset], count);\n", 1000)
}

type facts struct {
	Language, Headline                             string
	Active, DeadLinks, Maps, Bars, Buffers, Points int
	Missed                                         []string
	Open, Rows                                     int
	ScrollsSideways, LastOpens                     bool
}

// inBrowser opens a result's page in Chromium, which has no network.
func inBrowser(t testing.TB, res *result.Result) (seen facts) {
	dir := t.TempDir()
	var page bytes.Buffer
	if err := reporters.HTML(&page, res, reporters.HTMLOptions{Source: sources}); err != nil {
		t.Fatal(err)
	}
	opener, err := os.ReadFile("testdata/browser.html")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string][]byte{"report.html": page.Bytes(), "opener.html": opener} {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	dom, err := testrig.WithoutNetwork(t, testrig.Tool(t, "chromium"), "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--allow-file-access-from-files",
		"--user-data-dir="+t.TempDir(), "--dump-dom", "file://"+filepath.Join(dir, "opener.html")).Output()
	_, printed, _ := strings.Cut(string(dom), `<pre id="facts">`)
	printed, _, _ = strings.Cut(printed, "</pre>")
	if err != nil || json.Unmarshal([]byte(html.UnescapeString(printed)), &seen) != nil {
		t.Fatalf("%v: %s", err, dom)
	}
	return seen
}

func TestThePageInABrowser(t *testing.T) {
	for language, c := range map[string]struct {
		tag              string
		operators, cases int
	}{"zh": {"zh-CN", 1, 1}, "en": {"en", 50, 200}} {
		t.Run(language, func(t *testing.T) {
			res := pictured(c.operators, c.cases, language)
			got := inBrowser(t, res)
			want := facts{
				Language: c.tag, Headline: reporters.Headline(res), Maps: 2 * min(c.cases, 30), Bars: 1, Buffers: 2, Points: 5,
				Missed: []string{markup}, Open: 1, Rows: max(got.Rows, c.operators*c.cases), LastOpens: true,
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestThePageOfAnOddResult(t *testing.T) {
	res := pictured(1, 1, "")
	op := &res.Operators[0]
	op.Work.Cases[0].Counts.UBSize, op.Work.Cases[0].Cores[0].Amounts, op.Work.Advice[0].Line = 0, nil, 1<<30
	op.Precision.Cases[0].Outputs[0].Map.Cells, op.Performance.Cases[0].Shape = []string{"", "é9"}, slices.Repeat([]int64{1 << 60}, 40)
	var page strings.Builder
	if err := reporters.HTML(&page, res, reporters.HTMLOptions{Source: sources}); err != nil || strings.Contains(page.String(), "NaN") || strings.Contains(page.String(), "Inf") {
		t.Error(err, "or a figure is no number")
	}
}

// BenchmarkLargestPage writes the page of 50 operators with 200 failing cases each, and opens it.
func BenchmarkLargestPage(b *testing.B) {
	res := pictured(50, 200, "")
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			if err := reporters.HTML(io.Discard, res, reporters.HTMLOptions{Source: sources}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("write and open", func(b *testing.B) {
		for b.Loop() {
			inBrowser(b, res)
		}
	})
}
