package reporters

import (
	"bufio"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"sync"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// HTMLOptions gives a page what a result does not hold.
type HTMLOptions struct {
	// Source returns the text of a file of the repository, or "". Without it the page shows no source.
	// The paths come from the result, so it must not give any other file.
	Source func(path string) string
}

var (
	//go:embed page/page.html.tmpl
	pageText string
	//go:embed page/page.css
	pageStyle string

	pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageText)) })
)

// HTML writes a result as one page, in the result's language, that has no script and needs no network.
func HTML(w io.Writer, res *result.Result, options HTMLOptions) error {
	l := languageOf(res)
	operators := failuresFirst(res.Operators)
	view := pageView{
		language: l, Style: template.CSS(pageStyle), Status: verdictStatus(res.Verdict),
		Headline: Headline(res), Provenance: provenance(res), Advice: advice(res), Reasons: reasons(res),
		Summary: viewOf(l.summaryTable(operators)), Findings: res.Findings,
	}
	for _, list := range l.noteLists(res) {
		view.Notes = append(view.Notes, notesView{list.title, viewsOf(list.notes)})
	}
	view.Failures = l.failureViews(&result.Result{Untested: res.Untested})
	sources := &sourceShelf{read: options.Source, left: mostSourceBytes}
	for i, op := range operators {
		id := fmt.Sprint("op", i)
		view.Summary.Rows[i][0].Link = "#" + id
		view.Operators = append(view.Operators, l.operatorView(id, op, res, sources))
	}
	out := bufio.NewWriter(w)
	if err := pageTemplate().Execute(out, view); err != nil {
		return err
	}
	return out.Flush()
}

type pageView struct {
	language
	Style                        template.CSS
	Status                       result.Status
	Headline, Provenance, Advice string
	Reasons                      []string
	Summary                      tableView
	Findings                     []checks.Finding
	Failures                     []failureView
	Notes                        []notesView
	Operators                    []operatorView
}

type operatorView struct {
	language
	ID, Name, Where string
	Status          result.Status
	IsOpen          bool
	Failures        []failureView
	Maps            []mapView
	Advice          []linkedFinding
	Times           *chartView
	Conclusions     []string
	Work            *workView
	Coverage        string
	Sources         []sourceView
	Tables          []titledTable
}

type notesView struct {
	Title string
	Notes []noteView
}

type noteView struct{ Subject, Text string }

func viewsOf(notes []note) []noteView {
	return xslices.Map(notes, func(n note) noteView { return noteView{n.subject, n.text} })
}

type failureView struct {
	Title, Reason, Command string
	Diagnoses              []diagnosisView
	Cases                  tableView
}

type diagnosisView struct {
	Details []noteView
	Excerpt string
}

type linkedFinding struct {
	checks.Finding
	Link string
}

type titledTable struct {
	Title string
	tableView
}

type tableView struct {
	Header []cellView
	Rows   [][]cellView
}

type cellView struct {
	Text, Class, Link string
}

func viewOf(t table) (view tableView) {
	for i, isFigure := range t.figureColumns() {
		view.Header = append(view.Header, cell{text: t.header[i], figure: isFigure}.view())
	}
	view.Rows = xslices.Map(t.rows, func(row []cell) []cellView { return xslices.Map(row, cell.view) })
	return view
}

func (c cell) view() cellView {
	view := cellView{Text: clip(c.text, longestSentence), Class: string(c.status)}
	if c.name {
		view.Class = "name"
	} else if c.figure {
		view.Class = "figure"
	}
	return view
}

func (l language) failureViews(res *result.Result) []failureView {
	return xslices.Map(l.failures(res), func(f failure) failureView {
		view := failureView{Title: f.subject + l.colon() + f.title, Reason: f.reason, Command: f.reproduce(), Cases: viewOf(l.failureTable(f.cases))}
		for _, d := range f.diagnoses {
			view.Diagnoses = append(view.Diagnoses, diagnosisView{viewsOf(l.details(d)), d.Excerpt})
		}
		return view
	})
}

func (l language) operatorView(id string, op *result.Operator, res *result.Result, sources *sourceShelf) operatorView {
	view := operatorView{
		language: l, ID: id, Name: op.Name, Where: where(op), Status: result.Pass, IsOpen: len(res.Operators) <= fewOperators || id == "op0",
		Failures: l.failureViews(&result.Result{Operators: []result.Operator{*op}}), Maps: l.mapViews(op),
		Times: l.chartOf(op.Performance.Cases), Conclusions: op.Performance.Conclusions, Work: l.workViewOf(op.Work),
	}
	if hasFailed(*op) {
		view.Status = result.Fail
	} else if slices.ContainsFunc(op.Stages(), func(stage result.NamedStage) bool {
		return isUnchecked(stage.Stage) || stage.Status == result.Skipped && stage.Excuse == ""
	}) {
		view.Status = result.Unverified
	}
	if c := op.Coverage; c != nil {
		view.Coverage = l.Say("The cases run %d of %d lines.", "用例运行了 %[2]d 行中的 %[1]d 行。", c.Covered, c.Lines)
	}
	view.Sources = l.sourceViews(id, op, res.Findings, sources)
	if op.Work != nil {
		view.Advice = xslices.Map(op.Work.Advice, func(f checks.Finding) linkedFinding { return linkedFinding{f, linkTo(view.Sources, f.Path, f.Line)} })
	}
	for _, titled := range []titledTable{
		{l.precisionTitle(op), viewOf(l.precisionTable(op.Precision.Cases))},
		{l.Pick("probes", "探测用例"), viewOf(l.precisionTable(op.Precision.Probes))},
		{l.speedTitle(op), viewOf(l.speedTable(op.Performance.Cases))},
	} {
		if len(titled.Rows) > 0 {
			view.Tables = append(view.Tables, titled)
		}
	}
	return view
}
