package cpu

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const (
	queryLimit  = 5 * time.Minute
	nameAnother = "name an interpreter that has PyTorch with --python or OPDEV_PYTHON"
)

//go:embed bridge/probe.py
var probeScript string

// python is an interpreter that has PyTorch.
type python struct {
	path string
	// identity changes whenever PyTorch is installed anew.
	identity string

	Torch     string   `json:"torch"`
	Triton    string   `json:"triton"`
	Includes  []string `json:"includes"`
	Libraries string   `json:"libraries"`
	CXX11ABI  int      `json:"cxx11_abi"`
}

// findPython describes the first interpreter that is named. Importing PyTorch takes seconds, so its answers are cached.
func (d *cpu) findPython(ctx context.Context, names ...string) (*python, error) {
	name := cmp.Or(cmp.Or(names...), "python3")
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		name = filepath.Join(name, "bin", "python")
	}
	path, err := proc.LookPath(name, d.env)
	if err != nil {
		return nil, message.Errorf("%s is not on PATH; %s", name, message.New(nameAnother))
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	var installed map[string]string
	answer, err := query(ctx, d.env, path, "-c", probeScript, "--identify")
	if err == nil {
		err = json.Unmarshal(answer, &installed)
	}
	if err != nil {
		return nil, message.Errorf("%s does not run as Python 3.9 or later: %w; %s", path, err, message.New(nameAnother))
	}
	if installed["torch"] == "" {
		return nil, message.Errorf("%s has no PyTorch; install it there (the CPU build is enough), or %s", path, message.New(nameAnother))
	}
	found := &python{path: path, identity: installed["torch"]}
	entry, err := d.cache.Get(ctx, "python", []string{probeScript, path, string(answer)}, func(dir string) error {
		facts, err := query(ctx, d.env, path, "-c", probeScript)
		if err != nil {
			return message.Errorf("%s cannot import PyTorch: %w; mend it, or %s", path, err, message.New(nameAnother))
		}
		return os.WriteFile(filepath.Join(dir, "facts.json"), facts, 0o644)
	})
	if err != nil {
		return nil, err
	}
	facts, err := os.ReadFile(filepath.Join(entry, "facts.json"))
	if err != nil {
		return nil, err
	}
	return found, json.Unmarshal(facts, found)
}

// query returns the last line that a program prints. It runs outside the repository, whose modules could shadow Python's.
func query(ctx context.Context, env []string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	err := proc.Run(ctx, proc.Command{Args: args, Dir: "/", Env: env, Limit: queryLimit, Stdout: &stdout, Stderr: &stderr})
	if err != nil && stderr.Len() > 0 {
		err = message.Errorf("%s (%w)", lastLine(stderr.Bytes()), err)
	}
	return lastLine(stdout.Bytes()), err
}

func lastLine(text []byte) []byte {
	text = bytes.TrimSpace(text)
	return text[bytes.LastIndexByte(text, '\n')+1:]
}

// compileFlags returns the flags for a source that includes PyTorch.
func (p *python) compileFlags() []string {
	flags := []string{
		"-std=c++20", "-fPIC", "-w", "-fno-diagnostics-show-caret", "-fdiagnostics-color=never",
		fmt.Sprint("-D_GLIBCXX_USE_CXX11_ABI=", p.CXX11ABI),
	}
	for _, dir := range p.Includes {
		flags = append(flags, "-isystem", dir)
	}
	return flags
}

// libraries returns the paths of some of PyTorch's libraries.
func (p *python) libraries(names ...string) []string {
	return xslices.Map(names, func(name string) string { return filepath.Join(p.Libraries, "lib"+name+".so") })
}

// runPath returns the flags by which a library finds PyTorch's when it is loaded.
func (p *python) runPath() []string { return []string{"-Xlinker", "-rpath=" + p.Libraries} }

var errNoTorchHeaders = message.Errorf("this PyTorch was installed without its C++ headers; " + nameAnother)

// Interpreter returns the Python of a device that Open has returned.
func Interpreter(opened device.Device) string { return opened.(*cpu).python.path }
