package reporters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// mostSourceBytes keeps the page of a whole library quick to open. Failing operators get theirs first.
const mostSourceBytes = 4 << 20

// sourceShelf hands out sources while the page has room.
type sourceShelf struct {
	read func(path string) string
	left int
}

type sourceView struct {
	Path, Summary string
	IsOpen        bool
	Lines         []lineView
}

type lineView struct {
	ID, Class, Text string
	Remarks         []remarkView
}

type remarkView struct{ Class, Text, Help string }

// remark is something to say at a line.
type remark struct {
	path string
	line int
	remarkView
}

func remarksOn(op *result.Operator, findings []checks.Finding) (remarks []remark) {
	var diagnoses []*result.Diagnosis
	for _, stage := range op.Stages() {
		diagnoses = append(diagnoses, stage.Diagnosis)
	}
	for _, c := range slices.Concat(op.Precision.Cases, op.Precision.Probes) {
		diagnoses = append(diagnoses, c.Diagnosis)
	}
	placed := xslices.Filter(diagnoses, func(d *result.Diagnosis) bool { return d != nil && d.Line > 0 })
	for _, alike := range xslices.GroupBy(placed, func(d *result.Diagnosis) string { return place(d.Path, d.Line, 0) }) {
		d := alike[0]
		remarks = append(remarks, remark{d.Path, d.Line, remarkView{string(result.Fail), d.Message, d.Remedy}})
	}
	findings = xslices.Filter(findings, func(f checks.Finding) bool { return f.Operator == op.Name })
	if op.Work != nil {
		findings = append(findings, op.Work.Advice...)
	}
	for _, f := range findings {
		remarks = append(remarks, remark{f.Path, f.Line, remarkView{string(f.Severity), f.Message + " [" + f.Rule + "]", f.Help}})
	}
	return remarks
}

// coverageOf gives each line that counts its class.
func coverageOf(c *result.Coverage) (paths []string, classes map[result.Line]string) {
	if c == nil {
		return nil, nil
	}
	classes = map[result.Line]string{}
	for _, file := range c.Ran {
		paths = append(paths, file.Path)
		for _, line := range file.Lines {
			classes[result.Line{Path: file.Path, Line: line}] = "ran"
		}
	}
	for _, line := range c.Missed {
		paths, classes[result.Line{Path: line.Path, Line: line.Line}] = append(paths, line.Path), "missed"
	}
	return paths, classes
}

func (l language) sourceViews(id string, op *result.Operator, findings []checks.Finding, shelf *sourceShelf) (views []sourceView) {
	if shelf.read == nil {
		return nil
	}
	remarks := remarksOn(op, findings)
	covered, classes := coverageOf(op.Coverage)
	for i, path := range xslices.Distinct(append(xslices.Map(remarks, func(r remark) string { return r.path }), covered...)) {
		text := shelf.read(path)
		if text == "" {
			continue
		}
		view := sourceView{Path: path, Summary: l.Pick("left out, to keep this page small", "为控制页面大小而省略")}
		if len(text) <= shelf.left {
			shelf.left -= len(text)
			view.Lines = xslices.Map(lines(strings.TrimSuffix(text, "\n")), func(line string) lineView { return lineView{Text: line} })
			l.annotate(&view, fmt.Sprint(id, "f", i), classes, remarks)
		}
		views = append(views, view)
	}
	return views
}

func (l language) annotate(view *sourceView, id string, classes map[result.Line]string, remarks []remark) {
	counts := map[string]int{}
	for i := range view.Lines {
		view.Lines[i].Class = classes[result.Line{Path: view.Path, Line: i + 1}]
		counts[view.Lines[i].Class]++
	}
	var parts []string
	if all := counts["ran"] + counts["missed"]; all > 0 {
		parts = append(parts, l.Say("%d of %d lines run", "已运行 %d/%d 行", counts["ran"], all))
	}
	remarks = xslices.Filter(remarks, func(r remark) bool { return r.path == view.Path && r.line >= 1 && r.line <= len(view.Lines) })
	for _, r := range remarks {
		line := &view.Lines[r.line-1]
		line.ID, line.Remarks = fmt.Sprint(id, "l", r.line), append(line.Remarks, r.remarkView)
		view.IsOpen = view.IsOpen || r.Class == string(result.Fail)
	}
	if len(remarks) > 0 {
		parts = append(parts, l.count(len(remarks), "remark"))
	}
	view.Summary = l.list(parts)
}

// linkTo returns the address of a line that has a remark, or "".
func linkTo(sources []sourceView, path string, line int) string {
	source := xslices.Find(sources, func(s sourceView) bool { return s.Path == path })
	if id := xslices.At(source.Lines, line-1).ID; id != "" {
		return "#" + id
	}
	return ""
}
