package kerneltests

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
)

// An edit that leaves the fault where it was must not make its finding a new one.
func TestHarmlessEditsKeepTheFingerprint(t *testing.T) {
	for id, edit := range map[string][]string{
		"ascendc/partial-block-copy":   {"DataCopy(gm, sums, 4)", "AscendC::DataCopy(gm[first], sums, 2 * 2)"},
		"ascendc/misaligned-ub-offset": {"offset", "at"},
		"ascendc/narrow-product":       {"uint64_t gmOffset =", "this->gmOffset +=", "__aicore__", "struct K { uint64_t gmOffset; __aicore__", "}", "}};"},
		"ascendc/repeat-overflow":      {"Add(z,", "Add(z[64],"},
		"ascendc/launch-compiled-out":  {"scale_kernel<<<", "if (rows < 8) scale_kernel<<<"},
		"triton/narrow-sum":            {"tl.store(out, tl.sqrt(tl.sum(row * row)))", "squares = row * row; tl.sum(squares)"},
		"triton/padding-in-reduction":  {"tl.store(out, tl.max(", "tile = ((", "0.0)))", "0.0))); tl.max(tile)"},
		"triton/widened-too-late":      {"tl.store(out + (tl.program_id(0) * stride)", "at = tl.program_id(0) * stride; tl.store(out + at"},
	} {
		rule := engine.Rule(id)
		find := func(archive string) []checks.Finding {
			return fixture{id, txtar.Parse([]byte(archive)).Files, []*checks.Rule{rule}}.findings(t)
		}
		edited := strings.NewReplacer(edit...).Replace(rule.Bad)
		before, after := find(rule.Bad), find(edited)
		if edited == rule.Bad || len(before) != 1 || len(after) != 1 || before[0].Fingerprint != after[0].Fingerprint {
			t.Errorf("%s: %+v became %+v in\n%s", id, before, after, edited)
		}
	}
}
