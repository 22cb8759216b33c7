package cpu

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/launch"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/result"
)

// generatedDir is where a unit has the headers that are made for it.
const generatedDir = "opdev-generated"

// hostObject compiles a host or registration source. Of the kernels, its key holds only the signatures.
func (b *build) hostObject(ctx context.Context, source string) (string, error) {
	u, err := gather(b.root.Project, source, func(name, text string) string { return adaptHost(b.narrow(name, text)) })
	if err != nil {
		return "", err
	}
	var guessed string
	for _, header := range slices.Sorted(maps.Keys(u.outside)) {
		if name, ok := strings.CutPrefix(project.Stem(header), launch.LauncherPrefix); ok && filepath.IsLocal(header) {
			entry, _, err := b.findEntry(ctx, name, u.outside[header])
			if err != nil {
				return "", err
			}
			u.files[generatedDir+"/"+header] = entry.header()
		} else if naming.HasPrefix(header, "torch_npu/", "acl/", "kernel_tiling/") && hostHeaders()[header] == "" && filepath.IsLocal(header) {
			// Hosts include far more of these than they use.
			u.files[generatedDir+"/"+header], guessed = "#include \"opdev/torch_npu.h\"\n", header
		}
	}
	defines, err := definitions(b.root, source, false)
	if err != nil {
		return "", err
	}
	prelude, _ := hostFiles.ReadFile("host/precompiled.h") // it is embedded
	flags := slices.Concat(b.python.compileFlags(), defines, enablingMacros(b.root.Project, b.entries), []string{"-I", b.headerDir, "-I", generatedDir})
	return b.product(ctx, "host.o", u.key(flags, b.python.identity, string(prelude)), func(path string) error {
		precompiled, err := b.precompiled(ctx, "PyTorch's headers", string(prelude), b.python.compileFlags())
		if err != nil {
			return err
		}
		b.options.Progress("compiling %s", source)
		return b.staged(u.files, func(dir string) error {
			args := append([]string{"-include", precompiled, "-c", "-o", path}, u.compileArgs()...)
			ending := b.gxx(ctx, dir, flags, []string{"-I", filepath.Join(b.headerDir, lightTorch)}, args)
			if ending.Err != nil && u.asksForAllOfTorch() {
				ending = b.gxx(ctx, dir, flags, args)
			}
			if ending.Err == nil {
				return nil
			}
			err := b.compileFailure(u, ending, lackingHostAPI)
			if guessed != "" && stageOf(err).Status == result.Fail {
				return notEmulated(message.Verbatim(guessed), u.outside[guessed]) // the error may be about something that it declares
			}
			return err
		})
	})
}

func (u *unit) asksForAllOfTorch() bool {
	for header := range u.outside {
		if hostHeaders()[lightTorch+"/"+header] != "" {
			return true
		}
	}
	return false
}

// findEntry returns the kernel that a host launches at a place, and its source. The operator's own sources
// come first, and of them those that spell the name; a macro may have put it together in the others.
func (b *build) findEntry(ctx context.Context, name string, place project.Place) (kernelEntry, string, error) {
	p := b.root.Project
	var candidates, known []string
	for _, source := range b.candidates(name) {
		if isKernel(p, source) {
			candidates = append(candidates, source)
		}
	}
	if b.op != nil {
		candidates = append(candidates, translationUnits(p, b.op.KernelFiles())...)
	}
	var firstErr error
	for _, source := range candidates {
		k, err := b.scan(ctx, source)
		if err != nil {
			firstErr = worse(firstErr, err)
			continue
		}
		for _, entry := range k.entries {
			if known = append(known, entry.Name); entry.Name == name {
				return entry, source, nil
			}
		}
	}
	if firstErr != nil {
		return kernelEntry{}, "", firstErr
	}
	remedy := message.New(`define extern "C" __global__ __aicore__ void %s(...) under op_kernel/`, name)
	if nearest := naming.Nearest(name, known); nearest != "" {
		remedy = message.New("%s, or launch %s", remedy, nearest)
	}
	return kernelEntry{}, "", authorsFault(message.New("no kernel is named %s", name), remedy, place)
}
