// Package proc starts the child processes that run the change under test.
// Each has a time limit, dies with its whole group, and is given no token.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/ascend-opdev/opdev/internal/environ"
)

// Command describes a child process.
type Command struct {
	// Args is the program and its arguments. A bare program name is looked up in Env's PATH.
	Args []string
	Dir  string
	// Env is the whole environment; secrets are removed from it.
	Env []string
	// Limit is how long the process may live.
	Limit          time.Duration
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// ExtraFiles become the child's descriptors from 3 upwards.
	ExtraFiles []*os.File
}

// ErrTimeout is the error of a process that reached its time limit.
var ErrTimeout = errors.New("time limit reached")

// Process is a running child.
type Process struct {
	cmd    *exec.Cmd
	ctx    context.Context
	cancel context.CancelFunc
}

// Run starts the command and waits for it.
func Run(ctx context.Context, c Command) error {
	p, err := Start(ctx, c)
	if err != nil {
		return err
	}
	return p.Wait()
}

// Start starts the command in a process group of its own. The caller must call Wait.
func Start(ctx context.Context, c Command) (*Process, error) {
	program, err := LookPath(c.Args[0], c.Env)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.Limit, fmt.Errorf("%w after %s", ErrTimeout, c.Limit))
	cmd := exec.CommandContext(ctx, program, c.Args[1:]...)
	cmd.Dir, cmd.Env = c.Dir, Scrub(c.Env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = c.Stdin, c.Stdout, c.Stderr, c.ExtraFiles
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// A background grandchild can hold the output pipes open for ever.
	cmd.WaitDelay = 2 * time.Second
	if err := cmd.Start(); err != nil {
		cancel()
		return nil, err
	}
	return &Process{cmd: cmd, ctx: ctx, cancel: cancel}, nil
}

// Kill ends the process and its group.
func (p *Process) Kill() { p.cancel() }

// Wait waits for the process, then kills what is left of its group.
func (p *Process) Wait() error {
	defer p.cancel()
	err := p.cmd.Wait()
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) // the group is usually empty by now
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case p.ctx.Err() != nil:
		return context.Cause(p.ctx)
	}
	return err
}

// LookPath finds a program in the PATH of env, not in this process's own.
func LookPath(program string, env []string) (string, error) {
	if strings.Contains(program, "/") {
		return program, nil
	}
	for _, dir := range filepath.SplitList(environ.Get(env, "PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}
