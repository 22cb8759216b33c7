package ascendc

import (
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var launchCompiledOut = &checks.Rule{
	ID:       "ascendc/launch-compiled-out",
	Severity: checks.Error,
	Summary:  "A kernel launch is under a macro that only the device's side defines",
	Why: "A file with `<<<...>>>` is compiled twice, and the launch belongs to the host's side, where `__CCE_AICORE__`, `__NPU_ARCH__` and " +
		"`__DAV_*` are undefined. Under such a test the launch vanishes without a message: the call returns, and the output keeps what its " +
		"memory held.",
	Bad: `-- csrc/ops/scale/op_kernel/scale.cpp --
void scale_bf16(void *stream, uint8_t *x) {
#if __CCE_AICORE__ >= 220
  scale_kernel<<<8, nullptr, stream>>>(x);
#endif
}
`,
	Good: `-- csrc/ops/scale/op_kernel/scale.cpp --
void scale_bf16(void *stream, uint8_t *x) {
#if !defined(__CCE_AICORE__) || __CCE_AICORE__ >= 220
  scale_kernel<<<8, nullptr, stream>>>(x);
#endif
}
`,
	Check: inspect.ForSources(checkLaunches),
}

func checkLaunches(pass *inspect.Pass) {
	for _, name := range pass.Sources {
		if !project.IsCpp(name) {
			continue
		}
		for _, launch := range kernel.Launches(pass.Project, name) {
			if launch.Guard.Line == 0 {
				continue
			}
			keyword, condition := syntax.SplitDirective(launch.Guard.Text)
			pass.Report(inspect.Issue{
				Path: name, Line: launch.Line, Key: launch.Kernel,
				Message: message.New("the host never launches %q: it is compiled without the macro that %q on line %d tests, so the output stays unwritten",
					launch.Kernel, strings.Join(strings.Fields("#"+keyword+condition), " "), launch.Guard.Line),
				Help: message.New("admit the host, as in #if !defined(__CCE_AICORE__) || (__CCE_AICORE__ >= 220), here and around the kernel's definition"),
			})
		}
	}
}
