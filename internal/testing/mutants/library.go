package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/result"
)

// What stops a mutant, from the cheapest on.
const (
	byCompiler = "the compiler"
	byRun      = "a run without probes"
	byProbes   = "the probes"
	byExplore  = "explore"
)

// library is a scratch copy of the operators, in which mistakes are planted.
type library struct {
	dir, out, action, seed string
}

// copyLibrary commits the files of a folder to a new repository, so that the folder itself is never written.
func copyLibrary(from, work, action, seed string) (library, error) {
	l := library{filepath.Join(work, "library"), filepath.Join(work, "out"), action, seed}
	if err := os.Mkdir(l.dir, 0o755); err != nil {
		return l, err
	}
	for _, args := range [][]string{
		{"init", "-q"},
		{"--work-tree", from, "add", "-A"},
		{"-c", "user.name=study", "-c", "user.email=study@example.com", "-c", "gc.auto=0", "commit", "-q", "--no-verify", "-m", "Copy the library"},
		{"reset", "-q", "--hard"},
	} {
		if said, code := l.command("git", args...); code != 0 {
			return l, fmt.Errorf("git %s: %s", strings.Join(args, " "), said)
		}
	}
	return l, nil
}

func (l library) command(program string, args ...string) (said string, code int) {
	cmd := exec.Command(program, args...)
	cmd.Dir = l.dir
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return err.Error(), -1
	}
	return string(output), cmd.ProcessState.ExitCode()
}

func (l library) read(name string) (string, error) {
	data, err := os.ReadFile(filepath.Join(l.dir, name))
	if err != nil {
		return "", err
	}
	return textfile.DecodeLoosely(data)
}

// with calls do while a mutant is in place.
func (l library) with(m mutant, do func() error) error {
	name := filepath.Join(l.dir, m.Path)
	original, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if err := os.WriteFile(name, []byte(m.text), 0o644); err != nil {
		return err
	}
	return errors.Join(do(), os.WriteFile(name, original, 0o644))
}

func (l library) run(op string, args ...string) (res result.Result, err error) {
	said, _ := l.command(l.action, append([]string{"run", "--device", "cpu", "--op", op, "--seed", l.seed, "--out", l.out}, args...)...)
	data, err := os.ReadFile(filepath.Join(l.out, "result.json"))
	if err == nil {
		err = json.Unmarshal(data, &res)
	}
	if err != nil || len(res.Operators) != 1 {
		return res, fmt.Errorf("%s has no result: %s", op, said)
	}
	return res, nil
}

// stopper says which part of a plain run has failed, and why. A run that could not check has not caught anything,
// and nor has one that fails any edit of a file, for a kernel in it that no case launches.
func stopper(res result.Result) (by, reason string) {
	op := res.Operators[0]
	isFailed := func(c result.Case) bool { return c.Status == result.Fail }
	if op.Build.Status == result.Fail || op.Build.Status == result.Unsupported {
		return byCompiler, op.Build.Reason
	}
	for _, stage := range op.Stages() {
		switch {
		case stage.Status != result.Fail:
		case stage.Name != result.StagePrecision || slices.ContainsFunc(op.Precision.Cases, isFailed):
			return byRun, stage.Reason
		case slices.ContainsFunc(op.Precision.Probes, isFailed):
			return byProbes, stage.Reason
		}
	}
	return "", op.Precision.Reason
}

// explore returns the IDs of the failing cases that a search finds.
func (l library) explore(op string, budget time.Duration) (ids []string) {
	said, _ := l.command(l.action, "explore", op, "--seed", l.seed, "--budget", budget.String(), "--out", l.out)
	for _, rest := range strings.Split(said, " --case ")[1:] {
		ids = append(ids, strings.Fields(rest)[0])
	}
	return ids
}

func (l library) passes(op, id string) bool {
	res, err := l.run(op, "--case", id)
	return err == nil && res.Operators[0].Precision.Passed == 1
}
