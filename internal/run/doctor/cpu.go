package doctor

import (
	"context"
	"embed"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/cpu"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/run/precision"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// sample is a library with one small operator of each kind.
//
//go:embed sample
var sample embed.FS

func (r *Report) cpuSteps() []step {
	return []step{
		{"PyTorch", nil, failed, r.openCPU},
		{"g++", nil, failed, r.compiler},
		{"pytest", []string{"PyTorch"}, warning, r.pytest},
		{"AscendC kernel", []string{"PyTorch", "g++"}, failed, r.verify("add_one")},
		{"Triton kernel", []string{"PyTorch"}, warning, r.verify("add_two")},
	}
}

func (r *Report) openCPU(ctx context.Context) (_ message.Message, err error) {
	if r.cpu, err = cpu.Open(ctx, r.options); err != nil {
		return message.None, err
	}
	return message.New("%s, %s", r.cpu.Environment().Torch, cpu.Interpreter(r.cpu)), nil
}

func (r *Report) compiler(ctx context.Context) (message.Message, error) {
	found, err := cpu.Compiler(ctx, r.env)
	return message.Verbatim(found), err
}

func (r *Report) pytest(ctx context.Context) (message.Message, error) {
	remedy := message.New("operators' own tests need it; install pytest in that Python")
	return message.New("it can be imported"), r.runPython(ctx, cpu.Interpreter(r.cpu), "pytest", remedy, r.env, "-c", "import pytest")
}

// verify builds an operator of the sample and runs its cases, as a run does.
func (r *Report) verify(name string) func(context.Context) (message.Message, error) {
	return func(ctx context.Context) (message.Message, error) {
		target, err := r.unpack(name)
		if err != nil {
			return message.None, err
		}
		built, stage := r.cpu.Build(ctx, target)
		passed := 0
		if stage.Status == result.Pass {
			quiet := r.options
			quiet.Progress = func(string, ...any) {}
			ran := precision.Run(ctx, precision.Job{Head: built, AllowFew: true, Options: quiet})
			stage, passed = ran.Stage, ran.Passed
		}
		if stage.Status != result.Pass {
			return message.None, advice(stage.Reason, stage.Diagnosis, message.New("if that does not show the cause, run again with --save FILE, and attach that to a bug report"))
		}
		return message.New("it gives the right result in %d cases", passed), nil
	}
}

func (r *Report) unpack(name string) (target device.Target, err error) {
	target.Dir = filepath.Join(r.options.WorkDir, name)
	library, _ := fs.Sub(sample, "sample") // the folder is embedded
	if err := os.CopyFS(target.Dir, library); err != nil {
		return target, err
	}
	files, err := view.Walk(library)
	if err != nil {
		return target, err
	}
	p, err := engine.Open(files, os.DirFS(target.Dir))
	if err != nil {
		return target, err
	}
	found, err := p.Find(name)
	if err == nil {
		target.Operator = found[0]
	}
	return target, err
}
