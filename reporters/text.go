package reporters

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/ascend-opdev/opdev/result"
)

// Text writes a result for a terminal or a log: the full tables, then what failed, and the verdict
// at both ends, since the end is what stays on the screen.
func Text(w io.Writer, res *result.Result, colour bool) error {
	return terminal{out: bufio.NewWriter(w), palette: palette(colour), language: languageOf(res), full: true}.write(res)
}

// Brief is Text without a line for each case: cases are summed up by dtype, and failures that are alike are shown once.
func Brief(w io.Writer, res *result.Result, colour bool) error {
	return terminal{out: bufio.NewWriter(w), palette: palette(colour), language: languageOf(res)}.write(res)
}

func (t terminal) write(res *result.Result) error {
	l := t.language
	verdict := shadeOf(verdictStatus(res.Verdict))
	t.line(verdict, "", Headline(res))
	t.line(dim, "", provenance(res))

	for i := range res.Operators {
		if op := &res.Operators[i]; t.full || len(res.Operators) <= fewOperators || hasFailed(*op) {
			t.measurements(op)
		}
	}
	for _, finding := range res.Findings {
		fmt.Fprintln(t.out)
		t.writeFinding(t.out, finding, t.palette)
	}
	for _, f := range l.failures(res) {
		t.failure(f)
	}
	for _, list := range l.noteLists(res) {
		t.heading(bold, list.title)
		for _, n := range t.shortened(list) {
			t.line("", "  - ", strings.TrimPrefix(n.subject+l.colon()+n.text, l.colon()))
		}
	}
	if len(res.Operators) > 0 {
		t.heading(bold, l.Pick("Summary", "汇总"))
		t.table(l.summaryTable(failuresFirst(res.Operators)))
		t.heading(verdict, Headline(res))
	}
	t.line("", "", advice(res))
	for _, reason := range reasons(res) {
		t.line("", "  - ", reason)
	}
	return t.out.Flush()
}

type terminal struct {
	out *bufio.Writer
	palette
	language
	// full asks for a line for each case.
	full bool
}

// line writes text after a prefix, under which any further lines are indented.
func (t terminal) line(shade, prefix, text string) {
	for _, line := range lines(text) {
		fmt.Fprintln(t.out, prefix+t.paint(shade, logged(line)))
		prefix = strings.Repeat(" ", columns(prefix))
	}
}

func (t terminal) heading(shade, text string) {
	fmt.Fprintln(t.out)
	t.line(shade, "", visible(text))
}

func (t terminal) measurements(op *result.Operator) {
	if len(op.Precision.Cases) > 0 {
		t.heading(bold, op.Name+t.colon()+t.precisionTitle(op))
		if t.full || op.Precision.Partial {
			t.table(t.precisionTable(op.Precision.Cases))
		} else {
			t.table(t.dtypeTable(op.Precision.Cases))
		}
		if launches := t.launches(op); launches != "" {
			t.line("", "  ", launches)
		}
	}
	if op.Work != nil && t.full {
		t.heading(bold, op.Name+t.colon()+t.workTitle())
		t.table(t.workTable(op.Work))
	}
	if offer := t.adviceOffer(op); offer != "" {
		t.line("", "  ", offer)
	}
	if len(op.Performance.Cases) > 0 {
		t.heading(bold, op.Name+t.colon()+t.speedTitle(op))
		if t.full || failed(op.Performance.Status) {
			t.table(t.speedTable(op.Performance.Cases))
		}
		for _, conclusion := range op.Performance.Conclusions {
			t.line("", "  - ", conclusion)
		}
	}
}

func (t terminal) failure(f failure) {
	t.heading(red, f.subject+t.colon()+f.title)
	if f.reason != "" {
		t.line("", "  ", f.reason)
	}
	for _, d := range f.diagnoses {
		for _, detail := range t.details(d) {
			t.line("", "  "+detail.subject+t.colon(), detail.text)
		}
		if d.Excerpt != "" {
			t.line("", "    ", d.Excerpt)
		}
	}
	for _, text := range t.caseLines(f.cases) {
		t.line("", "  - ", text)
	}
	if command := f.reproduce(); command != "" {
		t.line("", "  "+t.Pick("Run the first alone", "单独运行第一个用例")+t.colon(), command)
	}
}

// widestCell keeps one long description from widening every row.
const widestCell = 60

func (t terminal) table(tab table) {
	header := make([]cell, len(tab.header))
	for i, isFigure := range tab.figureColumns() {
		header[i] = cell{text: tab.header[i], figure: isFigure}
	}
	rows := append([][]cell{header}, tab.rows...)
	widths := make([]int, len(header))
	for _, row := range rows {
		for i := range row {
			if !row[i].name {
				row[i].text = clip(row[i].text, widestCell)
			}
			row[i].text = logged(row[i].text)
			widths[i] = max(widths[i], min(columns(row[i].text), 2*widestCell))
		}
	}
	for r, row := range rows {
		var line strings.Builder
		for i, c := range row {
			shade := shadeOf(c.status)
			if r == 0 {
				shade = dim
			}
			text, padding := t.paint(shade, c.text), strings.Repeat(" ", max(widths[i]-columns(c.text), 0))
			if c.figure {
				text, padding = padding, text
			}
			line.WriteString("  " + text + padding)
		}
		fmt.Fprintln(t.out, strings.TrimRight(line.String(), " "))
	}
}
