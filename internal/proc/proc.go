// Package proc starts the child processes that run the change under test.
// Each has a time limit and is given no token. Nothing that it starts outlives it, or opdev.
package proc

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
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
var ErrTimeout = message.Errorf("time limit reached")

// ExitError is the error of a process that exited with a code other than 0, or was ended by a signal.
type ExitError struct{ status syscall.WaitStatus }

// ExitCode returns the code, or -1 after a signal.
func (e *ExitError) ExitCode() int { return e.status.ExitStatus() }

func (e *ExitError) Error() string { return e.Said().String() }

// Said names the signal or the code.
func (e *ExitError) Said() message.Message {
	if e.status.Signaled() {
		return message.New("signal: %s", e.status.Signal().String())
	}
	return message.New("exit status %d", e.ExitCode())
}

// pipeDelay is how long the copying of a child's streams may go on after its end.
const pipeDelay = 2 * time.Second

// Process is a running child.
type Process struct {
	guard *exec.Cmd
	// line leads to the guard, and replies reads it.
	line    *os.File
	replies *gob.Decoder
	group   int
	ctx     context.Context
	cancel  context.CancelFunc
}

// Run starts the command and waits for it.
func Run(ctx context.Context, c Command) error {
	p, err := Start(ctx, c)
	if err != nil {
		return err
	}
	return p.Wait()
}

// Start starts the command under a guard, in a process group of its own. The caller must call Wait.
func Start(ctx context.Context, c Command) (*Process, error) {
	program, err := LookPath(c.Args[0], c.Env)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	p := &Process{}
	if p.guard, p.line, err = startGuard(c); err != nil {
		return nil, err
	}
	p.replies = gob.NewDecoder(p.line)
	p.ctx, p.cancel = context.WithTimeoutCause(ctx, c.Limit, message.Errorf("%w after %s", ErrTimeout, c.Limit))
	var began started
	err = gob.NewEncoder(p.line).Encode(order{Program: program, Args: c.Args[1:], Env: Scrub(c.Env), Dir: c.Dir, ExtraFiles: len(c.ExtraFiles)})
	if err == nil {
		err = p.replies.Decode(&began)
	}
	if began.Failure != "" {
		err = errors.New(began.Failure)
	}
	if err != nil {
		p.cancel()
		return nil, message.Errorf("%s did not start: %w", c.Args[0], cmp.Or(p.line.Close(), p.guard.Wait(), err))
	}
	p.group = began.PID
	context.AfterFunc(p.ctx, func() { _, _ = p.line.Write([]byte{0}) }) // a guard that has ended needs no telling
	return p, nil
}

// Kill ends the process and all that it started.
func (p *Process) Kill() { p.cancel() }

// Wait waits until the process and all that it started are gone.
func (p *Process) Wait() error {
	defer p.cancel()
	defer p.line.Close()
	var end ended
	lost := p.replies.Decode(&end)
	if lost != nil {
		_ = syscall.Kill(-p.group, syscall.SIGKILL) // the best that can be done without the guard
	}
	err := p.guard.Wait()
	switch {
	case end.Stopped || lost != nil:
		// Even an exit with 0 is no success when it was asked for.
		return cmp.Or(context.Cause(p.ctx), message.Errorf("another process ended it"))
	case end.Status != 0:
		return &ExitError{end.Status}
	case errors.Is(err, exec.ErrWaitDelay):
		return nil
	}
	return err
}

// LookPath finds a program in the PATH of env, not in this process's own.
func LookPath(program string, env []string) (string, error) {
	if strings.Contains(program, "/") {
		return program, nil
	}
	for _, dir := range xslices.Filter(filepath.SplitList(environ.Get(env, "PATH")), filepath.IsAbs) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}
