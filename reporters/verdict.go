package reporters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// Headline returns the verdict in one line, in the result's language, with the devices that ran, the cases that
// already failed, and how many stages and sources went unchecked. It is the first line of every report, and a status's description.
func Headline(res *result.Result) string {
	l := languageOf(res)
	line := l.verdictPhrase(res)
	if res.Unchecked > 0 {
		line += l.Say(", with %s unchecked", "，有 %s未经检查", l.count(res.Unchecked, "stage"))
	}
	if old := oldFailures(res); old > 0 {
		line += l.Say("; %s still failing, as at the base", "；%s与基线一样仍然失败", l.count(old, "case"))
	}
	untested := xslices.Distinct(xslices.FlatMap(res.Untested, func(group result.Untested) []string { return group.Paths }))
	if len(untested) > 0 {
		line += l.Say("; %s not tested", "；%s未经测试", l.count(len(untested), "changed source"))
	}
	return line
}

func (l language) verdictPhrase(res *result.Result) string {
	and := l.Pick(" and ", " 和 ")
	devices := devicesThatRan(res)
	compiled := slices.Contains(devices, strings.ToUpper(result.CANN))
	ran := strings.Join(slices.DeleteFunc(devices, func(name string) bool { return strings.EqualFold(name, result.CANN) }), and)
	on := ""
	if ran != "" {
		on = l.Say(" on %s", "在 %s 上", ran)
	}
	switch {
	case res.Verdict == result.VerdictPass && ran == "" && compiled:
		return l.Pick("opdev compiled with CANN, and ran nothing", "opdev 已用 CANN 编译，未运行任何算子")
	case res.Verdict == result.VerdictFail && slices.ContainsFunc(res.Operators, func(op result.Operator) bool { return op.Device == result.CANN && op.Build.Status == result.Fail }):
		return l.Pick("opdev failed to compile with CANN", "opdev 用 CANN 编译失败")
	case res.Verdict == result.VerdictPass && ran == "":
		return l.Pick("opdev passed without running anything", "opdev 通过，未运行任何算子")
	case res.Verdict == result.VerdictPass:
		return l.Say("opdev passed%s", "opdev %s通过", on)
	case len(res.Operators) > 0 && !slices.ContainsFunc(res.Operators, hasFailed):
		// A draft or a missing job: no device found anything wrong.
		return l.Pick("opdev has not passed", "opdev 尚未通过")
	case res.Verdict == result.VerdictFail:
		return l.Say("opdev failed%s", "opdev %s未通过", on)
	}
	owed := strings.Split(strings.ToUpper(res.Device), "+")
	return l.Say("opdev could not finish checking on %s", "opdev 在 %s 上未能完成检查", strings.Join(owed, and))
}

// devicesThatRan names the devices that built or ran something.
func devicesThatRan(res *result.Result) []string {
	tried := func(stage result.Stage) bool {
		return stage.Status == result.Pass || stage.Status == result.Waived || failed(stage.Status)
	}
	// A result does not say where untested sources were built.
	built := slices.ContainsFunc(res.Untested, func(group result.Untested) bool { return tried(group.Build) })
	var names []string
	for _, device := range res.Devices() {
		if built || slices.ContainsFunc(res.Operators, func(op result.Operator) bool { return cmp.Or(op.Device, res.Device) == device && tried(op.Build) }) {
			names = append(names, strings.ToUpper(device))
		}
	}
	return names
}

// oldFailures counts the cases that fail at the base too, each once whatever the number of devices.
func oldFailures(res *result.Result) int {
	old := map[[2]string]bool{}
	for i := range res.Operators {
		for _, c := range res.Operators[i].Precision.Cases {
			if c.AlreadyFailing {
				old[[2]string{res.Operators[i].Path, c.ID}] = true
			}
		}
	}
	return len(old)
}

// verdictStatus gives a verdict the mark and colour of a stage. One that is not known is no pass.
func verdictStatus(verdict result.Verdict) result.Status {
	switch verdict {
	case result.VerdictPass:
		return result.Pass
	case result.VerdictFail:
		return result.Fail
	}
	return result.Error
}

// advice says what the verdict means for the author.
func advice(res *result.Result) string {
	l := languageOf(res)
	switch {
	case res.Verdict == result.VerdictFail:
		return l.Pick("Resolve the following, then run it again.", "请先解决以下问题，再重新运行。")
	case res.Verdict != result.VerdictPass:
		return l.Pick("This is not a pass. Remove what stopped the check, then run it again.", "这不算通过。请先排除以下障碍，再重新运行。")
	case len(res.Operators) == 0 && len(res.Untested) == 0:
		return l.Pick("No operator had to be run.", "没有需要运行的算子。")
	}
	if res.Device == result.CANN {
		return l.Pick("This is no test: the operators still need a run.", "这不是测试：算子仍需实际运行。")
	}
	text := l.Pick("Nothing to fix.", "无需修改。")
	if oldFailures(res) > 0 {
		text = l.Pick("This change breaks no case, but the cases that fail at the base too still need a fix.", "本次变更没有引入新的失败，但基线上已失败的用例仍需修复。")
	} else if res.Unchecked > 0 || len(res.Untested) > 0 {
		text = l.Pick("Nothing stops this change, but part of it was not checked.", "本次变更未被拦截，但有一部分未经检查。")
	}
	if res.Device == result.CPU {
		text += l.Pick(" The CPU device cannot see speed, the chip's own rounding, what CANN's compiler refuses, stale scalar caches, or code that no case runs.",
			"CPU 设备看不到性能、芯片自身的舍入、CANN 编译器的报错、过期的标量缓存，以及用例未执行到的代码。")
	}
	return text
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
	l, env := languageOf(res), res.Environment
	chip := l.Pick("chip", "芯片")
	if env.CANN == "" && slices.Contains(res.Devices(), result.CPU) { // no chip was there
		chip = l.Pick("emulating", "模拟")
	}
	var parts []string
	for _, part := range [][2]string{
		{l.Pick("head", "提交"), shortCommit(res.Head)}, {l.Pick("base", "基线"), shortCommit(res.Base)},
		{l.Pick("shard", "分片"), res.Shard}, {chip, env.Chip},
		{l.Pick("seed", "随机种子"), fmt.Sprint(res.Seed)}, {"CANN", env.CANN}, {"torch", env.Torch},
		{"torch_npu", env.TorchNPU}, {"Triton", env.Triton}, {"opdev", env.Opdev},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+clip(part[1], 60))
		}
	}
	return strings.Join(parts, " · ")
}

func shortCommit(commit string) string { return commit[:min(len(commit), 10)] }
