package design

import (
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// reportMissing reports a gap in the design. In one that is not written at all, the placeholder says enough.
func reportMissing(pass *inspect.Pass, issue inspect.Issue) {
	issue.Path = pass.Operator.DesignPath()
	if pass.Operator.Design().Markdown.IsBlank() {
		issue.Doubt = inspect.AtMostNote
	}
	pass.Report(issue)
}

// notApplicable records, for status, a checkpoint that the design's choices rule out.
func notApplicable(pass *inspect.Pass, checkpoint, reason message.Message) {
	pass.NotApplicable(pass.Operator.DesignPath(), pass.Operator.Design().PathLine, message.New("%s, since %s", checkpoint, reason))
}

// withoutUB returns why the operator needs no UB table, or nothing.
func withoutUB(op *project.Operator) message.Message {
	if op.Workflow() == project.Catlass {
		return message.New("it is a Catlass operator")
	}
	return op.Design().WithoutUB()
}
