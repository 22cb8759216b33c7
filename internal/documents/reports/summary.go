package reports

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

var (
	totalLabels  = []string{"总用例数", "用例总数", "总用例", "case总数", "用例数", "totalcases", "total", "cases"}
	failedLabels = []string{"失败用例数", "失败数", "失败case", "失败", "failedcases", "failures", "failed", "fail", "failcount"}

	// A comma before three digits divides thousands, not items.
	listItem = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\d(?:,\d{3}\b)*|[^,;。])+`) })
	count    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+(?:,\d{3}\b)*)(%|\.\d)?`) })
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
			} else if words := strings.Fields(item); i == 0 && len(words) > 1 && words[1] == "failed" {
				r.noteCount(words[1], words[0], number)
			}
		}
	}
}

func (r *Report) readSummaryTable(t *markdown.Table) {
	failures := t.Named(failedLabels...)
	for _, row := range t.Rows {
		if len(t.Header) <= 3 {
			r.noteCount(row.Cell(0), row.Cell(1), row.Line)
		}
		if failures >= 0 {
			r.noteCount(failedLabels[0], row.Cell(failures), row.Line)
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
	switch label = markdown.Squeeze(strings.TrimRight(label, ": ")); {
	case slices.Contains(totalLabels, label) && r.Total.Line == 0:
		if number, ok := leadingCount(value); ok {
			r.Total = Figure{number, line}
		}
	case slices.Contains(failedLabels, label) && r.Failed.Value == 0:
		if number, _ := leadingCount(value); number > 0 {
			r.Failed = Figure{number, line}
		}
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
