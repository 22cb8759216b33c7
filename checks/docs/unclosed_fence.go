package docs

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var unclosedFence = &checks.Rule{
	ID:       "docs/unclosed-fence",
	Severity: checks.Error,
	Summary:  "A code fence or a comment in a document is not closed",
	Why:      "The headings and tables that follow count as code or as a comment, for readers and for the other rules, so a wrong total or a failing case there goes unseen.",
	Bad:      exampleFolder + "```python\ny = scale(x)\n\n## 返回值\n",
	Good:     exampleFolder + "```python\ny = scale(x)\n```\n\n## 返回值\n",
	Check:    inspect.ForOperators(checkFences),
}

func checkFences(pass *inspect.Pass) {
	op := pass.Operator
	all := documents(op)
	for _, name := range slices.Concat(op.PrecisionReports(), op.PerformanceReports()) {
		if report := op.Report(name); report != nil && report.Markdown != nil {
			all = append(all, document{name, report.Markdown})
		}
	}
	for _, doc := range all {
		if doc.Unclosed > 0 {
			pass.Report(inspect.Issue{
				Path: doc.path, Line: doc.Unclosed, Key: strings.TrimPrefix(path.Base(doc.path), op.Name),
				Message: message.New("the fence or comment that opens here is not closed, so the text after it is not read"),
				Help:    message.New("end it with ``` on a line of its own, or with -->"),
			})
		}
	}
}
