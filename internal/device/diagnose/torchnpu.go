package diagnose

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// queueFailure is what torch_npu raises, at some later call, for a launch that failed in its task queue.
const queueFailure = "The Inner error is reported as above"

var (
	// cannError matches "EZ9999: text" and "Some_Error(EZ1001): text", without the process and the time that may come between.
	cannError   = pattern.Lazy(`(\w+\(E[A-Z\d]\d{4}\)|\bE[A-Z\d]\d{4}):? +(?:\[PID: *\d+\] +)?(?:\d{4}-[\d:.-]+ +)?(.+)`)
	cpuFallback = pattern.Lazy(`The operator '([^']+)' is not currently supported on the NPU backend and will fall back to run on the CPU`)
)

// failedLaunch reads the cause, which for all that torch_npu says is below its words, and only sometimes above them too.
func failedLaunch(d *outcome.Diagnosis, log transcript, at int) {
	if _, operator, named := strings.Cut(log.lines[at], "current working operator name is "); named {
		operator, _, _ = strings.Cut(operator, ".")
		d.Cause = message.New("the launch of %s failed", clip(operator))
	}
	for _, line := range log.lines[at:min(len(log.lines), at+nearbyLines)] {
		if m := cannError().FindStringSubmatch(line); m != nil && !strings.HasPrefix(m[2], "Inner Error") {
			d.Message = quoted(m[1] + ": " + m[2])
			return
		}
	}
	for _, line := range slices.Backward(log.lines[:at]) {
		if _, call, found := strings.Cut(line, "NPU function error: "); found && strings.TrimSpace(call) != "" {
			d.Message = quoted(call)
			return
		}
	}
}

// CPUFallbacks returns the operators of which a process's output says that torch_npu ran them on the CPU.
func CPUFallbacks(output string) (operators []string) {
	return xslices.Map(cpuFallback().FindAllStringSubmatch(output, -1), func(m []string) string { return m[1] })
}
