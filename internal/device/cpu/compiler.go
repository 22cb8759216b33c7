package cpu

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/device/cpu/blocks"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const (
	compileLimit   = 20 * time.Minute
	oldestCompiler = 10 // the first g++ that takes -std=c++20
)

// gxx runs the compiler in dir.
func (b *build) gxx(ctx context.Context, dir string, args ...[]string) diagnose.Ending {
	select {
	case b.jobs <- struct{}{}:
		defer func() { <-b.jobs }()
	case <-ctx.Done():
		return diagnose.Ending{Err: ctx.Err()}
	}
	b.compiled.Store(true)
	all := append([]string{b.cxx.path}, slices.Concat(args...)...)
	if slices.Contains(all, "-shared") {
		all = append(all, blocks.LinkFlag)
	}
	command := proc.Command{
		Args: all, Dir: dir, Limit: compileLimit,
		// A compiler that is killed leaves its temporary files, which then go with the run's own.
		Env: append(slices.Clone(b.env), "LC_ALL=C", "TMPDIR="+b.options.WorkDir),
	}
	ending := diagnose.Step{Command: command, Name: b.name + "-cpu-build", OutDir: b.options.OutDir, Tree: b.tree}.Run(ctx)
	if ending.Err == nil {
		_ = os.Remove(filepath.Join(b.options.OutDir, ending.Log)) // it would only hide the logs that matter
	}
	return ending
}

// product returns a file that the compiler makes, from the cache if it is there. The key need not cover the compiler.
func (b *build) product(ctx context.Context, name string, key []string, create func(path string) error) (string, error) {
	kind, _, _ := strings.Cut(name, ".")
	entry, err := b.cache.Get(ctx, kind, slices.Concat(key, []string{b.cxx.identity}), func(dir string) error {
		err := create(filepath.Join(dir, name))
		return cmp.Or(b.checkHeaders(), err)
	})
	return filepath.Join(entry, name), err
}

// precompiled returns a header with this text, beside which lies its compiled form.
func (b *build) precompiled(ctx context.Context, what, text string, flags []string) (string, error) {
	return b.product(ctx, "precompiled.h", append(slices.Clone(flags), text, b.python.identity), func(path string) error {
		b.options.Progress("precompiling %s; later runs take it from the cache", message.Fixed(what))
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
		return toolFailure(b.gxx(ctx, filepath.Dir(path), flags, []string{"-x", "c++-header", "precompiled.h", "-o", "precompiled.h.gch"}))
	})
}

// compiler is a g++.
type compiler struct {
	path, version string
	// identity changes whenever it is upgraded.
	identity string
}

// Compiler returns the version and the path of the g++ that would be used.
func Compiler(ctx context.Context, env []string) (string, error) {
	found, err := findCompiler(ctx, env)
	return found.version + ", " + found.path, err
}

func findCompiler(ctx context.Context, env []string) (compiler, error) {
	const remedy = "the CPU device needs g++ %d or later to compile AscendC operators (on Debian or Ubuntu: apt install g++)"
	path, err := proc.LookPath("g++", env)
	if err != nil {
		return compiler{}, message.Errorf("g++ is not on PATH; "+remedy, oldestCompiler)
	}
	version, err := query(ctx, env, path, "-dumpfullversion")
	if err != nil {
		return compiler{}, message.Errorf("%s does not run: %w; "+remedy, path, err, oldestCompiler)
	}
	major, _, _ := strings.Cut(string(version), ".")
	if n, _ := strconv.Atoi(major); n < oldestCompiler {
		return compiler{}, message.Errorf("%s is version %s; "+remedy, path, version, oldestCompiler)
	}
	info, err := os.Stat(path)
	if err != nil {
		return compiler{}, err
	}
	return compiler{path: path, version: string(version), identity: fmt.Sprint(path, " ", string(version), " ", info.Size(), info.ModTime().Unix())}, nil
}
