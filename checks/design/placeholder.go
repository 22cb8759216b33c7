package design

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/internal/unwritten"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var placeholder = &checks.Rule{
	ID:       "design/placeholder",
	Severity: checks.Error,
	Phase:    "design",
	Summary:  "The design is empty, or still has a placeholder",
	Why: "Cases and code are derived from the design, so a gap in it becomes a guess in them. A placeholder is `TODO(opdev)`, a slot of the " +
		"template such as `[算子名称]`, or a line or cell that says only TODO, TBD or 待填写. Unticked checklists and notes on future work are none.",
	Bad: `-- csrc/ops/scale/design.md --
# scale

## Tiling

TODO
`,
	Good: `-- csrc/ops/scale/design.md --
# scale

## Tiling

Each core takes an equal share of the rows.
`,
	Check: inspect.ForDesigns(checkPlaceholder),
}

func checkPlaceholder(pass *inspect.Pass) {
	doc, path := pass.Operator.Design(), pass.Operator.DesignPath()
	for _, issue := range unwritten.Issues(doc.Markdown, path, message.New("the design")) {
		pass.Report(issue)
	}
	if len(doc.Markdown.Placeholders) == 0 && doc.Markdown.IsBlank() {
		pass.Report(inspect.Issue{
			Path: path, Key: "(blank)",
			Message: message.New("the design has no content"),
			Help:    message.New("write the design; opdev-hook explain design/missing-part says what it needs"),
		})
	}
}
