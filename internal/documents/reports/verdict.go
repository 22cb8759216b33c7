package reports

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// verdict is what a report says of a case.
type verdict int

const (
	unknown verdict = iota
	passed
	failed
	skipped
)

// verdictOf reads a cell or a JSON value that is known to be a verdict. A failure that the author expects is none, nor is it a pass.
func verdictOf(text string) verdict {
	text = strings.ToLower(strings.TrimSpace(text))
	words := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case markdown.Mentions(text, "xfail", "expected fail", "预期失败"):
		return skipped
	case markdown.Mentions(text, "expected error", "as expected", "(expected)", "预期报错", "预期内", "(预期)"):
		return passed
	case markdown.Mentions(text, "(not run", "(assumed", "(未运行", "(未执行", "(预计"):
		return skipped
	case strings.HasPrefix(words, "pass") || strings.HasPrefix(words, "通过"):
		return passed
	case slices.Contains([]string{"false", "no", "n", "ng", "否", "×", "x"}, text),
		markdown.Mentions(text, "fail", "error", "timeout", "crash", "mismatch", "not pass", "失败", "不通过", "未通过", "不达标", "未达标", "不符合", "不一致", "超时", "❌", "✗", "✘"):
		return failed
	case markdown.Mentions(text, "skip", "not run", "跳过", "未运行", "未执行"), startsAsNotRun(text):
		return skipped
	case slices.Contains([]string{"true", "yes", "y", "ok", "是", "达标", "√", "✓", "✔", "✅"}, text):
		return passed
	}
	return unknown
}

// startsAsNotRun reports whether a text starts with a word for a case that is still to be run.
func startsAsNotRun(text string) bool {
	text = markdown.Squeeze(strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
	return naming.HasPrefix(text,
		"notrun", "notyet", "nottested", "notexecuted", "notmeasured", "notverified", "notstarted", "neverrun", "untested", "unsupported",
		"skip", "pending", "planned", "blocked", "todo", "tbd", "toberun", "tobetested",
		"未运行", "未执行", "未测", "未验证", "未开始", "未跑", "未实测", "尚未", "暂未", "待测", "待验证", "待运行", "待执行", "待定", "跳过",
	)
}

// saysSomething is false for a cell that is empty, or that stands for a missing value.
func saysSomething(cell string) bool {
	word := strings.ToLower(strings.Trim(cell, " -–—/?.…_⏳"))
	return !slices.Contains([]string{"", "n/a", "na", "n.a", "none", "null", "unknown", "无", "暂无", "未知"}, word) && !startsAsNotRun(word)
}

// verdictColumn finds the column by its header, else as the last whose every cell is a word such as PASS or FAIL; or returns -1.
func verdictColumn(t *markdown.Table) int {
	if column := t.Named("结果", "判定", "状态", "结论", "是否通过", "是否达标", "测试结果", "result", "verdict", "status", "pass", "passed", "通过"); column >= 0 {
		return column
	}
	for column := len(t.Header) - 1; column > 0 && len(t.Rows) > 0; column-- {
		if !markdown.Mentions(t.Header[column], "预期", "期望", "修复前", "expect", "before") && !slices.ContainsFunc(t.Rows, func(row markdown.Row) bool { return !isPlainVerdict(row.Cell(column)) }) {
			return column
		}
	}
	return -1
}

// isPlainVerdict reports whether a cell is a verdict under any header, as "no" and "error" are not.
func isPlainVerdict(cell string) bool {
	word := strings.ToLower(strings.TrimFunc(cell, func(r rune) bool { return !unicode.IsLetter(r) }))
	return slices.Contains([]string{"pass", "passed", "fail", "failed", "skip", "skipped", "通过", "不通过", "未通过", "失败", "跳过"}, word)
}

// verdictIn reads a row's verdict. A pipe in a cell, as in max|x|, moves it to the right.
func verdictIn(t *markdown.Table, row markdown.Row, column int) verdict {
	if extra := len(row.Cells) - len(t.Header); column >= 0 && extra > 0 && isPlainVerdict(row.Cell(column+extra)) {
		column += extra
	}
	return verdictOf(row.Cell(column))
}
