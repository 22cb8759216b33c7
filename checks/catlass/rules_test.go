package catlass_test

import (
	"slices"
	"testing"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/catlass"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func TestWorkflowFixtures(t *testing.T) { ruletest.Fixtures(t, catlass.Rules(), "testdata/workflow") }

func TestKernelFixtures(t *testing.T) { ruletest.Fixtures(t, catlass.Rules(), "testdata/kernel") }

func TestTheCloneIsLookedForOnDisk(t *testing.T) {
	const tracked = "-- csrc/ops/catlass_mm/design.md --\n"
	for name, c := range map[string]struct {
		disk string
		want []string
	}{
		"against a base":      {"", nil},
		"ignored at the root": {tracked + "-- catlass/include/a --\n-- catlass/examples/a --\n", nil},
		"without examples":    {tracked + "-- catlass/include/a --\n", []string{"catlass/missing-source"}},
		"ignored in the operator": {
			tracked + "-- csrc/ops/catlass_mm/catlass/include/a --\n", []string{"catlass/misplaced-source", "catlass/missing-source"},
		},
	} {
		p := ruletest.Project(t, ruletest.Archive(t, tracked))
		if p.Disk = nil; c.disk != "" {
			p.Disk = ruletest.Archive(t, c.disk)
		}
		var got []string
		for _, f := range engine.All(p, engine.Options{Rules: catlass.Rules()}).Findings {
			got = append(got, f.Rule)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestOnlyWhatCatlassAssertsIsAnError(t *testing.T) {
	for element, want := range map[string]checks.Severity{"half": checks.Error, "float": checks.Warning, "T": checks.Warning} {
		findings := ruletest.Findings(t, catlass.Rules(), ruletest.Archive(t, `-- mm.cpp --
#include "catlass/catlass.hpp"
using X = GemmType<`+element+`, RowMajor>;
using Tile = GemmShape<24, 64, 64>;
using Block = BlockMmad<MmadAtlasA2Pingpong<>, Tile, Tile, X, X, X>;
`))
		if len(findings) != 1 || findings[0].Severity != want {
			t.Errorf("%s: %+v, want one %s", element, findings, want)
		}
	}
}
