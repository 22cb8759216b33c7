package reporters

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// language words a report. Each phrase has its translation beside it.
type language struct{ message.Language }

func languageOf(res *result.Result) language { return language{message.Language(res.Language)} }

// english serves the formats that programs read.
var english = language{message.English}

// count words a number of things; the English noun takes a plain s.
func (l language) count(n int, en, zh string) string {
	return l.Pick(message.Count(n, en).String(), fmt.Sprintf("%d %s", n, zh))
}

func (l language) list(items []string) string { return strings.Join(items, l.Pick(", ", "、")) }

func (l language) colon() string { return l.Pick(": ", "：") }

func (l language) stage(name string) string {
	return l.Pick(name, cmp.Or(map[string]string{
		result.StageChecks: "静态检查", result.StageBuild: "编译", result.StageTests: "自带测试", result.StagePrecision: "精度", result.StagePerformance: "性能",
	}[name], name))
}

func (l language) status(status result.Status) string {
	return l.Pick(cmp.Or(string(status), "not run"), cmp.Or(map[result.Status]string{
		result.Pass: "通过", result.Fail: "失败", result.Error: "无法检查", result.Unsupported: "不支持",
		result.Unverified: "未验证", result.Waived: "已豁免", result.Skipped: "已跳过", "": "未运行",
	}[status], string(status)))
}

func (l language) change(change result.Change) string {
	return l.Pick(string(change), cmp.Or(map[result.Change]string{
		result.ChangeNew: "新增", result.ChangeChanged: "修改", result.ChangeAffected: "受影响", result.ChangeSelected: "选定",
	}[change], string(change)))
}

func (l language) trend(trend result.Trend) string {
	return l.Pick(strings.ReplaceAll(string(trend), "-", " "), cmp.Or(map[result.Trend]string{
		result.Unchanged: "持平", result.Faster: "更快", result.Slower: "更慢", result.TooNoisy: "噪声过大",
	}[trend], string(trend)))
}
