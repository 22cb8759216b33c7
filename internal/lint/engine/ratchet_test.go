package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

// badLines reports each line that starts with "bad", keyed by its second word.
var badLines = &checks.Rule{ID: "ascendc/bad-line", Severity: checks.Error, Check: inspect.ForSources(func(pass *inspect.Pass) {
	for _, name := range pass.Sources {
		text, _ := pass.Project.Text(name)
		for i, line := range strings.Split(text, "\n") {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "bad" {
				pass.Report(inspect.Issue{Path: name, Line: i + 1, Key: words[1]})
			}
		}
	}
})}

func treeOf(files map[string][]string) *view.Tree {
	return view.New(slices.Collect(maps.Keys(files)), func(name string) ([]byte, error) { return []byte(strings.Join(files[name], "\n")), nil })
}

func TestOnlyAddedFindingsAreNewHoweverTheRestMoves(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	places := []string{"csrc/a/op_kernel/k.cpp", "csrc/a/op_kernel/renamed.cpp", "csrc/nn/b/op_kernel/b.cpp", "kernels/loose.cpp"}
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.SampledFrom([]string{"x", "y", "z"}), 0, 5)
		old := []string{"fine"}
		for i, key := range keys.Draw(t, "old") {
			old = append(old, fmt.Sprintf("bad %s old%d", key, i))
		}
		var added []string
		for i, key := range keys.Draw(t, "added") {
			added = append(added, fmt.Sprintf("bad %s added%d", key, i))
		}
		from, to := rapid.SampledFrom(places).Draw(t, "from"), rapid.SampledFrom(places).Draw(t, "to")
		edited := rapid.Permutation(slices.Concat(old, added, []string{"", "// shifted"})).Draw(t, "lines")

		changes, err := engine.UnderOwnPolicy([]view.Delta{{
			Base: treeOf(map[string][]string{from: old}), Head: treeOf(map[string][]string{to: edited}),
			Paths: slices.Compact(slices.Sorted(slices.Values([]string{from, to}))), Renames: map[string]string{to: from},
		}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range engine.Introduced(changes, engine.Options{Rules: []*checks.Rule{badLines}}).Findings {
			got = append(got, f.Source)
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(added))) {
			t.Fatalf("new findings are %q, want %q", got, added)
		}
	})
}

func TestARuleThatCrashesIsNoPassAndHidesNoOther(t *testing.T) {
	crashing := &checks.Rule{ID: "ascendc/crashing", Check: inspect.ForSources(func(*inspect.Pass) { panic("out of range") })}
	p, err := engine.Open(treeOf(map[string][]string{"k.cpp": {"bad x"}}), nil)
	if err != nil {
		t.Fatal(err)
	}
	if report := engine.All(p, engine.Options{Rules: []*checks.Rule{crashing, badLines}}); len(report.Problems) != 1 || len(report.Findings) != 1 {
		t.Errorf("got %v and %v", report.Problems, report.Findings)
	}
}
