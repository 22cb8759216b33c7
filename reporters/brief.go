package reporters

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// What a brief report shows before it only counts.
const (
	fewOperators = 3
	fewFailures  = 6
	fewNotes     = 8
)

// dtypeTable has a row for each dtype that ran, with the worst value of each metric.
func (l language) dtypeTable(cases []result.Case) table {
	t := table{header: append([]string{"dtype", l.Pick("Passed", "通过")}, metricNames...)}
	counted := slices.DeleteFunc(slices.Clone(cases), func(c result.Case) bool { return c.Uncounted != "" })
	for _, group := range xslices.GroupBy(counted, ranIn) {
		passed, worst := 0, result.Output{CosineSim: 1}
		for _, c := range group {
			if c.Status == result.Pass {
				passed++
			}
			for _, out := range c.Outputs {
				worst.MaxAbsErr, worst.MeanAbsErr = max(worst.MaxAbsErr, out.MaxAbsErr), max(worst.MeanAbsErr, out.MeanAbsErr)
				worst.MaxRelErr, worst.MeanRelErr = max(worst.MaxRelErr, out.MaxRelErr), max(worst.MeanRelErr, out.MeanRelErr)
				worst.CosineSim = min(worst.CosineSim, out.CosineSim)
			}
		}
		metrics := noMetrics()
		if slices.ContainsFunc(group, func(c result.Case) bool { return len(c.Outputs) > 0 }) {
			metrics = metricCells(worst)
		}
		t.rows = append(t.rows, append([]cell{plain(ranIn(group[0])), figure(fmt.Sprintf("%d/%d", passed, len(group)))}, metrics...))
	}
	return t.compact()
}

// figures are the parts of a reason that differ from case to case: indices, shapes and numbers.
var figures = regexp.MustCompile(`\[[^\]]*\]|[-+]?\b(\d[\d.]*(e[-+]?\d+)?|Inf|NaN)\b`)

// likeness is equal for cases that fail at one line, or in the same words with other figures.
func likeness(c result.Case) string {
	if d := c.Diagnosis; d != nil && d.Line > 0 {
		return place(d.Path, d.Line, 0)
	}
	return figures.ReplaceAllString(caseReason(c), "")
}

// caseLines words the failing cases of one stage.
func (t terminal) caseLines(cases []result.Case) []string {
	groups := slices.Collect(slices.Chunk(cases, 1))
	if !t.full {
		groups = xslices.GroupBy(cases, likeness)
	}
	var lines []string
	left := len(cases)
	for i, group := range groups {
		if !t.full && i == fewFailures {
			return append(lines, t.more(left))
		}
		subject := group[0].ID
		if len(group) > 1 {
			subject += t.Say(" and %d more like it", " 及另外 %d 个同类用例", len(group)-1)
		}
		lines = append(lines, subject+t.colon()+caseReason(group[0]))
		left -= len(group)
	}
	return lines
}

// shortened returns the notes to show. What a reviewer must see is never cut.
func (t terminal) shortened(list noteList) []note {
	if t.full || list.essential || len(list.notes) <= fewNotes+1 {
		return list.notes
	}
	return append(slices.Clone(list.notes[:fewNotes]), note{text: t.more(len(list.notes) - fewNotes)})
}

func (l language) more(n int) string {
	return l.Say("%d more, which --verbose and report.md list", "另有 %d 条，见 --verbose 或 report.md", n)
}
