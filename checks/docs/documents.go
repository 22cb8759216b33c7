package docs

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/project"
)

type document struct {
	path string
	*markdown.Document
}

// documents returns the design, the cases and the README, as far as they can be read.
func documents(op *project.Operator) []document {
	var all []document
	if doc := op.Design(); doc != nil {
		all = append(all, document{op.DesignPath(), doc.Markdown})
	}
	if doc := op.CaseDocument(); doc != nil {
		all = append(all, document{op.CaseDocumentPath(), doc.Markdown})
	}
	if doc := op.Readme(); doc != nil {
		all = append(all, document{op.ReadmePath(), doc.Markdown})
	}
	return all
}

// predatesWorkflow reports whether an operator has code and none of the documents that come before it. Its README
// is of its own kind, and an edit to that must not be blocked. A new operator in this state is stopped for the missing design.
func predatesWorkflow(op *project.Operator) bool {
	return op.Design() == nil && op.CaseDocument() == nil && (op.HasCode() || len(op.Schemas()) > 0) && !slices.Contains(op.Settings().Skip, "design") && op.Settings().Preset == ""
}
