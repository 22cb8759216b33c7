package report

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var forbiddenTimer = &checks.Rule{
	ID:       "report/forbidden-timer",
	Severity: checks.Error,
	Summary:  "A performance report rests on a timer other than the profiler",
	Why: "`time.time`, `timeit`, `torch.npu.Event` and `do_bench` measure the launch queue and the host along with the kernel, which for a kernel of microseconds is most of it. " +
		"Times come from msprof or `torch_npu.profiler`; for Triton from msprof only, unless `performance.profiler` says otherwise. A timer that is only mentioned beside the profiler is a warning.",
	Bad:   examplePerformance + "Timer: time.time() around 100 calls\n",
	Good:  examplePerformance + "Timer: msprof, 20 launches of which 10 warm up\n",
	Check: inspect.ForOperators(checkTimers),
}

func allowed(pass *inspect.Pass, timer reports.Timer) bool {
	return timer.Name == reports.Msprof || timer.Name == reports.TorchProfiler &&
		(!pass.Operator.IsTriton() || pass.Settings.Performance.Profiler == reports.TorchProfiler)
}

func checkTimers(pass *inspect.Pass) {
	op := pass.Operator
	for name, report := range each(op, op.PerformanceReports()) {
		timers := report.Timers()
		profiled := slices.ContainsFunc(timers, func(timer reports.Timer) bool { return allowed(pass, timer) })
		for _, timer := range timers {
			// msprof writes an op_statistic.csv too.
			if allowed(pass, timer) || profiled && timer.Name == reports.TorchProfiler {
				continue
			}
			issue := inspect.Issue{
				Path: name, Line: timer.Line, Key: role(op, name) + " " + timer.Name,
				Message: message.New("the report takes times from %s, which this workflow does not accept", timer.Name),
				Help:    message.New("take the times and the conclusions from %s", rerun(op, name)),
			}
			if profiled && !timer.Method {
				issue.Doubt = inspect.AtMostWarning
			}
			pass.Report(issue)
		}
	}
}
