package reportfiles

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	stated "github.com/ascend-opdev/opdev/internal/device/outcome"

	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/result"
)

const (
	reportFolder  = "csrc/ops/twice/test/"
	precisionPage = reportFolder + "twice_precision_report.md"
	precisionFile = reportFolder + "twice_precision_report.json"
	timesPage     = reportFolder + "twice_perf_report.md"
)

// earlierReports are the ways in which opdev's own reports can be there before a run.
var earlierReports = map[string]func(*fixture){
	"this release":               func(f *fixture) { f.write() },
	"first release":              func(f *fixture) { f.unpack("unsealed_en.txtar") },
	"first release, in Chinese":  func(f *fixture) { f.unpack("unsealed_zh.txtar") },
	"first release, no JSON":     func(f *fixture) { f.unpack("unsealed_en.txtar", precisionFile) },
	"first release, zh, no JSON": func(f *fixture) { f.unpack("unsealed_zh.txtar", precisionFile) },
}

func (f *fixture) unpack(name string, except ...string) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil {
		f.t.Fatal(err)
	}
	for _, file := range archive.Files {
		if !slices.Contains(except, reportFolder+file.Name) {
			f.put(reportFolder+file.Name, string(file.Data))
		}
	}
}

func (f *fixture) has(name string) bool {
	_, err := os.Lstat(filepath.Join(f.dir, name))
	return err == nil
}

// expectKept wants a run to leave a file as it is, and to say so.
func (f *fixture) expectKept(name string) {
	f.t.Helper()
	before := f.read(name)
	outcome := f.attempt()
	if f.read(name) != before {
		f.t.Errorf("%s was replaced", name)
	}
	if !slices.ContainsFunc(outcome.Withheld, func(n stated.Notice) bool { return n.Path == name && strings.Contains(n.Message.String(), "delete it") }) {
		f.t.Errorf("nothing says that %s was kept: %+v", name, outcome)
	}
}

func TestOwnReportsAreRenewed(t *testing.T) {
	for name, layOut := range earlierReports {
		for saved, save := range map[string]func(string) string{
			"as written": strings.Clone,
			"on Windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(name+" "+saved, func(t *testing.T) {
				f := newFixture(t, layouts["ascendc"])
				layOut(f)
				files := []string{precisionPage, precisionFile, timesPage}
				for _, file := range files {
					if f.has(file) {
						f.put(file, save(f.read(file)))
					}
				}
				f.run.Seed = 424242
				if outcome := f.attempt(); outcome.Withheld != nil {
					t.Errorf("%+v", outcome)
				}
				for _, file := range files {
					if !strings.Contains(f.read(file), "424242") {
						t.Errorf("%s was not renewed", file)
					}
				}
			})
		}
	}
}

func TestEditedReportsAreKept(t *testing.T) {
	replacing := func(old, replacement string) func(string) string {
		return func(text string) string { return strings.Replace(text, old, replacement, 1) }
	}
	pageEdits := map[string]func(string) string{
		"a paragraph at the end": func(text string) string { return text + "\nChecked on the second board too.\n" },
		"an item at the end":     func(text string) string { return text + "- Note: the tail is slow.\n" },
		"a line at the top":      func(text string) string { return "Draft\n\n" + text },
		"a section":              replacing("\n## ", "\n## Notes\n\n## "),
		"a note in a cell":       replacing("| float16 |", "| float16 (the usual one) |"),
	}
	edits := map[string]map[string]func(string) string{
		precisionPage: pageEdits, timesPage: pageEdits,
		precisionFile: {"a key": replacing(`"seed"`, `"note": "mine", "seed"`), "a key of a case": replacing(`"id"`, `"note": "mine", "id"`)},
	}
	for name, layOut := range earlierReports {
		for file, edits := range edits {
			for how, edit := range edits {
				t.Run(name+" "+path.Base(file)+" "+how, func(t *testing.T) {
					f := newFixture(t, layouts["ascendc"])
					if layOut(f); f.has(file) {
						f.put(file, edit(f.read(file)))
						f.expectKept(file)
					}
				})
			}
		}
	}
}

func TestAnEditedFigureIsKept(t *testing.T) {
	for _, release := range []string{"this release", "first release"} {
		for file, figure := range map[string]string{precisionPage: "1.000e-05", precisionFile: "0.00001"} {
			f := newFixture(t, layouts["ascendc"])
			earlierReports[release](f)
			edited := strings.Replace(f.read(file), figure, "0.5", 1)
			f.put(file, edited)
			if outcome := f.attempt(); f.read(file) != edited || len(outcome.Withheld) != 1 {
				t.Errorf("%s, %s: %+v", release, file, outcome)
			}
		}
	}
}

func TestAPersonsReportIsKept(t *testing.T) {
	for file, text := range map[string]string{
		precisionPage: "# 精度报告\n\n用例总数 32，通过 32\n",
		precisionFile: `{"cases": [{"shape": [8], "passed": true}]}`,
		timesPage:     "\xd0\xd4\xc4\xdc",
	} {
		f := newFixture(t, layouts["ascendc"])
		f.put(file, text)
		f.expectKept(file)
		// Half of the precision report would disagree with the person's half.
		if both := f.has(precisionPage) && f.has(precisionFile); both != (file == timesPage) || !f.has(timesPage) {
			t.Errorf("beside a person's %s, both precision files exist: %v", file, both)
		}
	}
}

func TestALinkIsKept(t *testing.T) {
	f := newFixture(t, layouts["ascendc"])
	link := filepath.Join(f.dir, precisionPage)
	if err := os.Symlink("elsewhere.md", link); err != nil {
		t.Fatal(err)
	}
	outcome := f.attempt()
	if _, err := os.Readlink(link); err != nil || len(outcome.Withheld) != 1 {
		t.Errorf("%+v: %v", outcome, err)
	}
}

func TestWhatWasNotCheckedIsNotWritten(t *testing.T) {
	for _, status := range []result.Status{result.Error, result.Unsupported} {
		f := newFixture(t, layouts["ascendc"])
		f.outcome.Precision.Cases[3] = result.Case{ID: "float16-3", Status: status}
		f.outcome.Performance.Status = result.Error
		if outcome := f.attempt(); f.has(precisionPage) || f.has(timesPage) || len(outcome.Withheld) != 2 || !strings.Contains(outcome.Withheld[0].Message.String(), "1 of 32 cases") {
			t.Errorf("%s: %+v", status, outcome)
		}
	}
}

func TestAnInterruptWhileWritingLeavesNoFile(t *testing.T) {
	f := newFixture(t, layouts["ascendc"])
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Write(ctx, f.dir, f.operator(), &f.run, &f.outcome)
	if left, _ := os.ReadDir(filepath.Join(f.dir, reportFolder)); err == nil || len(left) != 1 {
		t.Errorf("%v: %v", left, err)
	}
}
