package design

import (
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
)

// reportMissing reports a gap in the design. In one that is not written at all, the placeholder says enough.
func reportMissing(pass *inspect.Pass, issue inspect.Issue) {
	if issue.Path = pass.Operator.DesignPath(); pass.Operator.Design().Markdown.IsBlank() {
		issue.Doubt = inspect.AtMostNote
	}
	pass.Report(issue)
}

// notApplicable records, for status, a checkpoint that the design's choices rule out.
func notApplicable(pass *inspect.Pass, checkpoint, reason string) {
	pass.Unchecked(pass.Operator.DesignPath(), pass.Operator.Design().PathLine, "not applicable: "+checkpoint+", since "+reason)
}

// withoutUB returns why the operator owes no UB table, or "".
func withoutUB(op *project.Operator) string {
	if op.Workflow() == project.Catlass {
		return "it is a Catlass operator"
	}
	return op.Design().WithoutUB()
}
