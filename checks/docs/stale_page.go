package docs

import (
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const exampleGenerated = `-- csrc/ops/scale/op_kernel/scale.cpp --
void scale() {}
-- csrc/ops/scale/technical.md --
# scale
`

var stalePage = &checks.Rule{
	ID:       "docs/stale-page",
	Severity: checks.Warning,
	Summary:  "A generated page is about an earlier state of the operator",
	Why: "A page that `opdev-hook gen` writes carries a digest. That of a README covers the schema, the host's code, and the design's parameters and limits. " +
		"That of the technical page and of the review covers every line of the sources. A page without the digest is not judged.",
	Bad:   exampleGenerated + "<!-- " + project.PageDigestLabel + "0123456789abcdef -->\n",
	Good:  exampleGenerated,
	Check: inspect.ForOperators(checkPagesAreCurrent),
}

func checkPagesAreCurrent(pass *inspect.Pass) {
	op := pass.Operator
	for _, page := range []struct {
		path, command string
		digest        func() string
	}{
		{op.ReadmePath(), "readme", op.InterfaceDigest},
		{path.Join(op.Dir, project.TechnicalPage), "doc", op.ImplementationDigest},
		{path.Join(op.Dir, project.ReviewPage), "review", op.ImplementationDigest},
	} {
		text, _ := op.Project.Text(page.path) // what cannot be read has no digest
		if before, after, isGenerated := strings.Cut(text, project.PageDigestLabel); isGenerated && !strings.HasPrefix(after, page.digest()) {
			pass.Report(inspect.Issue{
				Path: page.path, Line: 1 + strings.Count(before, "\n"), Key: page.command,
				Message: message.New("the sources of this page have changed since it was generated"),
				Help:    message.New("run opdev-hook gen %s %s again; if you keep the page by hand, bring it up to date and delete this comment", page.command, op.Name),
			})
		}
	}
}
