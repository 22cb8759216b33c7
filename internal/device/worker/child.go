package worker

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// Problem is an exception in a worker, which lives on.
type Problem struct {
	// Status is Fail, Error or Unsupported where the worker or the bridge has judged it, and else empty.
	Status  result.Status   `json:"status"`
	Message message.Message `json:"message"`
	// Kind is one of those below, or the last part of the ID of a run-time rule; or it is empty.
	Kind string `json:"kind"`
	// Path and Line are where the exception says that it belongs, or else the document's last line in its traceback.
	Path   string          `json:"path"`
	Line   int             `json:"line"`
	Remedy message.Message `json:"remedy"`
	// Code is lines to add to the document.
	Code      string `json:"code"`
	Traceback string `json:"traceback"`
	// Output is what the process printed during the request.
	Output string `json:"-"`
}

// The kinds of Problem that are no faults.
const (
	// Refusal means that the operator's own checks do not take the inputs.
	Refusal = "refusal"
	// Inapplicable is a case that does not exist for this operator on this chip, such as NaN for an integer.
	Inapplicable = "inapplicable"
	// Unusable is a row of case data whose inputs or reference cannot be had.
	Unusable = "unusable"
	// Compiling ends a call in a hurry whose kernel is not compiled yet.
	Compiling = "compiling"
)

// ProblemOf returns the error as a Problem if it is one of these kinds, else nil.
func ProblemOf(err error, kinds ...string) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok && slices.Contains(kinds, problem.Kind) {
		return problem
	}
	return nil
}

func (p *Problem) Error() string { return p.Message.String() }

// Said keeps its words a message.
func (p *Problem) Said() message.Message { return p.Message }

// Death is the end of a worker in the middle of a request.
type Death struct {
	// How completes the sentence "the process ...".
	How  message.Message
	Hung bool
	// Stopped means that a signal came from outside the process, as when the system runs out of memory.
	Stopped bool
	Output  string
}

func (d *Death) Error() string { return d.How.String() }

// Said keeps its words a message.
func (d *Death) Said() message.Message { return d.How }

var stopSignals = []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}

// Setup is what a worker is started with.
type Setup struct {
	Host    *Host
	Spec    Spec
	Runtime Runtime
	// Log is the file to which the worker's output is appended.
	Log string
	// Limit is the time limit of each request that concerns a case.
	Limit time.Duration
}

// child is a worker process. After its death, the next request starts another.
type child struct {
	Setup
	opening    packet
	pid        int
	connection *net.UnixConn
	// onCPU is set once torch_npu has said that it runs the operator itself on the CPU, which it says only once.
	onCPU *Problem
}

func newChild(setup Setup, side string) child {
	return child{Setup: setup, opening: packet{
		Do: "open", Side: side, Spec: &setup.Spec, Env: proc.Scrub(setup.Runtime.Env), Dir: setup.Runtime.Dir,
	}}
}

func (c *child) open(ctx context.Context) (packet, error) {
	log, err := os.OpenFile(c.Log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return packet{}, err
	}
	defer log.Close()
	ours, theirs, err := socketPair(syscall.SOCK_STREAM)
	if err != nil {
		return packet{}, err
	}
	forked, err := c.Host.ask(ctx, hostMessage{}, theirs, log)
	theirs.Close()
	if err != nil {
		ours.Close()
		return packet{}, err
	}
	c.pid, c.connection = forked.PID, ours
	reply, err := c.exchange(ctx, c.opening, max(StartLimit, c.Limit))
	if err != nil {
		c.Close()
	}
	return reply, err
}

func (c *child) ask(ctx context.Context, request packet) (packet, error) {
	if c.connection == nil {
		if _, err := c.open(ctx); err != nil {
			return packet{}, err
		}
	}
	return c.exchange(ctx, request, c.Limit)
}

func (c *child) exchange(ctx context.Context, request packet, within time.Duration) (packet, error) {
	logged := sizeOf(c.Log)
	defer limit(ctx, c.connection, within)()
	var reply packet
	err := writePacket(c.connection, request)
	if err == nil {
		reply, err = readPacket(c.connection, maxCaseBytes)
	}
	switch {
	case err == nil && reply.Problem == nil:
		c.onCPU = cmp.Or(c.onCPU, c.Spec.fellBack(tail(c.Log, logged)))
		if c.onCPU != nil && request.Do == "call" {
			return packet{}, c.onCPU
		}
		return reply, nil
	case err == nil:
		reply.Problem.Output = tail(c.Log, logged)
		return packet{}, reply.Problem
	case ctx.Err() != nil:
		c.Close()
		return packet{}, context.Cause(ctx)
	}
	status, hostErr := c.end()
	if hostErr != nil {
		return packet{}, hostErr
	}
	if errors.Is(err, errTooLarge) {
		return packet{}, &Problem{Status: result.Error, Message: message.Of(err), Remedy: message.New("Use a smaller shape for this case.")}
	}
	death := &Death{Output: tail(c.Log, logged), Hung: errors.Is(err, os.ErrDeadlineExceeded)}
	switch {
	case death.Hung:
		death.How = message.New("did not finish in %s", within)
	case errors.Is(err, errUnreadable):
		death.How = message.Of(err)
	case status.Signaled() && slices.Contains(stopSignals, status.Signal()):
		death.How, death.Stopped = message.New("was ended by %s", unix.SignalName(status.Signal())), true
	case status.Signaled():
		death.How = message.New("crashed with %s (%s)", unix.SignalName(status.Signal()), status.Signal())
	default:
		death.How = message.New("exited with status %d before it gave a result", status.ExitStatus())
	}
	return packet{}, death
}

func (c *child) end() (syscall.WaitStatus, error) {
	connection := c.connection
	c.connection = nil
	defer connection.Close()
	// It is killed even when the run is being cancelled, since the host may go on serving others.
	reply, err := c.Host.ask(context.Background(), hostMessage{PID: c.pid})
	return reply.Status, err
}

// Close ends the process.
func (c *child) Close() {
	if c.connection != nil {
		_, _ = c.end() // a host that has died took its children with it
	}
}
