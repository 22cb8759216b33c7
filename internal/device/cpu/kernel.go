package cpu

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/cpu/emulation"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

const kernelPrelude = "#include \"" + emulation.KernelHeader + "\"\n"

// kernel is a source that is compiled for the chip.
type kernel struct {
	*unit
	flags   []string
	entries []kernelEntry
}

// isKernel reports whether a source is compiled for the chip.
func isKernel(p *project.Project, source string) bool {
	word, _ := placeOfWord(p, []string{source}, func(word string) bool { return word == cpp.EntryMark || word == "__aicore__" })
	return word != "" || strings.Contains("/"+source, "/op_kernel/")
}

// kernelFlags returns the flags that all kernels for the chip share.
func (b *build) kernelFlags() []string {
	flags := append(emulation.KernelFlags(), "-fno-gnu-unique", "-I", filepath.Join(b.emulationDir, emulation.IncludeDir), "-I", b.headerDir)
	switch b.chip.Family {
	case chip.FirstGen:
		return append(flags, "-D__CCE_AICORE__=100", "-D__NPU_ARCH__=1001")
	case chip.Inference:
		return append(flags, "-D__CCE_AICORE__=200", "-D__NPU_ARCH__=2002")
	case chip.Ascend950:
		return append(flags, "-D__CCE_AICORE__=310", "-D__NPU_ARCH__="+b.chip.CatlassArch)
	}
	return flags // the emulation's own are those of an A2 or A3
}

// scan gathers a kernel source and finds its entries.
func (b *build) scan(ctx context.Context, source string) (*kernel, error) {
	u, err := gather(b.root.Project, source, adaptKernel)
	if err != nil {
		return nil, err
	}
	for _, header := range slices.Sorted(maps.Keys(u.outside)) {
		if naming.HasPrefix(header, "torch/", "ATen/", "torch_npu/") {
			return nil, notEmulated(message.New("a source that holds both kernels and PyTorch code"), u.outside[header])
		}
	}
	defines, err := definitions(b.root, source, true)
	if err != nil {
		return nil, err
	}
	flags := append(b.kernelFlags(), defines...)
	preprocessed, err := b.product(ctx, "preprocessed.ii", u.key(flags), func(path string) error {
		staged := maps.Clone(u.files)
		staged["opdev-macros.h"] = kernelPrelude + "#undef " + cpp.EntryMark + "\n"
		return b.staged(staged, func(dir string) error {
			if ending := b.gxx(ctx, dir, flags, []string{"-E", "-P", "-imacros", "opdev-macros.h", "-o", path}, u.compileArgs()); ending.Err != nil {
				return b.compileFailure(u, ending, true)
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(preprocessed)
	return &kernel{unit: u, flags: flags, entries: kernelEntries(string(text))}, err
}

// kernelLibrary compiles a kernel with its launchers. Each has a library of its own, since on the chip
// two sources may give one name to different classes.
func (b *build) kernelLibrary(ctx context.Context, source string) (string, error) {
	k, err := b.scan(ctx, source)
	if err != nil {
		return "", err
	}
	whole := *k.unit
	whole.files = maps.Clone(k.files)
	whole.files[source] += "\n\n#line 1 \"/opdev/launchers\"\n"
	for _, entry := range k.entries {
		whole.files[source] += entry.launcher()
	}
	return b.product(ctx, "kernel.so", whole.key(k.flags), func(path string) error {
		prelude, err := b.precompiled(ctx, "the kernel API", kernelPrelude, b.kernelFlags())
		if err != nil {
			return err
		}
		b.options.Progress("compiling %s", source)
		return b.staged(whole.files, func(dir string) error {
			// The line table then names files by their paths in the repository.
			physical, err := filepath.EvalSymlinks(dir)
			if err != nil {
				return err
			}
			args := []string{"-include", prelude, "-include", "opdev/launcher.h", "-fdebug-prefix-map=" + physical + "=.", "-c", "-o", "opdev.o"}
			if ending := b.gxx(ctx, physical, k.flags, args, whole.compileArgs()); ending.Err != nil {
				return b.compileFailure(k.unit, ending, true)
			}
			return toolFailure(b.gxx(ctx, dir, []string{"-shared", "-Wl,-Bsymbolic", "-o", path, "opdev.o"}))
		})
	})
}
