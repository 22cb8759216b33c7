package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var signatureMismatch = &checks.Rule{
	ID:       "design/signature-mismatch",
	Severity: checks.Warning,
	Summary:  "The design's signature has another number of arguments than `m.def`",
	Why:      "An argument was added or dropped without the design, so the cases and the README that follow the design describe another operator.",
	Bad:      exampleRegistered + "    at::Tensor scale(const at::Tensor &x);\n",
	Good:     exampleRegistered + "    at::Tensor scale(const at::Tensor &x, double by);\n",
	Check:    inspect.ForDesigns(checkSignature),
}

const exampleRegistered = `-- csrc/register.cpp --
TORCH_LIBRARY(npu, m) { m.def("scale(Tensor x, float by=1.0) -> Tensor"); }
-- csrc/ops/scale/design.md --
## Signature

`

func checkSignature(pass *inspect.Pass) {
	op := pass.Operator
	if len(op.Design().Signatures) == 0 || op.Schema() == nil {
		return
	}
	named := slices.DeleteFunc(slices.Clone(op.Design().Signatures), func(s *signature.Signature) bool { return !s.IsFor(op.Schema().Name) })
	for _, registered := range op.Calls() {
		if registered == nil || slices.ContainsFunc(named, func(s *signature.Signature) bool { return s.Partial || len(s.Parameters) == len(registered.Arguments) }) {
			return
		}
	}
	if def := op.Schemas()[0]; len(named) > 0 {
		pass.Report(inspect.Issue{
			Path: op.DesignPath(), Line: named[0].Line,
			Message: message.New("the design's signature takes (%s), but %s:%d registers %q", strings.Join(named[0].Names(), ", "), def.Path, def.Line, def.Text),
			Help:    message.New("bring the signature and the table of parameters up to date"),
		})
	}
}
