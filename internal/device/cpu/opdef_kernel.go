package cpu

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/cpu/framework"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const variantHeader = "opdev-variant.h"

// opDefKernel is the kernel of one OpDef, of which a variant is compiled for each combination of dtypes and each key.
type opDefKernel struct {
	*kernel
	framework.Kernel
	// oneKey has its files as they are compiled for a single key.
	oneKey files
}

// kernelOf finds the kernel that CANN builds for an OpDef.
func (h *opDefHost) kernelOf(ctx context.Context, described *framework.Operator) (*opDefKernel, error) {
	place := project.Place{Path: described.Path, Line: described.Line}
	source := h.kernelSource(described)
	if source == "" {
		return nil, notEmulated(message.New("a kernel that is not in the operator's folder (op_kernel/%s.cpp)", described.KernelFile()), place)
	}
	gathered, err := h.gatherKernel(source, described.Type)
	if err != nil {
		return nil, err
	}
	k := &opDefKernel{kernel: gathered, Kernel: framework.Kernel{Operator: described, Codes: h.described.Codes}, oneKey: files{}}
	for name, text := range k.files {
		k.See(text)
		k.files[name] = apply(text, framework.WithoutCLinkage(text))
		k.oneKey[name] = apply(k.files[name], framework.DiscardOtherKeys(k.files[name]))
	}
	preprocessed, err := h.preprocess(ctx, gathered, k.Prelude(described.First()))
	if err != nil {
		return nil, err
	}
	k.Multiplies = multipliesUnderSomeKey(h.op, gathered, preprocessed)
	if found, names := k.FindEntry(preprocessed); !found {
		remedy := message.New("define __global__ __aicore__ void %s(...) in %s", described.KernelName(), source)
		if nearest := naming.Nearest(described.KernelName(), names); nearest != "" {
			remedy = message.New("%s, or rename %s", remedy, nearest)
		}
		return nil, authorsFault(message.New("CANN calls the kernel of %s by the name %s, which no kernel has", described.Type, described.KernelName()), remedy, place)
	}
	return k, nil
}

// kernelSource returns the file that the build names for the chip, else the one that the OpDef names, else the one that has its entry.
func (h *opDefHost) kernelSource(described *framework.Operator) string {
	p := h.root.Project
	sources := xslices.Filter(h.op.KernelFiles(), func(name string) bool {
		return !project.IsHeader(name) && !project.IsForOtherChips(name, h.chip.Family)
	})
	// The file at the top of op_kernel/ includes those of the chips' folders.
	slices.SortStableFunc(sources, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	return cmp.Or(
		h.op.BuiltKernel(h.chip.Family.Unit()),
		xslices.Find(sources, func(name string) bool { return project.Stem(name) == described.KernelFile() }),
		xslices.Find(sources, func(name string) bool {
			return !project.IsNamedFor950(name) && defines(p.Content(name), described.KernelName())
		}),
	)
}

// compileVariant returns the library of a variant. One that has no key is only checked, and gives an empty file.
func (h *opDefHost) compileVariant(ctx context.Context, k *opDefKernel, v framework.Variant) (string, error) {
	texts, flags := maps.Clone(k.oneKey), []string{"-include", variantHeader}
	if v.Key == "" {
		texts, flags = maps.Clone(k.files), append(flags, "-fsyntax-only")
	}
	texts[variantHeader] = k.Prelude(v)
	texts[k.source] += k.Launcher(v)
	return h.product(ctx, "kernel.so", texts.key(k.flags, flags, k.search, []string{k.source, h.own.host}), func(path string) error {
		h.options.Progress("compiling %s%s", k.source, k.Label(v))
		return h.compileKernel(ctx, k.kernel, texts, flags, func(dir string, s side) error {
			path := path + s.suffix
			if v.Key == "" {
				return os.WriteFile(path, nil, 0o644)
			}
			if err := toolFailure(h.gxx(ctx, dir, []string{"-shared", "-Wl,-Bsymbolic", "-o", path, kernelObject, h.own.emulator, h.own.host})); err != nil {
				return err
			}
			missing, err := unresolved(nil, []string{path}, []string{h.own.emulator, h.own.host})
			if err == nil && len(missing) > 0 {
				return h.undefinedFailure(missing, k.sources())
			}
			return err
		})
	})
}
