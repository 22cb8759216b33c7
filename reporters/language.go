package reporters

import (
	"cmp"
	"strings"

	"github.com/ascend-opdev/opdev/checks"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// language words a report. Each phrase has its translation beside it.
type language struct{ message.Language }

func languageOf(res *result.Result) language { return language{message.Language(res.Language)} }

// english serves the formats that programs read.
var english = language{message.English}

func (l language) count(n int, noun string) string { return message.Count(n, noun).In(l.Language) }

func (l language) list(items []string) string { return strings.Join(items, l.Pick(", ", "、")) }

func (l language) colon() string { return l.Pick(": ", "：") }

func (l language) stage(name string) string { return l.term(name) }

func (l language) status(status result.Status) string {
	return cmp.Or(l.term(string(status)), l.Pick("not run", "未运行"))
}

func (l language) change(change result.Change) string { return l.term(string(change)) }

// term words one of a result's fixed values, as the messages do.
func (l language) term(value string) string { return message.Fixed(value).In(l.Language) }

func (l language) trend(trend result.Trend) string {
	return l.Pick(strings.ReplaceAll(string(trend), "-", " "), cmp.Or(map[result.Trend]string{
		result.Unchanged: "持平", result.Faster: "更快", result.Slower: "更慢", result.TooNoisy: "噪声过大",
	}[trend], string(trend)))
}

func (l language) severity(severity checks.Severity) string {
	return l.Pick(string(severity), cmp.Or(map[checks.Severity]string{checks.Error: "错误", checks.Warning: "警告", checks.Note: "提示"}[severity], string(severity)))
}
