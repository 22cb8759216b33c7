package reports

import (
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
)

// The profilers that the workflows accept.
const (
	Msprof        = "msprof"
	TorchProfiler = "torch_npu.profiler"
)

// Timer is a way of measuring that a report names.
type Timer struct {
	Name string
	Line int
	// Method marks a line that gives it as the report's method, as opposed to mentioning it.
	Method bool
}

var (
	methodLabels   = []string{"工具", "方法", "方式", "计时", "tool", "method", "timer", "timing", "profiler"}
	disowningWords = []string{"not used", "never used", "forbidden", "未使用", "不可靠", "不作为", "不用于", "被禁止"}
)

// Timers returns the first mention of each profiler or timer that the report does not disown.
func (r *Report) Timers() []Timer {
	known := [][]string{
		{Msprof, "msprof", "op_summary", "opbasicinfo"},
		{TorchProfiler, "torch_npu.profiler", "torch_npu profiler", "op_statistic", "kernel_details"},
		{"time.time", "time.time"},
		{"time.perf_counter", "perf_counter"},
		{"timeit", "timeit"},
		{"torch.npu.Event", "npu.event", "cuda.event", "elapsed_time", "npu event", "device event", "event 计时", "event计时"},
		{"do_bench", "do_bench"},
	}
	var timers []Timer
	seen := map[string]int{}
	for _, block := range r.Markdown.Blocks {
		if block.Kind == markdown.Tabular && len(block.Table.Header) > 4 {
			continue // rows of results
		}
		for number, line := range block.Lines() {
			for _, words := range known {
				if !markdown.Mentions(line, words[1:]...) || disowns(line, words[1:]) {
					continue
				}
				label, _, labelled := markdown.CutLabel(line)
				method := labelled && markdown.Mentions(label, methodLabels...)
				if i, again := seen[words[0]]; again {
					timers[i].Method = timers[i].Method || method
					continue
				}
				seen[words[0]] = len(timers)
				timers = append(timers, Timer{words[0], number, method})
			}
		}
	}
	return timers
}

// disowns reports whether a denial comes before the words in their sentence, as in "not with time.time or timeit".
func disowns(line string, words []string) bool {
	for clause := range markdown.Clauses(strings.ToLower(line)) {
		for _, word := range words {
			if before, after, found := strings.Cut(clause, word); found {
				after, _, _ = strings.Cut(after, ",")
				return markdown.Denies(before) || markdown.Mentions(after, disowningWords...)
			}
		}
	}
	return false
}

var warmupForm = pattern.Lazy(`(?i)(?:warm-?\s?up|预热(?:次数)?)\s*[=:|]?\s*(\d{1,6})\b|(\d{1,6})\s*(?:次(?:为|作为)?\s*预热|warm-?\s?up|of (?:them|which) warm)`)

// Warmup returns the number of warm-up launches that the report states.
func (r *Report) Warmup() Figure {
	for _, block := range r.Markdown.Blocks {
		for number, line := range block.Lines() {
			if !markdown.Mentions(line, "warm", "预热") {
				continue
			}
			if m := warmupForm().FindStringSubmatch(markdown.Plain(line)); m != nil {
				count, _ := strconv.Atoi(m[1] + m[2])
				return Figure{count, number}
			}
		}
	}
	return Figure{}
}
