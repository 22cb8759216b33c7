package npu

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func TestTheLayoutsOfTheManualAreBuiltAsItSays(t *testing.T) {
	testLayouts(t, "adopting.md")
	testLayouts(t, "zh/adopting.md")
}

func testLayouts(t *testing.T, name string) {
	page, err := os.ReadFile(testrig.Source("docs", name))
	if err != nil {
		t.Fatal(err)
	}
	layouts := strings.Split(string(page), "\n### ")[1:]
	if len(layouts) != 3 {
		t.Fatalf("found %d layouts", len(layouts))
	}
	for _, layout := range layouts {
		between := func(start, end string) string {
			_, rest, _ := strings.Cut(layout, start)
			text, _, _ := strings.Cut(rest, end)
			return text
		}
		archive := "-- .opdev.yml --\n" + between("```yaml\n", "```")
		for name := range strings.FieldsSeq(between("```text\n", "```")) {
			archive += "-- " + name + " --\n"
			if strings.Contains(name, "/triton/") {
				archive += "import torch_npu, triton\n@triton.jit\ndef kernel(x):\n    tl.store(x, 1)\ndef run(x):\n    kernel[(1,)](x)\n"
			}
		}
		var got []string
		for _, op := range ruletest.Project(t, ruletest.Archive(t, archive)).Operators() {
			spec, key := recipe("", op.Root(), op.Name, op.Path())
			got = append(got, fmt.Sprintf("| `%s` | `%s` | `%s` |", op.Name, key.dir, cmp.Or(spec.Wheel, spec.Library)))
		}
		want := strings.Split(strings.TrimSpace(between("|---|---|---|\n", "\n\n")), "\n")
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	}
}
