package catlass

import (
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/cmake"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// checkPasses reports a CATLASS_ARCH that the build sets, but not for both passes of the compiler over the kernel.
func checkPasses(pass kernel.Pass, tag *syntax.Node, settings []archSetting) {
	inSource := slices.ContainsFunc(settings, func(s archSetting) bool { return project.IsCpp(s.Path) })
	if pass.Operator == nil || len(settings) == 0 || inSource {
		return
	}
	for _, source := range pass.Operator.KernelFiles() {
		list, targets, skipsHost := targetsOf(pass.Project, source)
		isServed := func(t cmake.Passes) bool { return t.Device && (t.Host || skipsHost) }
		if len(targets) == 0 || slices.ContainsFunc(targets, isServed) {
			continue
		}
		target := targets[len(targets)-1]
		lacking := message.New("either pass of the compiler")
		if target.Device {
			lacking = message.New("the compiler's pass for the host")
		} else if target.Host {
			lacking = message.New("the compiler's pass for the chip")
		}
		pass.At(tag, inspect.Issue{
			Key:     "passes",
			Message: message.New("in %s, CATLASS_ARCH does not reach %s over %q, so Catlass 1.5 and later do not compile", list, lacking, target.Target),
			Help: message.New("make this the last such call for the target: ascendc_compile_options(%s PRIVATE -DCATLASS_ARCH=%[2]s %[3]s -DCATLASS_ARCH=%[2]s)",
				target.Target, archOfTag(tag.Text()), cmake.ForwardToHost),
		})
		return
	}
}

// targetsOf returns the nearest CMakeLists.txt that builds a source with ascendc_library, and its targets that do.
// skipsHost means that the build may switch off the pass for the host.
func targetsOf(p *project.Project, source string) (list string, targets []cmake.Passes, skipsHost bool) {
	for _, dir := range view.Ancestors(source) {
		name := path.Join(dir, "CMakeLists.txt")
		if !p.Files.Has(name) {
			continue
		}
		if len(targets) == 0 {
			list, targets = name, p.CMake(name).MacroPasses(source, archMacro)
		}
		skipsHost = skipsHost || slices.ContainsFunc(append([]string{name}, p.Files.Under(path.Join(dir, "cmake"))...), func(file string) bool {
			return p.Mentions(file, "ASCEND_KERNEL_LAUNCH_ONLY")
		})
	}
	return list, targets, skipsHost
}
