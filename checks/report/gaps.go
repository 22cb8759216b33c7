package report

import (
	"github.com/ascend-opdev/opdev/checks/internal/unwritten"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// gaps reports what one report lacks.
type gaps struct {
	*inspect.Pass
	path   string
	report *reports.Report
}

func (g gaps) add(line int, key string, said, help message.Message, doubt inspect.Doubt) {
	g.Report(inspect.Issue{Path: g.path, Line: line, Key: role(g.Operator, g.path) + " " + key, Message: said, Help: help, Doubt: doubt})
}

func (g gaps) measureAgain(line int, key string, said message.Message, doubt inspect.Doubt) {
	g.add(line, key, said, message.New("write the report again with %s", rerun(g.Operator, g.path)), doubt)
}

// unwritten reports placeholders, and returns whether there is nothing else.
func (g gaps) unwritten() bool {
	doc := g.report.Markdown
	if doc == nil {
		return false
	}
	for _, issue := range unwritten.Issues(doc, g.path, message.New("the report")) {
		g.add(issue.Line, "placeholder "+issue.Key, issue.Message, issue.Help, inspect.Certain)
	}
	blank := doc.IsBlank()
	if blank && len(doc.Placeholders) == 0 {
		g.measureAgain(0, "blank", message.New("the report has no content"), inspect.Certain)
	}
	return blank
}

// unfinished reports the report's own word that it failed or was not run, and returns whether it has one.
func (g gaps) unfinished() bool {
	status := g.report.Unfinished
	if status.Line > 0 {
		g.add(status.Line, "status", message.New("the report gives its own result as %q", status.Text),
			message.New("mend the cause, then run the cases with %s", rerun(g.Operator, g.path)), inspect.Certain)
	}
	return status.Line > 0
}

func (g gaps) cases(least int) {
	if count := g.report.Cases(); count < least {
		g.measureAgain(g.report.Total.Line, "cases", message.New("the report shows %d case(s) that ran, and at least %d are needed", count, least), inspect.Certain)
	}
}

// dtypes holds a report that names the dtype of each row against the cases.
func (g gaps) dtypes() {
	names, _ := g.Operator.Cases().Dtypes()
	if names == nil || g.Operator.IsStale(g.report) {
		return
	}
	shown := xslices.Set(xslices.FlatMap(g.report.Rows, func(row reports.Row) []string { return row.Dtypes }))
	for _, name := range names {
		if len(shown) > 0 && !shown[name] && g.report.HasAllRows() {
			g.measureAgain(0, name, message.New("the report has no case in %s", name), inspect.Certain)
		}
	}
}
