package testcases_test

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func parse(t *testing.T, text string) *testcases.Document {
	t.Helper()
	doc, err := testcases.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestFences(t *testing.T) {
	doc := parse(t, "# Reference cases\n\n## 1. 算子标杆\n\n- As code:\n\n  ```python\n  def f(x):\n      return \"，\"\n  ```\n\n"+
		"## Cases\n\n```text\nA = 1\n```\n\n```\nTEST_SHAPES = [（1，2）]\n```\n")
	want := []testcases.Fence{{Code: "def f(x):\n    return \"，\"\n", Line: 8, Baseline: true}, {Code: "TEST_SHAPES = [(1,2)]\n", Line: 19}}
	if diff := cmp.Diff(want, doc.Fences); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestShapesAreThoseThatPythonGives(t *testing.T) {
	const code = `
B, H = 2, 0x10
SIZES: list = [1_024, 2 ** 5, 7 // 2, -(-7 // 2), -7 % 4, 1 << 3, (B + 1) * H]
TEST_SHAPES = [("a", f"{n}", (B, n)) for n in SIZES] + [("b", "c", (1,) * 3 + (H,))]
TEST_SHAPES += [("d", "e", tuple(range(9, 0, -4))), ("f", "g", (*[4, 5], 6)), ("h", "i", 2 * [3])]
TEST_SHAPES += list(("j", "k", (m, n)) for m, n in [(1, 2), (3, 4)] for _ in range(2))
`
	out, err := exec.Command(testrig.Python(t), "-c", code+"import json; print(json.dumps([s[2] for s in TEST_SHAPES]))").Output()
	if err != nil {
		t.Fatal(err)
	}
	var want, got [][]int64
	if err := json.Unmarshal(out, &want); err != nil {
		t.Fatal(err)
	}
	for _, entry := range parse(t, "```python"+code+"```\n").Test.Entries {
		got = append(got, entry.Shape)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-Python +static):\n%s", diff)
	}
}

func TestWhatTakesRunningOrTooMuchWorkIsUnknown(t *testing.T) {
	for _, code := range []string{
		"TEST_SHAPES = load()",
		"TEST_SHAPES = [(n,) for n in range(9) if n % 2]",
		"TEST_SHAPES = [(1,)] * 10 ** 12",
		"TEST_SHAPES = [(a, b) for a in range(99999) for b in range(99999)]",
		"TEST_SHAPES = [(n,) for n in range(9 ** 9 ** 9)]",
		"TEST_SHAPES = [(1,)]\nTEST_SHAPES.extend(more)",
		"TEST_SHAPES = [(1,)]\nTEST_SHAPES[1:] = more",
	} {
		if list := parse(t, "```python\n"+code+"\n```\n").Test; list.Known || !list.Fenced {
			t.Errorf("%s: got %+v, want an unknown list", code, list)
		}
	}
}

func TestABrokenReferenceIsASyntaxErrorUnlessThereIsAnother(t *testing.T) {
	const broken = "## Baseline\n\n```python\ndef golden(x:\n```\n"
	if doc := parse(t, broken); len(doc.Broken) != 1 {
		t.Errorf("got the errors %v, want one", doc.Broken)
	}
	if doc := parse(t, broken+"\n```python\nCPU_REF = torch.abs\n```\n"); len(doc.Broken) != 0 {
		t.Errorf("got the errors %v, want none", doc.Broken)
	}
}

func TestAListPastTheLimitIsLeftToTheRun(t *testing.T) {
	for count, known := range map[string]bool{"10_000": true, "10_001": false} {
		if list := parse(t, "```python\nTEST_SHAPES = [(n,) for n in range("+count+")]\n```\n").Test; list.Known != known {
			t.Errorf("%s entries: known is %v", count, list.Known)
		}
	}
}

// FuzzLists wants a list that is added to itself to give twice the entries.
func FuzzLists(f *testing.F) {
	f.Add(`[("a", "b", (n, 2 ** 3), {"k": -1.5}) for n in range(1, 9, 2)] + [(1,) * 3, *[(2,)]]`)
	f.Add(`list((a, b) for a, b in [(1, 2)]) + [dict(a=float("inf")), f"{x}", None]`)
	f.Fuzz(func(t *testing.T, expression string) {
		head := "```python\nSUPPORTED_DTYPES = [torch.half]\nTEST_SHAPES = " + expression + "\n"
		once, err := testcases.Parse(head + "```\n")
		if err != nil || len(once.Broken) > 0 || !once.Test.Known || strings.ContainsAny(expression, "\n\\") {
			return
		}
		twice := parse(t, head+"TEST_SHAPES += TEST_SHAPES\n```\n")
		if twice.Test.Known && len(twice.Broken) == 0 && len(twice.Test.Entries) != 2*len(once.Test.Entries) {
			t.Errorf("%d entries became %d", len(once.Test.Entries), len(twice.Test.Entries))
		}
	})
}
