package documents_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/cases"
	"github.com/ascend-opdev/opdev/checks/design"
	"github.com/ascend-opdev/opdev/checks/docs"
	"github.com/ascend-opdev/opdev/checks/report"
	"github.com/ascend-opdev/opdev/internal/engine"
	"github.com/ascend-opdev/opdev/internal/ruletest"
	"github.com/ascend-opdev/opdev/internal/testrig"
)

func rules() []*checks.Rule {
	return slices.Concat(design.Rules(), cases.Rules(), docs.Rules(), report.Rules())
}

// fixtures returns the repositories that the four families are tested on.
func fixtures(t testing.TB) map[string]*txtar.Archive {
	archives := map[string]*txtar.Archive{}
	for _, family := range []string{"design", "cases", "docs", "report"} {
		names, _ := filepath.Glob(testrig.Source("checks", family, "testdata", "*.txtar"))
		if len(names) == 0 {
			t.Fatalf("no fixtures for %s", family)
		}
		for _, name := range names {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			archives[family+"/"+filepath.Base(name)] = archive
		}
	}
	return archives
}

// prose changes the lines outside fences.
func prose(change func(line string) string) func(string) string {
	return func(text string) string {
		lines, fenced := strings.Split(text, "\n"), false
		for i, line := range lines {
			if strings.HasPrefix(line, "```") {
				fenced = !fenced
			} else if !fenced {
				lines[i] = change(line)
			}
		}
		return strings.Join(lines, "\n")
	}
}

func replacing(pattern, with string) func(string) string {
	form := regexp.MustCompile(pattern)
	return prose(func(line string) string { return form.ReplaceAllString(line, with) })
}

func TestTheWayAFileIsSavedOrTypedChangesNothing(t *testing.T) {
	variants := map[string]func(string) string{
		"CRLF": strings.NewReplacer("\n", "\r\n").Replace,
		"BOM":  func(text string) string { return "\ufeff" + text },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
		"no final newline":       func(text string) string { return strings.TrimRight(text, "\n") },
		"trailing spaces":        strings.NewReplacer("\n", "  \n").Replace,
		"full-width punctuation": strings.NewReplacer("(", "（", ")", "）", ",", "，", ":", "：", "|", "｜", "=", "＝").Replace,
		"numbered headings":      replacing(`^(##+) (?:[\d.]+ |.、)?`, "$1 3.1. "),
		"Chinese numbers":        replacing(`^(##+) (?:[\d.]+ |.、)?`, "$1 （二）"),
		"no space in headings":   replacing(`^(##+) `, "$1"),
		"blank lines in tables":  replacing(`^\|.*`, "$0\n"),
		"empty rows":             replacing(`^\|---.*`, "$0\n| | |"),
		"other bullets":          replacing(`^- `, "* "),
		"capital ticks":          replacing(`^- \[x\]`, "- [X]"),
		"other fences":           strings.NewReplacer("```python", "~~~Python", "```", "~~~").Replace,
		"capital headings": prose(func(line string) string {
			if strings.HasPrefix(line, "##") {
				return strings.ToUpper(line)
			}
			return line
		}),
		"capital headers": func(text string) string {
			return regexp.MustCompile(`(?m)^\|.*\n\|---`).ReplaceAllStringFunc(text, strings.ToUpper)
		},
	}
	for fixture, archive := range fixtures(t) {
		findings := func(change func(string) string) []string {
			files := fstest.MapFS{}
			for _, file := range archive.Files {
				text := string(file.Data)
				if strings.HasSuffix(file.Name, ".md") {
					text = change(text)
				}
				files[file.Name] = &fstest.MapFile{Data: []byte(text)}
			}
			var found []string
			for _, f := range ruletest.Findings(t, rules(), files) {
				// In an example that users copy, full-width punctuation is a fault of its own.
				if !strings.Contains(f.Message, "full-width") {
					found = append(found, fmt.Sprint(f.Path, " ", f.Rule, " ", f.Severity))
				}
			}
			slices.Sort(found)
			return found
		}
		want := findings(func(text string) string { return text })
		for name, change := range variants {
			if diff := cmp.Diff(want, findings(change)); diff != "" {
				t.Errorf("%s with %s (-clean +variant):\n%s", fixture, name, diff)
			}
		}
	}
}

func TestAnUnreadableDocumentIsNamedAndHidesNothing(t *testing.T) {
	for name, c := range map[string]struct{ path, text, cause string }{
		"GBK":          {"README.md", "# \xcb\xe3\xd7\xd3\n", "UTF-8"},
		"too large":    {"README.md", strings.Repeat("word\n", 2<<20), "limit"},
		"deep quote":   {"README.md", strings.Repeat(">", 100_000) + " a\n", "nested"},
		"deep list":    {"README.md", strings.Repeat("- ", 100_000) + "a\n", "nested"},
		"deep indent":  {"README.md", "- a\n" + strings.Repeat(" ", 1000) + "- b\n", "nested"},
		"deep Python":  {"test/clip-test-cases.md", "```python\nTEST_SHAPES = " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + "\n```\n", "nested"},
		"deep JSON":    {"test/clip_precision_report.json", strings.Repeat("[", 100_000), "nested"},
		"cut JSON":     {"test/clip_precision_report.json", "[\n{\"shape\": [1],\n", "line 2"},
		"broken JSONL": {"test/clip_cases.jsonl", "{\"id\": 1}\n{id: 2}\n", "line 2"},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := engine.All(ruletest.Project(t, fstest.MapFS{
				"csrc/ops/clip/design.md":               {Data: []byte("# Clip\n\nTODO\n")},
				"csrc/ops/clip/test/clip-test-cases.md": {},
				"csrc/ops/clip/" + c.path:               {Data: []byte(c.text)},
			}), engine.Options{Rules: rules()})
			if len(outcome.Problems) != 1 || outcome.Problems[0].Path != "csrc/ops/clip/"+c.path || !strings.Contains(outcome.Problems[0].Message, c.cause) {
				t.Errorf("want one problem with %q in %s, got %v", c.cause, c.path, outcome.Problems)
			}
			if !slices.ContainsFunc(outcome.Findings, func(f checks.Finding) bool { return f.Rule == "design/placeholder" }) {
				t.Error("the design's finding is hidden")
			}
		})
	}
}
