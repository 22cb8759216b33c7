package report

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var incompletePerformance = &checks.Rule{
	ID:       "report/incomplete-performance",
	Severity: checks.Error,
	Phase:    "performance",
	Summary:  "A performance report lacks something that its workflow asks for",
	Why: "An AscendC or Catlass report has at least 8 cases over every dtype, names its profiler, compares with the native operator (unless `NPU_BASELINE` is `None`) " +
		"and draws at least 3 conclusions. Missing hardware metrics, too short a warm-up and a missing list of cases are warnings. A Triton report gives a time, and names msprof, the bottleneck and the utilisation.",
	Bad: "-- ops/scale/scale.py --\nimport triton\n-- ops/scale/design.md --\n-- ops/scale/performance_report.md --\nmsprof gives 5.2 us.\n",
	Good: "-- ops/scale/scale.py --\nimport triton\n-- ops/scale/design.md --\n-- ops/scale/performance_report.md --\n" +
		"msprof gives 5.2 us. The bottleneck is the copy into UB, and the vector unit's utilisation is 31%.\n",
	Check: inspect.ForOperators(checkPerformance),
}

const (
	minTimedCases       = 8
	minConclusions      = 3
	msprofWarmup        = 10
	torchProfilerWarmup = 5
)

var hardwareWords = []string{"aiv_", "aic_", "mte2", "mte3", "利用率", "utilis", "utiliz", "硬件指标", "hardware metric", "gb/s"}

func checkPerformance(pass *inspect.Pass) {
	op := pass.Operator
	for name, report := range each(op, op.PerformanceReports()) {
		g := gaps{pass, name, report}
		if g.unwritten() || g.unfinished() {
			continue
		}
		timers := report.Timers()
		if len(timers) == 0 && !strings.Contains(name, "torch_npu_profiler") {
			g.add(0, "profiler", message.New("the report does not say which profiler the times come from"), message.New("name it, or write the report with %s", rerun(op, name)), inspect.Certain)
		}
		if op.IsTriton() {
			g.triton()
			continue
		}
		g.cases(minTimedCases)
		g.dtypes()
		if !report.HasBaseline && !op.Cases().NoBaseline() && report.Digest.Line == 0 {
			g.add(0, "baseline", message.New("the report has no baseline column, so it does not compare with the native operator"),
				message.New("if there is no native operator, set NPU_BASELINE = None in the test-case document; else write it again with %s", rerun(op, name)), inspect.Certain)
		}
		if count, line := report.Conclusions(); count < minConclusions {
			g.add(line, "conclusions", message.New("the report draws %d conclusion(s), and at least %d are needed", count, minConclusions),
				message.New(`list them under a heading "分析" or "Analysis"`), inspect.Certain)
		}
		g.method(slices.ContainsFunc(timers, func(timer reports.Timer) bool { return timer.Name == reports.Msprof }))
	}
}

func (g gaps) method(msprof bool) {
	least := torchProfilerWarmup
	if msprof && !strings.Contains(g.path, "torch_npu_profiler") {
		least = msprofWarmup
		if g.report.Says(hardwareWords...) == 0 {
			g.measureAgain(0, "hardware", message.New("the report gives no hardware metrics, such as aiv_vec_ratio or aiv_mte2_ratio"), inspect.AtMostWarning)
		}
	}
	if warmup := g.report.Warmup(); warmup.Line > 0 && warmup.Value < least {
		g.measureAgain(warmup.Line, "warm-up", message.New("the report warms up with %d launches, and the workflow takes %d", warmup.Value, least), inspect.AtMostWarning)
	}
	if len(g.Operator.PerformanceCases()) == 0 {
		g.measureAgain(0, "list", message.New("the report's list of cases, a file that ends in _cases.jsonl, is missing"), inspect.AtMostWarning)
	}
}

func (g gaps) triton() {
	if !g.report.ShowsTime() {
		g.measureAgain(0, "time", message.New("the report gives no time that was measured"), inspect.Certain)
	}
	if g.report.Says("瓶颈", "受限", "bottleneck", "bound") == 0 {
		g.add(0, "bottleneck", message.New("the report does not name the bottleneck"), message.New("say whether the kernel is bound by memory, by computation or by its launch"), inspect.Certain)
	}
	if g.report.Says(append([]string{"占比", "ratio"}, hardwareWords...)...) == 0 {
		g.measureAgain(0, "utilisation", message.New("the report does not give the utilisation of the hardware"), inspect.Certain)
	}
}
