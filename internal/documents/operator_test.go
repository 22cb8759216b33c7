package documents_test

import (
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

const library = `-- csrc/register.cpp --
TORCH_LIBRARY(npu, m) {
  m.def("other(Tensor x) -> Tensor");
  m.def("clip(Tensor x, Tensor floor, float limit=1.0) -> Tensor");
}
-- csrc/utils/shared.h --
// shared
-- csrc/utils/unused.h --
// unused
-- csrc/ops/clip/op_host/clip.cpp --
#include "shared.h"
// host
-- csrc/ops/clip/design.md --
## Parameters

| Name | Shape |
|---|---|
| x | [M, N] |
| floor | [M, N] |
-- csrc/ops/clip/test/clip-test-cases.md --
## Baseline

Some prose.

~~~python
def golden(x, floor, limit): ...
~~~

## Cases

~~~python
SUPPORTED_DTYPES = [torch.float16]
TEST_SHAPES = [("2D", "a", (8, 64), {"limit": 2.0})]
~~~
`

// edited returns the operator after a replacement in its repository.
func edited(t *testing.T, old, replacement string) *project.Operator {
	if !strings.Contains(library, old) {
		t.Fatalf("the repository lacks %q", old)
	}
	return ruletest.Project(t, ruletest.Archive(t, strings.ReplaceAll(library, old, replacement))).Operators()[0]
}

func TestDigestFollowsWhatIsMeasured(t *testing.T) {
	before := edited(t, "", "").Digest()
	for _, c := range []struct {
		old, replacement string
		moves            bool
	}{
		{"// host", "// changed", true},
		{"// shared", "// changed", true},
		{"(8, 64)", "(8, 65)", true},
		{"limit=1.0", "limit=2.0", true},
		{"// unused", "// changed", false},
		{"other(Tensor x)", "other(Tensor y)", false},
		{"Some prose.", "Other prose.\n\nAnd more.", false},
		{"[M, N]", "[A, B]", false},
		{"// host\n", "// host\r\n", false},
		{"csrc/ops/clip/", "csrc/math/clip/", false},
	} {
		if moved := edited(t, c.old, c.replacement).Digest() != before; moved != c.moves {
			t.Errorf("%q to %q: the digest moved: %v, want %v", c.old, c.replacement, moved, c.moves)
		}
	}
	fromMarkdown, _ := reports.ParseMarkdown("# Report\n\n" + reports.DigestLine(before) + "\n")
	fromJSON, _ := reports.ParseJSON(`{"digest": "` + before + `"}`)
	if fromMarkdown.Digest.Text != before || fromMarkdown.Digest.Line != 3 || fromJSON.Digest.Text != before {
		t.Errorf("the digest %s is read back as %v and %v", before, fromMarkdown.Digest, fromJSON.Digest)
	}
}

func TestCasesAreRunnableUnlessItIsCertainThatTheyAreNot(t *testing.T) {
	for _, c := range []struct {
		old, replacement string
		want             bool
	}{
		{"", "", true},
		{`[("2D", "a", (8, 64), {"limit": 2.0})]`, "load_shapes()", true},
		{"[torch.float16]", `["fp16"]`, true},
		{`{"limit": 2.0})]`, "{\"fill\": 2.0})]\ndef MAKE_INPUTS(shape, dtype, fill): ...", true},
		{`"limit"`, `"fill"`, false},
		{"| floor | [M, N] |", "| floor | [N] |", false},
		{"def golden(x, floor, limit): ...", "y = x.clamp(floor)", false},
		{"def golden(x, floor, limit): ...", "def a(x): ...\ndef b(x): ...", false},
		{"[torch.float16]", `["mixed"]`, false},
		{`("2D", "a", (8, 64), {"limit": 2.0})`, `"decode"`, false},
		{"-test-cases.md", "-notes.md", false},
	} {
		if got := edited(t, c.old, c.replacement).HasRunnableCases(); got != c.want {
			t.Errorf("%q to %q: runnable is %v, want %v", c.old, c.replacement, got, c.want)
		}
	}
}
