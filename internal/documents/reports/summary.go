package reports

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
)

var (
	totalLabels  = []string{"总用例数", "用例总数", "总用例", "case总数", "用例数", "totalcases", "total", "cases"}
	failedLabels = []string{"失败用例数", "失败数", "失败case", "失败", "failedcases", "failures", "failed", "fail", "failcount"}
	passedLabels = []string{"通过用例数", "通过数", "通过case", "通过", "passedcases", "passed", "pass", "passcount"}
	skipLabels   = []string{"跳过数", "跳过", "未运行", "未执行", "skipped", "skip", "notrun"}

	// A comma before three digits divides thousands, not items.
	listItem = pattern.Lazy(`(?:\d(?:,\d{3}\b)*|[^,;。])+`)
	count    = pattern.Lazy(`^(\d+(?:,\d{3}\b)*)(%|\.\d)?`)
	// 通过 also means "by means of", so what follows its number must be no noun.
	bareCount = pattern.Lazy(`^[ :]*[\d,]+ *(个|条|例|项|组|个用例|cases?|tests?)?\.? *($|[/(]|of |in )`)
)

// readSummary reads "| 失败数 | 0 |", a table with columns of counts, "用例总数 54，通过 54，失败 0" and "2 failed, 52 passed".
func (r *Report) readSummary(block *markdown.Block) {
	if block.Kind == markdown.Tabular {
		r.readSummaryTable(block.Table)
		return
	}
	for number, line := range block.Lines() {
		if !strings.ContainsAny(markdown.Fold(line), "0123456789") {
			continue
		}
		for _, item := range listItem().FindAllString(markdown.Plain(markdown.Fold(line)), -1) {
			item = strings.Trim(item, " =")
			if i := strings.IndexAny(item, "0123456789"); i > 0 {
				r.noteCount(strings.Trim(item[:i], " :="), item[i:], number)
			} else if words := strings.Fields(item); i == 0 && len(words) > 1 && slices.Contains([]string{"failed", "passed", "skipped"}, words[1]) {
				r.noteCount(words[1], words[0], number)
			}
		}
	}
}

func (r *Report) readSummaryTable(t *markdown.Table) {
	columns := map[string]int{failedLabels[0]: t.Named(failedLabels...)}
	if len(t.Rows) > 1 && t.Named(totalLabels...) >= 0 {
		columns[passedLabels[0]] = t.Named(passedLabels...)
		columns[skipLabels[0]] = t.Named(skipLabels...)
	}
	for _, row := range t.Rows {
		if len(t.Header) <= 3 {
			r.noteCount(row.Cell(0), row.Cell(1), row.Line)
		}
		for label, column := range columns {
			r.noteCount(label, row.Cell(column), row.Line)
		}
	}
	if len(t.Rows) == 1 {
		for i, label := range t.Header {
			r.noteCount(label, t.Rows[0].Cell(i), t.Rows[0].Line)
		}
	}
}

// noteCount keeps the first total, and the first count of failures that is not zero: a report may sum up each dtype by itself.
func (r *Report) noteCount(label, value string, line int) {
	label = markdown.Squeeze(strings.TrimRight(label, ": "))
	switch {
	case slices.Contains(totalLabels, label) && r.Total.Line == 0:
		if number, ok := leadingCount(value); ok {
			r.Total = Figure{number, line}
		}
	case slices.Contains(failedLabels, label) && r.Failed.Value == 0:
		number, isCount := leadingCount(value)
		if r.countsFailures = r.countsFailures || isCount; number > 0 {
			r.Failed = Figure{number, line}
		}
	case slices.Contains(passedLabels, label):
		r.passed.add(value, line)
	case slices.Contains(skipLabels, label):
		r.skipped.add(value, line)
	}
}

func (f *Figure) add(value string, line int) {
	if number, ok := leadingCount(value); ok && bareCount().MatchString(value) {
		*f = Figure{f.Value + number, line}
	}
}

var statusLabels = []string{"状态", "结果", "结论", "测试状态", "测试结果", "验证状态", "验证结果", "总体结论", "status", "result", "verdict", "overall", "teststatus", "overallresult"}

// readStatus reads "Status: NOT_RUN" above the results. Further down, such a line is about one case or one chip.
func (r *Report) readStatus(block *markdown.Block) {
	if block.Kind == markdown.Code || len(r.Rows) > 0 {
		return
	}
	for number, line := range block.Lines() {
		if label, statement, labelled := markdown.CutLabel(markdown.Plain(line)); labelled && slices.Contains(statusLabels, markdown.Squeeze(label)) {
			r.noteStatus(statement, number)
		}
	}
}

func (r *Report) noteStatus(statement string, line int) {
	if r.stated != unknown {
		return
	}
	word := strings.TrimSpace(statement)
	if end := strings.IndexAny(word, ",;(.。—|"); end >= 0 {
		word = strings.TrimSpace(word[:end])
	}
	switch said := verdictOf(word); {
	case said == passed:
		r.stated = passed
	case said == failed && (isPlainVerdict(word) || strings.EqualFold(word, "error")) && verdictOf(statement) == failed, startsAsNotRun(word):
		r.stated, r.Unfinished = failed, markdown.Snippet{Text: word, Line: line}
	}
}

// leadingCount returns the whole number that a text starts with. A percentage is none.
func leadingCount(text string) (int, bool) {
	match := count().FindStringSubmatch(strings.TrimLeft(text, " :"))
	if match == nil || match[2] != "" {
		return 0, false
	}
	number, err := strconv.Atoi(strings.ReplaceAll(match[1], ",", ""))
	return number, err == nil
}
