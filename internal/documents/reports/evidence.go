package reports

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
)

// ShowsComparison reports whether a precision report in any form says how at least one case came out.
func (r *Report) ShowsComparison() bool {
	return r.Cases() > 0 || r.showsOutcome()
}

func (r *Report) showsOutcome() bool {
	return r.passed.Value > 0 || r.stated == passed || r.someBlock(func(block *markdown.Block) bool {
		if t := block.Table; t != nil && slices.ContainsFunc(t.Rows, func(row markdown.Row) bool { return hasError(t, row) }) {
			return true
		}
		for _, line := range block.Lines() {
			if slices.ContainsFunc(slices.Collect(markdown.Clauses(line)), statesOutcome) || errorFigure().MatchString(line) && !isPlan(line) {
				return true
			}
		}
		return false
	})
}

// ShowsTime reports whether a performance report in any form gives at least one time.
func (r *Report) ShowsTime() bool {
	return r.someBlock(func(block *markdown.Block) bool {
		if t := block.Table; t != nil && slices.ContainsFunc(t.Rows, func(row markdown.Row) bool { return hasTime(t, row) }) {
			return true
		}
		// A profiler's own output has the unit in its header.
		if block.Kind == markdown.Code && markdown.Mentions(block.Text, timeWords...) && decimal().MatchString(block.Text) {
			return true
		}
		for _, line := range block.Lines() {
			if timeFigure().MatchString(markdown.Plain(line)) {
				return true
			}
		}
		return false
	})
}

var (
	errorFigure = pattern.Lazy(`(?i)(err|diff|误差|mere|mare|cos)[^,;。<≤\d]{0,24}\d`)
	timeFigure  = pattern.Lazy(`(?i)[1-9][\d.]*\s*([uµμmn]s\b|[微毫纳]秒|(micro|milli)second)|\([uµμm]s\)[ :=|]*[\d.]*[1-9]`)
	plainNumber = pattern.Lazy(`\d+(\.\d+)?`)
	decimal     = pattern.Lazy(`\d\.\d`)
)

func (r *Report) someBlock(shows func(*markdown.Block) bool) bool {
	return r.Markdown != nil && slices.ContainsFunc(r.Markdown.Blocks, func(block *markdown.Block) bool {
		return !isHistory(block) && !block.IsChecklist() && !block.IsPython() && shows(block)
	})
}

var (
	outcomeWords = []string{"pass", "match", "agree", "identical", "全部通过", "均通过", "都通过", "已通过", "测试通过", "验证通过", "用例通过", "一致", "达标", "✅"}
	planWords    = []string{"will", "should", "must", "expect", "criteri", "threshold", "to be ", "将", "应", "须", "需", "预期", "预计", "待", "标准", "阈值"}
)

// statesOutcome accepts "all 12 cases pass" and 与 PyTorch 一致, but no plan and no criterion.
func statesOutcome(sentence string) bool {
	return !isPlan(sentence) && slices.ContainsFunc(strings.Split(sentence, ","), func(part string) bool {
		return !markdown.Denies(part) && !noPasses().MatchString(part) && (verdictOf(part) == passed ||
			markdown.Mentions(part, outcomeWords...))
	})
}

var noPasses = pattern.Lazy(`(?i)\b0\b|(pass rate|通过率)\D*$`)

func isPlan(sentence string) bool {
	return markdown.Supposes(sentence) ||
		markdown.Mentions(sentence, planWords...)
}
