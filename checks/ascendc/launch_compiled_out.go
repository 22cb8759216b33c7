package ascendc

import (
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/launch"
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
		text, _ := pass.Project.Text(name)
		for _, found := range launch.In(text) {
			if found.Guard.Line == 0 {
				continue
			}
			keyword, condition := syntax.SplitDirective(found.Guard.Text)
			pass.Report(inspect.Issue{
				Path: name, Line: found.Line, Key: found.Kernel,
				Message: message.New("the host never launches %q: it is compiled without the macro that %q on line %d tests, so the output stays unwritten",
					found.Kernel, strings.Join(strings.Fields("#"+keyword+condition), " "), found.Guard.Line),
				Help: message.New("admit the host, as in #if !defined(__CCE_AICORE__) || (__CCE_AICORE__ >= 220), here and around the kernel's definition"),
			})
		}
	}
}
