package reporters

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// MarkdownOptions fits a report to the place where it is shown. The zero value gives the whole report.
type MarkdownOptions struct {
	// Limit is the most bytes to write; 0 is no limit. Failures are kept first, and the report says what it left out.
	Limit int
	// RunURL is the page of the CI run whose artifacts hold the whole report.
	RunURL string
	// Commit is the commit that the author pushed, where the result's own head is a merge made by the forge.
	Commit string
	// Untrusted adds a warning that the code under test could have written the result.
	Untrusted bool
}

// Markdown writes a result as a report for people, in the result's language: the verdict and what to do,
// a row for each operator, the failures, and then the full tables, folded.
func Markdown(w io.Writer, res *result.Result, options MarkdownOptions) error {
	p := newPage(res)
	top, foot := p.top(res, options), p.foot(res, options)
	left := budget(math.MaxInt)
	if options.Limit > 0 {
		// With nothing kept yet, the note of what is left out is at its longest.
		left = budget(options.Limit - len(top) - len(foot) - len(p.leftOut(options.RunURL)))
	}
	if left < 0 {
		return message.Errorf("no report fits in %d bytes", options.Limit)
	}
	p.fit(left)

	var out strings.Builder
	out.WriteString(top + p.leftOut(options.RunURL))
	for _, b := range p.blocks {
		out.WriteString(b.String())
	}
	out.WriteString(foot)
	_, err := io.WriteString(w, out.String())
	return err
}

// page is a report's blocks in reading order, and by what they hold.
type page struct {
	language
	blocks []*block

	reasons, summary, errors, warnings *block
	failures, firstCases, moreCases    []*block
	notes, tables                      []*block
}

// casesInSight is how many failing cases of an operator are shown unfolded.
const casesInSight = 5

func newPage(res *result.Result) *page {
	p := &page{language: languageOf(res)}
	p.reasons = p.add(&block{closing: "\n"})
	for _, reason := range reasons(res) {
		p.reasons.rows = append(p.reasons.rows, "- "+prose(reason)+"\n")
	}
	operators := failuresFirst(res.Operators)
	p.summary = p.add(tableBlock(p.summaryTable(operators)))

	failures := p.add(heading(p.Pick("Failures", "失败详情")))
	p.errors = p.add(p.findingsBlock(res.Findings, true))
	p.errors.parent = failures
	for _, f := range p.language.failures(res) {
		p.addFailure(f, failures)
	}
	for _, list := range p.noteLists(res) {
		b := &block{opening: mdtext.Heading(3, list.title), closing: "\n"}
		for _, n := range list.notes {
			b.rows = append(b.rows, "- "+strings.TrimPrefix(code(n.subject)+p.colon()+prose(n.text), p.colon())+"\n")
		}
		p.notes = append(p.notes, p.add(b))
	}

	details := p.add(heading(p.Pick("Details", "详细结果")))
	p.warnings = p.add(p.findingsBlock(res.Findings, false))
	fold(p.warnings, details, p.count(len(p.warnings.rows), "other finding"))
	for _, op := range operators {
		p.addTables(op, details)
	}
	return p
}

func (p *page) add(b *block) *block {
	p.blocks = append(p.blocks, b)
	return b
}

// fit spends the budget in order of importance. The first round holds each part to a share, so that all are present.
func (p *page) fit(left budget) {
	left.share(10, p.reasons)
	left.share(3, p.summary)
	left.share(6, p.notes...)
	left.share(5, p.errors)
	left.share(2, p.failures...)
	left.share(1, p.firstCases...)
	left.share(1, slices.Concat(p.failures, []*block{p.errors, p.summary, p.reasons})...)
	left.share(1, p.moreCases...)
	left.share(1, p.notes...)
	left.share(1, p.warnings)
	if rowsLeft(slices.Concat(p.failures, p.firstCases, p.moreCases)...) == 0 {
		left.whole(p.tables...)
	}
}

func (p *page) top(res *result.Result, options MarkdownOptions) string {
	text := mdtext.Heading(2, mark(verdictStatus(res.Verdict))+escape(clip(Headline(res), longestName)))
	if options.Untrusted {
		text += "> " + p.Say(
			"This report was written by a run of the pull request's own code, and could be forged. The gate job of %s decides.",
			"本报告由该拉取请求自身的代码运行生成，可能被伪造。请以%s的门禁任务为准。", link(p.Pick("that run", "该次运行"), options.RunURL)) + "\n\n"
	}
	return text + advice(res) + "\n\n"
}

func (p *page) foot(res *result.Result, options MarkdownOptions) string {
	text := escape(provenance(res))
	if options.Commit != "" && options.Commit != res.Head {
		text = p.Pick("pushed ", "推送 ") + escape(shortCommit(options.Commit)) + " · " + text
	}
	if options.RunURL != "" {
		text += " · " + link(p.Pick("logs and artifacts", "日志与产物"), options.RunURL)
	}
	if len(res.Operators) > 0 {
		text += " · " + p.Pick("`report.html` in the artifacts has the pictures and the source", "图表与源码见产物中的 `report.html`")
	}
	return "<sub>" + text + "</sub>\n"
}

// leftOut says what did not fit, and where it is.
func (p *page) leftOut(url string) string {
	tables := 0
	for _, b := range p.tables {
		tables += min(b.left(), 1)
	}
	var parts []string
	for _, part := range []struct {
		n    int
		noun string
	}{
		{p.reasons.left(), "reason"},
		{p.summary.left(), "operator row"},
		{rowsLeft(p.failures...), "failure detail"},
		{rowsLeft(p.firstCases...) + rowsLeft(p.moreCases...), "failing case"},
		{rowsLeft(p.errors, p.warnings), "finding"},
		{rowsLeft(p.notes...), "note"},
		{tables, "full table"},
	} {
		if part.n > 0 {
			parts = append(parts, p.count(part.n, part.noun))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "> " + p.Say("Left out to fit the size limit: %s. All of it is in `report.md`, among %s.", "因长度限制省略了 %s。完整内容见%s中的 `report.md`。",
		p.list(parts), link(p.Pick("the run's artifacts", "本次运行的产物"), url)) + "\n\n"
}

func (p *page) findingsBlock(findings []checks.Finding, errors bool) *block {
	b := &block{closing: "\n"}
	for _, f := range findings {
		if (f.Severity == checks.Error) != errors {
			continue
		}
		row := "- " + strings.TrimSpace(code(place(f.Path, f.Line, 0))+" "+prose(f.Message)) + " (" + code(f.Rule) + ")"
		if f.Help != "" {
			row += "<br>→ " + prose(f.Help)
		}
		b.rows = append(b.rows, row+"\n")
	}
	return b
}

func (p *page) addFailure(f failure, parent *block) {
	title := mdtext.Heading(4, code(f.subject)+p.colon()+escape(clip(f.title, longestName)))
	if f.reason != "" {
		title += prose(f.reason) + "\n\n"
	}
	stage := p.add(&block{rows: []string{title}, parent: parent})
	p.failures = append(p.failures, stage)
	for _, d := range f.diagnoses {
		var row strings.Builder
		for _, detail := range p.details(d) {
			row.WriteString("- **" + detail.subject + "**" + p.colon() + prose(detail.text) + "\n")
		}
		stage.rows = append(stage.rows, row.String()+"\n")
		if d.Excerpt != "" {
			stage.rows = append(stage.rows, fenced(d.Excerpt)+"\n")
		}
	}
	if len(f.cases) == 0 {
		return
	}
	first := p.add(tableBlock(p.failureTable(f.cases[:min(len(f.cases), casesInSight)])))
	more := p.add(tableBlock(p.failureTable(f.cases[len(first.rows):])))
	first.parent = stage
	fold(more, first, p.count(len(more.rows), "more failing case"))
	p.firstCases, p.moreCases = append(p.firstCases, first), append(p.moreCases, more)
	if command := f.reproduce(); command != "" {
		first.closing += p.Pick("To run the first of them alone:", "单独运行其中第一个用例：") + "\n\n" + fenced(command) + "\n"
	}
}

func (p *page) addTables(op *result.Operator, parent *block) {
	add := func(t table, status result.Status, title string) *block {
		b := p.add(tableBlock(t))
		p.tables = append(p.tables, b)
		return fold(b, parent, mark(status)+"<code>"+inHTML(op.Name)+"</code>"+p.colon()+inHTML(title))
	}
	if len(op.Precision.Cases) > 0 {
		b := add(p.precisionTable(op.Precision.Cases), op.Precision.Status, p.precisionTitle(op))
		if launches := p.launches(op); launches != "" {
			b.rows = append(b.rows, "\n"+prose(launches)+"\n")
		}
	}
	if op.Work != nil {
		b := add(p.workTable(op.Work), "", p.workTitle())
		if offer := p.adviceOffer(op); offer != "" {
			b.rows = append(b.rows, "\n"+prose(offer)+"\n")
		}
	}
	if len(op.Performance.Cases) > 0 {
		b := add(p.speedTable(op.Performance.Cases), op.Performance.Status, p.speedTitle(op))
		for i, conclusion := range op.Performance.Conclusions {
			if i == 0 {
				b.rows = append(b.rows, "\n")
			}
			b.rows = append(b.rows, "- "+prose(conclusion)+"\n")
		}
		// A failure of speed is explained by this table, so it is kept as a failure is.
		if failed(op.Performance.Status) {
			p.tables, p.moreCases = p.tables[:len(p.tables)-1], append(p.moreCases, b)
		}
	}
}

// fold hides a block behind a line of HTML.
func fold(b, parent *block, summary string) *block {
	b.opening, b.closing = "<details><summary>"+summary+"</summary>\n\n"+b.opening, b.closing+"</details>\n\n"
	b.parent = parent
	return b
}

func tableBlock(t table) *block {
	b := &block{opening: mdtext.Row(xslices.Map(t.header, escape)...) + mdtext.Rule(t.figureColumns()), closing: "\n"}
	for _, row := range t.rows {
		b.rows = append(b.rows, mdtext.Row(xslices.Map(row, cell.markdown)...))
	}
	return b
}

func (c cell) markdown() string {
	if c.name {
		return code(c.text)
	}
	// A narrow column must not part a mark from its word.
	return strings.ReplaceAll(mark(c.status), " ", "\u00a0") + prose(clip(c.text, 2*longestName))
}

func mark(status result.Status) string {
	switch status {
	case result.Pass:
		return "✅ "
	case result.Fail:
		return "❌ "
	case "", result.Skipped:
		return ""
	}
	return "⚠️ "
}
