package cpu

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ascend-opdev/opdev/internal/device/cpu/emulation"
	"github.com/ascend-opdev/opdev/internal/diagnose"
	"github.com/ascend-opdev/opdev/internal/proc"
)

const compileLimit = 20 * time.Minute

// gxx runs the compiler in dir.
func (b *build) gxx(ctx context.Context, dir string, args ...[]string) diagnose.Ending {
	select {
	case b.jobs <- struct{}{}:
		defer func() { <-b.jobs }()
	case <-ctx.Done():
		return diagnose.Ending{Err: ctx.Err()}
	}
	b.compiled.Store(true)
	command := proc.Command{
		Args: append([]string{b.cxx.path}, slices.Concat(args...)...), Dir: dir, Limit: compileLimit,
		Env: append(slices.Clone(b.env), "LC_ALL=C"),
	}
	ending := diagnose.Step{Command: command, Name: b.name + "-cpu-build", OutDir: b.options.OutDir, Tree: b.tree}.Run(ctx)
	if ending.Err == nil {
		_ = os.Remove(filepath.Join(b.options.OutDir, ending.Diagnosis().Log)) // it would only hide the logs that matter
	}
	return ending
}

// product returns a file that the compiler makes, from the cache if it is there. The key need not cover the compiler.
func (b *build) product(ctx context.Context, name string, key []string, create func(path string) error) (string, error) {
	kind, _, _ := strings.Cut(name, ".")
	entry, err := b.cache.Get(ctx, kind, append(key, b.cxx.identity), func(dir string) error { return create(filepath.Join(dir, name)) })
	return filepath.Join(entry, name), err
}

// own returns the error of a compilation of opdev's own code, which cannot be the change's fault.
func own(ending diagnose.Ending) error {
	if ending.Err == nil {
		return nil
	}
	return ownFailure(ending)
}

// precompiled returns a header with this text, beside which lies its compiled form.
func (b *build) precompiled(ctx context.Context, what, text string, flags []string) (string, error) {
	return b.product(ctx, "precompiled.h", append(slices.Clone(flags), text, b.python.identity), func(path string) error {
		b.options.Progress("precompiling %s; later runs take it from the cache", what)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
		return own(b.gxx(ctx, filepath.Dir(path), flags, []string{"-x", "c++-header", "precompiled.h", "-o", "precompiled.h.gch"}))
	})
}

// emulator returns the kernel emulation's runtime library.
func (b *build) emulator(ctx context.Context) (string, error) {
	flags := append(emulation.RuntimeFlags(), "-I", filepath.Join(b.emulationDir, emulation.IncludeDir))
	return b.product(ctx, "emulator.so", flags, func(path string) error {
		b.options.Progress("compiling the emulator; later runs take it from the cache")
		return b.library(ctx, path, b.emulationDir, emulation.RuntimeSources(), flags, nil)
	})
}

// hostRuntime returns the library behind host/include/opdev/host.h.
func (b *build) hostRuntime(ctx context.Context, emulator string) (string, error) {
	sources := filesOf(hostFiles, "host/runtime")
	flags := slices.Concat(b.torchFlags(), []string{"-O1", "-I", b.headerDir, "-I", filepath.Join(b.emulationDir, emulation.IncludeDir)})
	return b.product(ctx, "runtime.so", sources.key(append(slices.Clone(flags), emulator, b.python.identity)...), func(path string) error {
		return b.staged(sources, func(dir string) error {
			return b.library(ctx, path, dir, []string{"call.cpp", "memory.cpp"}, flags, append(b.torchLibraries("c10"), emulator))
		})
	})
}

// library compiles sources of opdev's own and links them.
func (b *build) library(ctx context.Context, path, dir string, sources, flags, libraries []string) error {
	group, groupCtx := errgroup.WithContext(ctx)
	objects := make([]string, len(sources))
	for i, source := range sources {
		objects[i] = fmt.Sprintf("%s.%d.o", path, i)
		defer os.Remove(objects[i])
		group.Go(func() error { return own(b.gxx(groupCtx, dir, flags, []string{"-c", source, "-o", objects[i]})) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return own(b.gxx(ctx, dir, []string{"-shared", "-o", path}, objects, libraries))
}

// staged calls use with a scratch folder that holds the files.
func (b *build) staged(f files, use func(dir string) error) error {
	dir, err := os.MkdirTemp(b.options.WorkDir, "stage-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := f.write(dir); err != nil {
		return err
	}
	return use(dir)
}

func (b *build) torchFlags() []string {
	flags := []string{
		"-std=c++20", "-fPIC", "-w", "-fno-diagnostics-show-caret", "-fdiagnostics-color=never",
		fmt.Sprint("-D_GLIBCXX_USE_CXX11_ABI=", b.python.CXX11ABI),
	}
	for _, dir := range b.python.Includes {
		flags = append(flags, "-isystem", dir)
	}
	return flags
}

func (b *build) torchLibraries(names ...string) []string {
	var flags []string
	for _, name := range names {
		flags = append(flags, filepath.Join(b.python.Libraries, "lib"+name+".so"))
	}
	return append(flags, "-Xlinker", "-rpath="+b.python.Libraries)
}

var errNoTorchHeaders = errors.New("this PyTorch was installed without its C++ headers; " + nameAnother)
