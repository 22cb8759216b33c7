package worker

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

const (
	// hostLimit is only a backstop: each request to a child has its own limit.
	hostLimit = 24 * time.Hour
	// StartLimit is how long Python may take to import PyTorch, or to load an operator.
	StartLimit = 5 * time.Minute
	// sendBuffer lets a tensor pass to another process with few switches between the two.
	sendBuffer = 4 << 20
)

// Host is a Python process that has imported PyTorch, and from which workers are forked.
// One host can serve a whole run, so that no operator and no crash pays for that import again.
type Host struct {
	runtime Runtime
	process *proc.Process
	log     string

	mu      sync.Mutex
	control *net.UnixConn
	broken  error
}

// StartHost starts a host with the runtime's Python and Env, and does not wait for it. The caller must call Close.
func StartHost(ctx context.Context, workDir string, runtime Runtime) (*Host, error) {
	command, err := Command(workDir, runtime, "host")
	if err != nil {
		return nil, err
	}
	// torch would import torch_npu by itself, which only the tested process may have.
	command.Env = append(command.Env, "TORCH_DEVICE_BACKEND_AUTOLOAD=0")
	log, err := os.CreateTemp(workDir, "host-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	control, theirs, err := socketPair(syscall.SOCK_SEQPACKET)
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	command.Limit, command.Stdout, command.Stderr, command.ExtraFiles = hostLimit, log, log, []*os.File{theirs}
	process, err := proc.Start(ctx, command)
	if err != nil {
		control.Close()
		return nil, err
	}
	return &Host{runtime: runtime, process: process, log: log.Name(), control: control}, nil
}

// Serves reports whether a child of this host is as good as a new process of the runtime.
func (h *Host) Serves(runtime Runtime) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.broken == nil && filepath.Clean(h.runtime.Python) == filepath.Clean(runtime.Python) &&
		slices.Equal(readAtStart(h.runtime.Env), readAtStart(runtime.Env))
}

// readAtStart returns the variables that the loader, Python and PyTorch read only once.
func readAtStart(env []string) []string {
	prefixes := []string{"LD_", "GLIBC_", "MALLOC_", "ASAN_", "PYTHON", "OMP_", "MKL_", "OPENBLAS_", "TORCH_", "ATEN_"}
	var found []string
	for _, entry := range env {
		name, _, _ := strings.Cut(entry, "=")
		if name != "PYTHONDONTWRITEBYTECODE" && naming.HasPrefix(name, prefixes...) {
			found = append(found, name+"="+environ.Get(env, name))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Close ends the host and all of its children.
func (h *Host) Close() {
	h.process.Kill()
	_ = h.process.Wait() // it was just killed
	h.control.Close()
}

// HostError means that Python did not start, or has died.
type HostError struct {
	Python string
	// Output is the end of what it printed.
	Output string
	Err    error
}

func (e *HostError) Error() string { return e.Said().String() }

// Said gives the last thing that Python printed.
func (e *HostError) Said() message.Message {
	lines := strings.Split(strings.TrimSpace(e.Output), "\n")
	if last := lines[len(lines)-1]; last != "" {
		return message.New("%s cannot run PyTorch: %s", e.Python, last)
	}
	return message.New("%s cannot run PyTorch: it ended or hung without a packet (%v)", e.Python, e.Err)
}

type hostMessage struct {
	PID    int                `json:"pid,omitempty"`
	Status syscall.WaitStatus `json:"status,omitempty"`
}

// ask forks a child if it is given that child's files, and else kills and reaps the child that it names.
func (h *Host) ask(ctx context.Context, request hostMessage, files ...*os.File) (hostMessage, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.broken != nil {
		return hostMessage{}, h.broken
	}
	var rights []byte
	if len(files) > 0 {
		rights = syscall.UnixRights(int(files[0].Fd()), int(files[1].Fd()))
	}
	defer limit(ctx, h.control, StartLimit)()
	var reply hostMessage
	text, err := json.Marshal(request)
	if err == nil {
		_, _, err = h.control.WriteMsgUnix(text, rights, nil)
	}
	if err == nil {
		err = json.NewDecoder(h.control).Decode(&reply)
	}
	if err != nil {
		h.broken = errors.Join(context.Cause(ctx), &HostError{Python: h.runtime.Python, Output: tail(h.log, 0), Err: err})
	}
	return reply, h.broken
}

// limit makes the connection fail after a time, or when ctx ends. Its result stops the watch on ctx.
func limit(ctx context.Context, connection net.Conn, after time.Duration) (stop func() bool) {
	_ = connection.SetDeadline(time.Now().Add(after)) // if it is closed, the next use says so
	return context.AfterFunc(ctx, func() { _ = connection.SetDeadline(time.Now()) })
}

func socketPair(kind int) (ours *net.UnixConn, theirs *os.File, err error) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, kind|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	for _, end := range pair {
		_ = syscall.SetsockoptInt(end, syscall.SOL_SOCKET, syscall.SO_SNDBUF, sendBuffer) // it is only for speed
	}
	file, theirs := os.NewFile(uintptr(pair[0]), "worker"), os.NewFile(uintptr(pair[1]), "worker")
	defer file.Close()
	connection, err := net.FileConn(file)
	if err != nil {
		theirs.Close()
		return nil, nil, err
	}
	return connection.(*net.UnixConn), theirs, nil
}

// tail returns the end of what a log holds after an offset.
func tail(path string, from int64) string {
	const most = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	from = max(from, sizeOf(path)-most)
	text := make([]byte, most)
	n, _ := file.ReadAt(text, from) // it is expected to end early
	return strings.ToValidUTF8(string(text[:n]), "\uFFFD")
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
