package cann

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/repo/disk"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/shell"
)

//go:embed packages.py
var packagesScript string

// Python is an activated Python environment.
type Python struct {
	Path    string
	Version string `json:"version"`
	// Packages has the versions of torch, torch_npu, triton-ascend and pytest, where they are installed.
	Packages map[string]string `json:"packages"`
	// Env is the environment in which python3 is this interpreter.
	Env []string `json:"-"`
}

// ActivatePython activates the named interpreter or conda environment, else the one that env has.
// It writes into workDir, and never into the environment.
func ActivatePython(ctx context.Context, named string, env []string, workDir string) (*Python, error) {
	path, err := findPython(cmp.Or(named, environ.Get(env, "OPDEV_PYTHON")), env)
	if err != nil {
		return nil, err
	}
	bin, prefix := filepath.Dir(path), filepath.Dir(filepath.Dir(path))
	if !slices.Contains(filepath.SplitList(environ.Get(env, "PATH")), bin) {
		env = environ.Prepend(env, "PATH", bin)
	}
	if disk.Exists(filepath.Join(prefix, "conda-meta")) && environ.Get(env, "CONDA_PREFIX") != prefix {
		hooks, _ := filepath.Glob(filepath.Join(prefix, "etc", "conda", "activate.d", "*.sh"))
		if env, _, err = source(ctx, environ.Set(env, "CONDA_PREFIX", prefix), hooks...); err != nil {
			return nil, message.Errorf("the conda environment %s does not activate: %w", prefix, err)
		}
	}
	shims := filepath.Join(workDir, "python-bin")
	if err := writeShims(shims, path); err != nil {
		return nil, err
	}
	python := &Python{Path: path, Env: environ.Prepend(env, "PATH", shims)}
	out, _, err := query(ctx, python.Env, path, "-c", packagesScript)
	if err == nil {
		// A sitecustomize module may print before the answer.
		err = json.Unmarshal([]byte(out[strings.LastIndexByte(strings.TrimSpace(out), '\n')+1:]), python)
	}
	if err != nil {
		return nil, message.Errorf("%s does not work: %w; name Python 3.9 or later with --python", path, err)
	}
	return python, nil
}

// Require returns an error that names the first package which is not installed.
func (p *Python) Require(packages ...string) error {
	for _, name := range packages {
		if p.Packages[name] == "" {
			return message.Errorf("%s has no %s; install the release that goes with this CANN, or name another interpreter with --python or OPDEV_PYTHON", p.Path, name)
		}
	}
	return nil
}

func findPython(named string, env []string) (string, error) {
	conda, venv := environ.Get(env, "CONDA_PREFIX"), environ.Get(env, "VIRTUAL_ENV")
	if named == "" && venv == "" && environ.Get(env, "CONDA_DEFAULT_ENV") == "base" {
		return "", message.Errorf("conda's base environment is active; activate the one that has torch_npu, or name an interpreter with --python or OPDEV_PYTHON")
	}
	named = cmp.Or(named, venv, conda, "python3")
	candidates := []string{filepath.Join(named, "bin", "python"), named}
	if !strings.Contains(named, "/") {
		candidates = nil
		if path, err := proc.LookPath(named, env); err == nil {
			candidates = append(candidates, path)
		}
		for _, prefix := range condaPrefixes(named, env) {
			candidates = append(candidates, filepath.Join(prefix, "bin", "python"))
		}
	}
	for _, path := range candidates {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return filepath.Abs(path)
		}
	}
	return "", message.Errorf("%q is neither a Python interpreter nor a conda environment; name one with --python or OPDEV_PYTHON", named)
}

// condaPrefixes returns the folders that an environment of this name can have.
func condaPrefixes(name string, env []string) []string {
	var prefixes []string
	if conda := environ.Get(env, "CONDA_EXE"); conda != "" {
		prefixes = append(prefixes, filepath.Join(conda, "..", "..", "envs", name))
	}
	known, _ := os.ReadFile(filepath.Join(environ.Get(env, "HOME"), ".conda", "environments.txt"))
	for line := range strings.Lines(string(known)) {
		if prefix := strings.TrimSpace(line); filepath.Base(prefix) == name {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}

// writeShims makes python3 mean this interpreter, for CMake and for msprof's exporter.
// A symbolic link would lose a virtual environment.
func writeShims(dir, python string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	shim := []byte("#!/bin/sh\nexec " + shell.Quote(python) + " \"$@\"\n")
	return errors.Join(os.WriteFile(filepath.Join(dir, "python3"), shim, 0o755), os.WriteFile(filepath.Join(dir, "python"), shim, 0o755))
}
