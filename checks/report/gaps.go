package report

import (
	"fmt"

	"github.com/ascend-opdev/opdev/checks/internal/unwritten"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
)

// gaps reports what one report lacks.
type gaps struct {
	*inspect.Pass
	path   string
	report *reports.Report
}

func (g gaps) add(line int, key, message, help string, doubt inspect.Doubt) {
	g.Report(inspect.Issue{Path: g.path, Line: line, Key: role(g.Operator, g.path) + " " + key, Message: message, Help: help, Doubt: doubt})
}

func (g gaps) measureAgain(line int, key, message string, doubt inspect.Doubt) {
	g.add(line, key, message, "write the report again with "+rerun(g.Operator, g.path), doubt)
}

// unwritten reports placeholders, and returns whether there is nothing else.
func (g gaps) unwritten() bool {
	doc := g.report.Markdown
	if doc == nil {
		return false
	}
	for _, issue := range unwritten.Issues(doc, g.path, "the report") {
		g.add(issue.Line, "placeholder "+issue.Key, issue.Message, issue.Help, inspect.Certain)
	}
	blank := doc.IsBlank()
	if blank && len(doc.Placeholders) == 0 {
		g.measureAgain(0, "blank", "the report has no content", inspect.Certain)
	}
	return blank
}

// unfinished reports the report's own word that it failed or was not run, and returns whether it has one.
func (g gaps) unfinished() bool {
	status := g.report.Unfinished
	if status.Line > 0 {
		g.add(status.Line, "status", fmt.Sprintf("the report gives its own result as %q", status.Text),
			"mend the cause, then run the cases with "+rerun(g.Operator, g.path), inspect.Certain)
	}
	return status.Line > 0
}

func (g gaps) cases(least int) {
	if count := g.report.Cases(); count < least {
		g.measureAgain(g.report.Total.Line, "cases", fmt.Sprintf("the report shows %d case(s) that ran, and at least %d are needed", count, least), inspect.Certain)
	}
}

// dtypes holds a report that names the dtype of each row against the cases.
func (g gaps) dtypes() {
	cases := g.Operator.Cases()
	if cases == nil || g.Operator.IsStale(g.report) {
		return
	}
	shown := map[string]bool{}
	for _, row := range g.report.Rows {
		for _, name := range row.Dtypes {
			shown[name] = true
		}
	}
	names, _ := cases.DtypeNames()
	for _, name := range names {
		if len(shown) > 0 && !shown[name] && g.report.HasAllRows() {
			g.measureAgain(0, name, fmt.Sprintf("the report has no case in %s", name), inspect.Certain)
		}
	}
}
