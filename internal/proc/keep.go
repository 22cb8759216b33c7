package proc

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// kept has the files that each new guard inherits.
var kept struct {
	sync.RWMutex
	files []*os.File
}

// Keep makes a file stay open, should opdev be killed, until the children that are started from now on and all their
// descendants are gone. A lock on it lasts as long. The result closes the file.
func Keep(file *os.File) (closeFile func() error) {
	kept.Lock()
	defer kept.Unlock()
	kept.files = append(kept.files, file)
	return func() error {
		kept.Lock()
		defer kept.Unlock()
		kept.files = slices.DeleteFunc(kept.files, func(other *os.File) bool { return other == file })
		return file.Close()
	}
}

// TempDir makes a scratch folder as os.MkdirTemp does. If opdev is killed before it calls remove,
// the folder is removed once its children are gone.
func TempDir(pattern string) (dir string, remove func(), err error) {
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return "", nil, err
	}
	defer watched.Close()
	cut := Keep(lifeline)
	// Children run in other folders, so a relative TMPDIR will not do.
	parent, err := filepath.Abs(os.TempDir())
	if err == nil {
		dir, err = os.MkdirTemp(parent, pattern)
	}
	if err != nil {
		return "", nil, errors.Join(message.Errorf("%w; set TMPDIR to a folder with free space", err), cut())
	}
	// CANN's installer leaves folders that their owner cannot write, and so cannot empty.
	const sweep = `command -p chmod -R u+rwx -- "$1"; command -p rm -rf -- "$1"`
	sweeper := exec.Command("/bin/sh", "-c", `trap '' INT TERM HUP; read -r _; `+sweep, "opdev-sweeper", dir)
	sweeper.Stdin, sweeper.Env, sweeper.SysProcAttr = watched, []string{}, &syscall.SysProcAttr{Setpgid: true}
	if err := sweeper.Start(); err != nil {
		return "", nil, errors.Join(err, os.Remove(dir), cut())
	}
	return dir, func() {
		// The run is over, and what cannot be removed changes nothing about it.
		if os.RemoveAll(dir) != nil {
			_ = exec.Command("/bin/sh", "-c", sweep, "opdev-sweeper", dir).Run()
		}
		_ = sweeper.Process.Kill()
		_ = sweeper.Wait()
		_ = cut()
	}, nil
}
