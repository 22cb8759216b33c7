package kerneltests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/ascendc"
	"github.com/ascend-opdev/opdev/checks/catlass"
	"github.com/ascend-opdev/opdev/checks/triton"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

var families = map[string][]*checks.Rule{"ascendc": ascendc.Rules(), "catlass": catlass.Rules(), "triton": triton.Rules()}

func allRules() []*checks.Rule {
	return slices.Concat(ascendc.Rules(), catlass.Rules(), triton.Rules())
}

// fixture is a small repository, with the rules that it is for.
type fixture struct {
	name  string
	files []txtar.File
	rules []*checks.Rule
}

// fixtures returns those in the families' testdata. The ones in kernel/ are fragments, so the checkpoints are left out there.
func fixtures(t testing.TB) (all []fixture) {
	for family, rules := range families {
		for kind, rules := range map[string][]*checks.Rule{
			"workflow": rules,
			"kernel":   slices.DeleteFunc(slices.Clone(rules), func(rule *checks.Rule) bool { return rule.Phase != "" }),
		} {
			names, _ := filepath.Glob(testrig.Source("checks/" + family + "/testdata/" + kind + "/*.txtar"))
			if len(names) == 0 {
				t.Fatalf("%s has no %s fixtures", family, kind)
			}
			for _, name := range names {
				archive, err := txtar.ParseFile(name)
				if err != nil {
					t.Fatal(err)
				}
				all = append(all, fixture{family + "/" + filepath.Base(name), archive.Files, rules})
			}
		}
	}
	slices.SortFunc(all, func(a, b fixture) int { return strings.Compare(a.name, b.name) })
	return all
}

// ruleExamples returns each rule's bad and good example.
func ruleExamples() (all []fixture) {
	for _, rule := range allRules() {
		for _, archive := range []string{rule.Bad, rule.Good} {
			all = append(all, fixture{rule.ID, txtar.Parse([]byte(archive)).Files, []*checks.Rule{rule}})
		}
	}
	return all
}

func (f fixture) findings(t testing.TB) []checks.Finding {
	files := fstest.MapFS{}
	for _, file := range f.files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return ruletest.Findings(t, f.rules, files)
}

// A finding that is less than its rule's severity must say so on its line, as in "(note)".
func TestDoubtLowersSeverity(t *testing.T) {
	for _, f := range fixtures(t) {
		for _, found := range f.findings(t) {
			i := slices.IndexFunc(f.files, func(file txtar.File) bool { return file.Name == found.Path })
			line, want := strings.Split(string(f.files[i].Data), "\n")[found.Line-1], engine.Rule(found.Rule).Severity
			for _, lower := range []checks.Severity{checks.Warning, checks.Note} {
				if strings.Contains(line, found.Rule+" ("+string(lower)+")") {
					want = lower
				}
			}
			// What a checkpoint weighs also depends on the phases that have begun.
			if isCheckpoint := engine.Rule(found.Rule).Phase != ""; found.Severity != want && (!isCheckpoint || want == checks.Note || found.Severity == checks.Note) {
				t.Errorf("%s: %s:%d %s is a %s, want a %s", f.name, found.Path, found.Line, found.Rule, found.Severity, want)
			}
		}
	}
}

func TestTheExampleLibraryIsClean(t *testing.T) {
	for _, f := range ruletest.Findings(t, allRules(), os.DirFS(testrig.Source("examples"))) {
		t.Errorf("%s:%d %s: %s", f.Path, f.Line, f.Rule, f.Message)
	}
}
