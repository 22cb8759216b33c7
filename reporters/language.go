package reporters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/result"
)

// language words a report, in English unless it is "zh". Each phrase has its translation beside it.
type language string

func (l language) pick(english, chinese string) string {
	if l == "zh" {
		return chinese
	}
	return english
}

// count words a number of things; the English noun takes a plain s.
func (l language) count(n int, english, chinese string) string {
	if n != 1 {
		english += "s"
	}
	return fmt.Sprintf("%d %s", n, l.pick(english, chinese))
}

func (l language) list(items []string) string { return strings.Join(items, l.pick(", ", "、")) }

func (l language) colon() string { return l.pick(": ", "：") }

func (l language) stage(name string) string {
	return l.pick(name, cmp.Or(map[string]string{
		"checks": "静态检查", "build": "编译", "tests": "自带测试", "precision": "精度", "performance": "性能",
	}[name], name))
}

func (l language) status(status result.Status) string {
	return l.pick(cmp.Or(string(status), "not run"), cmp.Or(map[result.Status]string{
		result.Pass: "通过", result.Fail: "失败", result.Error: "无法检查", result.Unsupported: "不支持",
		result.Unverified: "未验证", result.Waived: "已豁免", result.Skipped: "已跳过", "": "未运行",
	}[status], string(status)))
}

func (l language) change(change result.Change) string {
	return l.pick(string(change), cmp.Or(map[result.Change]string{
		result.ChangeNew: "新增", result.ChangeChanged: "修改", result.ChangeAffected: "受影响", result.ChangeSelected: "选定",
	}[change], string(change)))
}

func (l language) trend(trend result.Trend) string {
	return l.pick(strings.ReplaceAll(string(trend), "-", " "), cmp.Or(map[result.Trend]string{
		result.Unchanged: "持平", result.Faster: "更快", result.Slower: "更慢", result.TooNoisy: "噪声过大",
	}[trend], string(trend)))
}

// Headline returns the verdict in one line, in the result's language, with the devices that it rests on
// and how many stages and sources went unchecked. It is the first line of every report.
func Headline(res *result.Result) string {
	l := language(res.Language)
	phrase := l.pick("opdev could not finish checking on %s", "opdev 在 %s 上未能完成检查")
	switch res.Verdict {
	case result.VerdictPass:
		phrase = l.pick("opdev passed on %s", "opdev 在 %s 上通过")
	case result.VerdictFail:
		phrase = l.pick("opdev failed on %s", "opdev 在 %s 上未通过")
	}
	if res.Verdict != result.VerdictPass && len(res.Operators) > 0 && !slices.ContainsFunc(res.Operators, hasFailed) {
		// A draft or a missing job: no device found anything wrong.
		phrase = l.pick("opdev has not passed (%s)", "opdev 尚未通过（%s）")
	}
	line := fmt.Sprintf(phrase, strings.ReplaceAll(strings.ToUpper(res.Device), "+", l.pick(" and ", " 和 ")))
	if res.Unchecked > 0 {
		line += fmt.Sprintf(l.pick(", with %s unchecked", "，有 %s未经检查"), l.count(res.Unchecked, "stage", "个阶段"))
	}
	untested := map[string]bool{}
	for _, group := range res.Untested {
		for _, path := range group.Paths {
			untested[path] = true
		}
	}
	if len(untested) > 0 {
		line += fmt.Sprintf(l.pick("; %s not tested", "；%s未经测试"), l.count(len(untested), "changed source", "个改动的源文件"))
	}
	return line
}

// advice says what the verdict means for the author.
func advice(res *result.Result) string {
	l := language(res.Language)
	switch {
	case res.Verdict == result.VerdictFail:
		return l.pick("Resolve the following, then run it again.", "请先解决以下问题，再重新运行。")
	case res.Verdict != result.VerdictPass:
		return l.pick("This is not a pass. Remove what stopped the check, then run it again.", "这不算通过。请先排除以下障碍，再重新运行。")
	case len(res.Operators) == 0 && len(res.Untested) == 0:
		return l.pick("No operator had to be run.", "没有需要运行的算子。")
	case res.Device == "cpu":
		return l.pick("Nothing to fix. The CPU device measures no speed, and says nothing of precision on the chip.",
			"无需修改。CPU 设备不测量性能，其结果也不代表芯片上的精度。")
	}
	return l.pick("Nothing to fix.", "无需修改。")
}

// reasons lists what stands in the way of a pass, each thing once.
func reasons(res *result.Result) []string {
	all := slices.Clone(res.Reasons)
	said := strings.Join(res.Reasons, "\n")
	for _, problem := range res.Problems {
		if len(res.Problems) > maxCompared || !strings.Contains(said, problem) {
			all = append(all, problem)
		}
	}
	return all
}

// maxCompared keeps the search for repeated problems from growing with the square of a result.
const maxCompared = 100

// provenance names the commits and tools behind a result.
func provenance(res *result.Result) string {
	l, env := language(res.Language), res.Environment
	chip := l.pick("chip", "芯片")
	if env.CANN == "" && strings.HasPrefix(res.Device, "cpu") { // no chip was there
		chip = l.pick("emulating", "模拟")
	}
	var parts []string
	for _, part := range [][2]string{
		{l.pick("head", "提交"), shortCommit(res.Head)}, {l.pick("base", "基线"), shortCommit(res.Base)},
		{l.pick("shard", "分片"), res.Shard}, {chip, env.Chip},
		{l.pick("seed", "随机种子"), fmt.Sprint(res.Seed)}, {"CANN", env.CANN}, {"torch", env.Torch},
		{"torch_npu", env.TorchNPU}, {"Triton", env.Triton}, {"opdev", env.Opdev},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+clip(part[1], 60))
		}
	}
	return strings.Join(parts, " · ")
}

func shortCommit(commit string) string { return commit[:min(len(commit), 10)] }
