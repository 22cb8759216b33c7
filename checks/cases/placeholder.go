package cases

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/internal/unwritten"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var placeholder = &checks.Rule{
	ID:       "cases/placeholder",
	Severity: checks.Error,
	Phase:    "cases",
	Summary:  "The test-case document still has a placeholder",
	Why:      "The document is the test. What is left as `TODO(opdev)` or as the template's `xxxx` is not tested.",
	Bad:      exampleFile + "```python\nTEST_SHAPES = []  # TODO(opdev): typical shapes\n```\n",
	Good:     exampleFile + "```python\nTEST_SHAPES = [(\"2D\", \"one decode step\", (8, 4096))]\n```\n",
	Check:    inspect.ForCaseDocuments(checkPlaceholder),
}

const exampleFile = "-- csrc/ops/scale/test/scale-test-cases.md --\n"

func checkPlaceholder(pass *inspect.Pass) {
	doc := pass.Operator.CaseDocument()
	for _, issue := range unwritten.Issues(doc.Markdown, pass.Operator.CaseDocumentPath(), message.New("the test-case document")) {
		pass.Report(issue)
	}
}
