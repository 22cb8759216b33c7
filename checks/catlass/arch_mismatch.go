package catlass

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cmake"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var archMismatch = &checks.Rule{
	ID:       "catlass/arch-mismatch",
	Severity: checks.Warning,
	Summary:  "`CATLASS_ARCH` does not fit the operator's architecture tag, or does not reach its kernel",
	Why: "`CATLASS_ARCH` selects Catlass's copy routines: 2201 for `Arch::AtlasA2`, 3510 for `Arch::Ascend950`. With another value the templates " +
		"do not compile, or use the other chip's block sizes. A build that can set either value is not judged, and one that sets none is a note. " +
		"`ascendc_library` compiles a kernel twice, for the chip and for the host, and Catlass 1.5 and later need the macro both times. " +
		"`add_compile_definitions` reaches neither pass, and `ascendc_compile_definitions` only the chip's. " +
		"The host's gets what follows `-forward-options-to-host-compiler` in the target's last `ascendc_compile_options`.",
	Bad: `-- CMakeLists.txt --
ascendc_library(kernels STATIC csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp)
ascendc_compile_definitions(kernels PRIVATE CATLASS_ARCH=3510)
-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
using ArchTag = Catlass::Arch::AtlasA2;
`,
	Good: `-- CMakeLists.txt --
ascendc_library(kernels STATIC csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp)
ascendc_compile_options(kernels PRIVATE -DCATLASS_ARCH=2201 -forward-options-to-host-compiler -DCATLASS_ARCH=2201)
-- csrc/ops/catlass_matmul/op_kernel/catlass_matmul.cpp --
using ArchTag = Catlass::Arch::AtlasA2;
`,
	Check: kernel.Check(checkArch),
}

func checkArch(pass kernel.Pass) {
	var first *syntax.Node
	var wanted []string
	for _, tag := range []string{"AtlasA2", "Ascend950"} {
		if i := slices.IndexFunc(pass.Named(tag), isCatlassTag); i >= 0 {
			first = pass.Named(tag)[i]
			wanted = append(wanted, archOfTag(tag))
		}
	}
	if first == nil || pass.Operator != nil && pass.Operator.Workflow() != project.Catlass {
		return
	}
	settings := archSettings(pass)
	for _, setting := range settings {
		if setting.value != "" && setting.value != archA2 && setting.value != arch950 && pass.Operator != nil {
			pass.Report(inspect.Issue{
				Path: setting.Path, Line: setting.Line, Key: "value " + setting.value,
				Message: message.New("CATLASS_ARCH is %q, which Catlass does not know, so it has no copy routines", setting.value),
				Help:    message.New("use %s for Arch::%s", wanted[len(wanted)-1], first.Text()),
			})
			return
		}
	}
	switch {
	case len(wanted) > 1 || slices.ContainsFunc(settings, func(s archSetting) bool { return s.value == wanted[0] }):
		checkPasses(pass, first, settings)
	case slices.ContainsFunc(settings, func(s archSetting) bool { return s.value == "" }):
		pass.Unknown(first, message.New("the build computes CATLASS_ARCH"))
		checkPasses(pass, first, settings)
	case len(settings) > 0:
		pass.At(first, inspect.Issue{
			Key: "tag",
			Message: message.New("Arch::%s needs CATLASS_ARCH=%s, and %s:%d sets %s, which selects the other chip's copy routines",
				first.Text(), wanted[0], settings[0].Path, settings[0].Line, settings[0].value),
			Help: message.New("change the tag or the build's value, whichever is not for your chip"),
		})
	case pass.Operator != nil:
		pass.At(first, inspect.Issue{
			Key: "unset", Doubt: inspect.AtMostNote,
			Message: message.New("no build file sets CATLASS_ARCH, and recent Catlass leaves out its copy routines without it"),
			Help:    message.New("add -DCATLASS_ARCH=%s to the kernel's compile options; with ascendc_library, also after %s", wanted[0], cmake.ForwardToHost),
		})
	}
}

func isCatlassTag(name *syntax.Node) bool { return kernel.QualifiedBy(name, "Arch") }
