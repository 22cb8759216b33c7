package docs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/docs"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func TestAMismatchOnAPageOfSeveralOperators(t *testing.T) {
	const library = `-- csrc/register.cpp --
TORCH_LIBRARY(npu, m) { m.def("clip(Tensor x) -> Tensor"); m.def("clip_by(Tensor x, str c) -> Tensor"); }
TORCH_LIBRARY_IMPL(npu, PrivateUse1, m) { m.impl("clip", &clip); m.impl("clip_by", &clip_by); }
-- csrc/ops/clip/op_host/clip.cpp --
at::Tensor clip(at::Tensor x) { return x; }
at::Tensor clip_by(at::Tensor x, std::string c) { return x; }
-- csrc/ops/clip/README.md --
## Prototype

    torch.ops.npu.`
	for rest, want := range map[string]checks.Severity{
		"clip_by(x, mode)\n": checks.Warning,
		"clip_by(c, x)\n":    checks.Error,
		"clip_by(x, mode)\n-- csrc/ops/clip/design.md --\n": checks.Error,
	} {
		findings := ruletest.Findings(t, docs.Rules(), ruletest.Archive(t, library+rest))
		findings = slices.DeleteFunc(findings, func(f checks.Finding) bool { return f.Rule != "docs/signature-mismatch" })
		if len(findings) != 1 || findings[0].Severity != want || !strings.Contains(findings[0].Help, "clip_by(x, c)") {
			t.Errorf("%q: got %+v, want one %s with clip_by's own schema", rest, findings, want)
		}
	}
}
