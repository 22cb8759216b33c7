package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"
)

func TestChildrenGetNoSecret(t *testing.T) {
	var out strings.Builder
	err := Run(t.Context(), Command{Args: []string{"env"}, Limit: time.Minute, Stdout: &out, Env: []string{
		"PATH=/usr/bin:/bin", "GITHUB_TOKEN=a", "CI_JOB_TOKEN=a", "CI_REPOSITORY_URL=a", "ACTIONS_RUNTIME_TOKEN=a", "openai_api_key=a",
		"INPUT_GITHUB-TOKEN=a", "GITHUB_ENV=a", "GIT_INDEX_FILE=a", "TOKENIZERS_PARALLELISM=false", "ASCEND_HOME_PATH=/cann",
	}})
	want := []string{"PATH=/usr/bin:/bin", "TOKENIZERS_PARALLELISM=false", "ASCEND_HOME_PATH=/cann"}
	if diff := cmp.Diff(want, strings.Fields(out.String())); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func shell(script string, files ...*os.File) Command {
	return Command{Args: []string{"sh", "-c", script}, Env: os.Environ(), Limit: time.Minute, ExtraFiles: files}
}

// watcher returns a pipe for a child's descriptor 3. It ends only when no process holds it.
func watcher(t *testing.T) (reader, writer *os.File) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reader.Close() })
	return reader, writer
}

// isHeld reports whether any process still has the pipe's other end.
func isHeld(reader *os.File) bool {
	ends := []unix.PollFd{{Fd: int32(reader.Fd())}}
	syscall.ForkLock.Lock() // a child that is being forked has every descriptor
	defer syscall.ForkLock.Unlock()
	_, _ = unix.Poll(ends, 0)
	return ends[0].Revents&unix.POLLHUP == 0
}

// escapee leaves the process group and ignores SIGTERM. The script goes on once it has.
const escapee = `{ setsid sh -c 'trap "" TERM; sleep 600 & echo; wait' & } | read -r _; `

func TestHowAChildEnds(t *testing.T) {
	for script, want := range map[string]string{
		"exit 0": "<nil>", "exit 5": "exit status 5", "kill -SEGV $$": "signal: segmentation fault", "kill 0": "signal: terminated",
		"sleep 600 &": "<nil>", escapee + "exit 2": "exit status 2",
		"kill -KILL $PPID; sleep 600": "another process ended it", "kill $PPID; sleep 600": "another process ended it",
	} {
		reader, writer := watcher(t)
		gate, opener := watcher(t)
		command := shell("read -r _; "+script, writer)
		command.Stdin = gate // the script waits until its start has been reported
		p, err := Start(t.Context(), command)
		if err = errors.Join(err, writer.Close(), opener.Close()); err == nil {
			err = p.Wait()
		}
		if fmt.Sprint(err) != want || !strings.Contains(script, "KILL") && isHeld(reader) {
			t.Errorf("%s: ended with %v, want %s; a process is left: %t", script, err, want, isHeld(reader))
		}
	}
}

func TestAChildThatDoesNotStart(t *testing.T) {
	for want, command := range map[string]Command{
		"not found":         {Args: []string{"no-such-tool"}},
		"permission denied": {Args: []string{"/dev/null"}},
		"no such file":      {Args: []string{"/bin/sh"}, Dir: "/no/such/folder"},
	} {
		command.Limit = time.Minute
		if _, err := Start(t.Context(), command); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAStoppedChildMayTidyUpButNeverSucceeds(t *testing.T) {
	reader, writer := watcher(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p, err := Start(ctx, shell(`trap 'echo tidied >&3; exit 0' TERM; `+escapee+`sleep 600 & echo >&3; wait`, writer))
	if writer.Close(); err != nil {
		t.Fatal(err)
	}
	_, _ = reader.Read(make([]byte, 1))
	cancel()
	if err := p.Wait(); !errors.Is(err, context.Canceled) || isHeld(reader) {
		t.Fatalf("it ended with %v; a process is left: %t", err, isHeld(reader))
	}
	if said, _ := io.ReadAll(reader); string(said) != "tidied\n" {
		t.Errorf("it said %q", said)
	}
	slow := shell("sleep 600")
	slow.Limit = 50 * time.Millisecond
	if err := Run(t.Context(), slow); !errors.Is(err, ErrTimeout) {
		t.Errorf("past its limit it ended with %v", err)
	}
}

func TestNothingOutlivesAKilledParent(t *testing.T) {
	if os.Getenv("PROC_PARENT") != "" {
		syscall.CloseOnExec(3)
		syscall.CloseOnExec(4)
		dir, _, _ := TempDir("scratch-")
		Keep(os.NewFile(4, "kept"))
		command := shell(`touch file; [ -e /dev/fd/4 ] && exit; `+escapee+`echo >&3; sleep 600`, os.NewFile(3, "child"))
		command.Dir = dir
		t.Fatal("not killed:", Run(t.Context(), command))
	}
	scratch := t.TempDir()
	children, childrenEnd := watcher(t)
	keptFile, keptEnd := watcher(t)
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env, parent.ExtraFiles = append(os.Environ(), "PROC_PARENT=1", "TMPDIR="+scratch), []*os.File{childrenEnd, keptEnd}
	if err := errors.Join(parent.Start(), childrenEnd.Close(), keptEnd.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := children.Read(make([]byte, 1)); err != nil {
		t.Fatal("the child did not run, or was given the kept file:", err)
	}
	_, _ = parent.Process.Kill(), parent.Wait()
	_ = keptFile.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(keptFile); err != nil || isHeld(children) {
		t.Fatalf("the kept file ended with %v; a process is left: %t", err, isHeld(children))
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if left, _ := os.ReadDir(scratch); len(left) == 0 {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the scratch folder is left:", left)
		}
	}
}
