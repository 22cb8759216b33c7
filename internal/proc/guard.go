package proc

import (
	"bytes"
	"encoding/gob"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A guard is a second copy of this program that stands between opdev and one child. It adopts the child's orphans, and
// so finds those that left its process group, as torchrun's workers and ninja's compilers do. It ends them all when the
// child ends, when opdev says so, and when opdev dies, which closes the line between the two.

const (
	guardName = "opdev-guard"
	// guardLine is the descriptor of the guard's end of the line. The child's extra files follow it, then the kept ones.
	guardLine = 3
	// grace is the time between SIGTERM and SIGKILL, in which make removes what it has half written.
	grace = 2 * time.Second
	// guardPatience ends the wait for a process that SIGKILL does not end, such as one that is stuck in a driver.
	guardPatience = 30 * time.Second
)

// order is what a guard is to start. It answers with started, and later with ended.
type order struct {
	Program, Dir string
	Args, Env    []string
	ExtraFiles   int
}

type started struct {
	PID     int
	Failure string
}

type ended struct {
	Status syscall.WaitStatus
	// Stopped marks a child that did not end by itself.
	Stopped bool
}

// This is here and not in main, so that every program that can start a child, a test included, can be its guard.
func init() {
	if len(os.Args) > 0 && os.Args[0] == guardName {
		guard(os.NewFile(guardLine, "opdev"))
		syscall.Exit(0) // os.Exit would wait a second under the race detector
	}
}

// startGuard returns a guard that waits for its order, and the line to it.
func startGuard(c Command) (*exec.Cmd, *os.File, error) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "guard"), os.NewFile(uintptr(pair[1]), "opdev")
	defer theirs.Close()
	kept.RLock()
	defer kept.RUnlock()
	cmd := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{guardName}, Env: []string{},
		Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr, WaitDelay: pipeDelay,
		ExtraFiles: slices.Concat([]*os.File{theirs}, c.ExtraFiles, kept.files),
		// A signal to opdev's group must not reach it.
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	if err := cmd.Start(); err != nil {
		ours.Close()
		return nil, nil, err
	}
	return cmd, ours, nil
}

func guard(line *os.File) {
	stop, deaths := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	signal.Notify(deaths, syscall.SIGCHLD)
	replies := gob.NewEncoder(line)
	child, err := obey(line)
	if err != nil {
		_ = replies.Encode(started{Failure: err.Error()}) // here and below, opdev may be dead
		return
	}
	_ = replies.Encode(started{PID: child})
	go func() {
		_, _ = line.Read(make([]byte, 1))
		stop <- syscall.SIGTERM
	}()
	_ = replies.Encode(outlive(child, stop, deaths))
}

// obey reads the order and starts the child.
func obey(line *os.File) (pid int, err error) {
	var o order
	if err := gob.NewDecoder(line).Decode(&o); err != nil {
		return 0, err
	}
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	// The child inherits none of the guard's files but those that it is given.
	open, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		return 0, err
	}
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd >= guardLine {
			syscall.CloseOnExec(fd)
		}
	}
	cmd := exec.Command(o.Program, o.Args...)
	cmd.Dir, cmd.Env = o.Dir, o.Env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	for i := range o.ExtraFiles {
		file := os.NewFile(uintptr(guardLine+1+i), "extra")
		defer file.Close()
		cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return cmd.Process.Pid, nil
}

// outlive returns once the child and all its descendants are gone.
func outlive(child int, stop, deaths <-chan os.Signal) (end ended) {
	var (
		graceOver, patienceOver <-chan time.Time
		killing                 bool
	)
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid == child {
			end.Status = status
			if !end.Stopped {
				killing, stop, patienceOver = true, nil, time.After(guardPatience)
			}
		}
		switch {
		case err != nil:
			return end // no child is left
		case pid > 0:
			continue
		case killing:
			killChildren()
		}
		select {
		case <-deaths:
		case <-stop:
			_ = syscall.Kill(-child, syscall.SIGTERM) // whatever this misses is killed later
			end.Stopped, stop, graceOver, patienceOver = true, nil, time.After(grace), time.After(guardPatience)
		case <-graceOver:
			killing = true
		case <-patienceOver:
			return end
		}
	}
}

// killChildren kills this process's own children. It adopts theirs, which the next call finds.
func killChildren() {
	self := strconv.Itoa(os.Getpid())
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file) // the process may have ended
		// The state and the parent follow the name, which may hold any character.
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 && string(fields[1]) == self {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			_ = syscall.Kill(pid, syscall.SIGKILL) // one that refuses is waited for
		}
	}
}
