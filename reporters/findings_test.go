package reporters

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/checks"
)

func rendered(t testing.TB, render func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := render(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func decoded[T any](t *testing.T, render func(io.Writer) error) (document T) {
	t.Helper()
	if err := json.Unmarshal([]byte(rendered(t, render)), &document); err != nil {
		t.Fatal(err)
	}
	return document
}

var finding = checks.Finding{
	Rule: "design/ub-sum", Severity: checks.Error, Path: "ops/加 法/design.md", Line: 12, Column: 9, Operator: "add",
	Message: "the rows add up to 12, not 16", Help: "correct the total", Source: "\t| 合计 | 16 |",
}

func TestFindingsText(t *testing.T) {
	for name, test := range map[string]struct {
		finding checks.Finding
		want    string
	}{
		"the caret allows for tabs and wide characters": {finding, `ops/加 法/design.md:12:9: error: the rows add up to 12, not 16 [design/ub-sum]
  12 |     | 合计 | 16 |
     |              ^
  help: correct the total
`},
		"a whole file": {checks.Finding{Rule: "a/b", Severity: checks.Note, Path: "x", Message: "m", Help: "one\ntwo"}, "x: note: m [a/b]\n  help: one\n        two\n"},
		"a long line is shown around the column": {
			checks.Finding{Rule: "a/b", Severity: checks.Warning, Path: "x", Line: 1, Column: 501, Message: "m", Source: strings.Repeat("a", 500) + strings.Repeat("b", 500)},
			"x:1:501: warning: m [a/b]\n  1 | …" + strings.Repeat("a", 100) + strings.Repeat("b", 99) + "…\n    | " + strings.Repeat(" ", 101) + "^\n",
		},
		"nothing acts on a terminal or a runner": {
			checks.Finding{Rule: "a/b", Severity: checks.Error, Path: "::stop", Line: 1, Message: "\x1b[2J\n::error::x", Source: "\u202e##[group]"},
			": :stop:1: error: \ufffd[2J ::error::x [a/b]\n  1 | \ufffd## [group]\n",
		},
	} {
		got := rendered(t, func(w io.Writer) error { return FindingsText(w, []checks.Finding{test.finding}, false) })
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
	if got := rendered(t, func(w io.Writer) error { return FindingsText(w, []checks.Finding{finding}, true) }); !strings.Contains(got, "\x1b[1;31merror:\x1b[0m") {
		t.Errorf("no colour in %q", got)
	}
}

func TestNoFindingsIsAnEmptyArray(t *testing.T) {
	for want, render := range map[string]func(io.Writer) error{
		"{\n  \"version\": 1,\n  \"findings\": []\n}": func(w io.Writer) error { return FindingsJSON(w, nil) },
		`"results": []`: func(w io.Writer) error { return SARIF(w, nil, nil, "v1") },
		"[]\n":          func(w io.Writer) error { return CodeQuality(w, nil) },
	} {
		if got := rendered(t, render); !strings.Contains(got, want) || strings.Contains(got, "null") {
			t.Errorf("want %s in %s", want, got)
		}
	}
}

func TestCodeQuality(t *testing.T) {
	report := func(findings ...checks.Finding) []qualityIssue {
		return decoded[[]qualityIssue](t, func(w io.Writer) error { return CodeQuality(w, findings) })
	}
	moved := finding
	moved.Line = 0
	twice, shifted := report(finding, finding), report(moved)[0]
	if twice[0].Fingerprint == twice[1].Fingerprint || twice[0].Fingerprint != shifted.Fingerprint {
		t.Errorf("fingerprints must differ between findings and survive a move: %+v, %+v", twice, shifted)
	}
	if shifted.Location.Lines.Begin != 1 || shifted.Location.Path != finding.Path || shifted.Severity != "major" || shifted.CheckName != finding.Rule {
		t.Errorf("got %+v", shifted)
	}
}

func TestSARIF(t *testing.T) {
	rules := []*checks.Rule{{ID: "a/b", Severity: checks.Note}, {ID: finding.Rule, Severity: checks.Error, Summary: "s", Why: "w"}}
	braced := finding
	braced.Message = "{0}"
	log := decoded[struct {
		Runs []struct{ Results []map[string]any }
	}](t, func(w io.Writer) error { return SARIF(w, []checks.Finding{braced}, rules, "v1") })
	got := log.Runs[0].Results[0]
	delete(got, "partialFingerprints")
	want := object{
		"ruleId": "design/ub-sum", "ruleIndex": 1.0, "level": "error", "properties": object{"operator": "add"},
		"message": object{"text": "{{0}}\ncorrect the total"},
		"locations": []any{object{"physicalLocation": object{
			"artifactLocation": object{"uri": "ops/%E5%8A%A0%20%E6%B3%95/design.md", "uriBaseId": "%SRCROOT%"},
			"region":           object{"startLine": 12.0, "startColumn": 9.0},
		}}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnnotations(t *testing.T) {
	got := rendered(t, func(w io.Writer) error {
		return Annotations(w, []checks.Finding{
			{Rule: "a/b", Severity: checks.Warning, Path: "a,line=9::b", Line: 3, Column: 2, Message: "50%0A\r\n::add-mask::x", Help: "h"},
			{Rule: "a/b", Severity: checks.Note, Message: strings.Repeat("长", 5000)},
		})
	})
	want := "::warning file=a%2Cline=9%3A%3Ab,line=3,col=2,title=a/b::a,line=9::b:3:2: 50%250A%0A: :add-mask::x%0Ah\n" +
		"::notice title=a/b::" + strings.Repeat("长", 4095) + "…\n"
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
