package lease

import (
	"errors"
	"os"
	"syscall"

	"github.com/ascend-opdev/opdev/internal/proc"
)

// lock is a file that stays open while it is locked and unlocked, which the flock package does not offer.
// So the guard of a child that was started earlier also holds a lock that is taken later.
type lock struct {
	file  *os.File
	close func() error
}

func openLock(path string, flags int) (*lock, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|flags, 0o644)
	if err != nil {
		return nil, err
	}
	return &lock{file, proc.Keep(file)}, nil
}

// try reports whether this job has the lock now.
func (l *lock) try() (bool, error) {
	err := l.flock(syscall.LOCK_EX | syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}

func (l *lock) release() error { return l.flock(syscall.LOCK_UN) }

func (l *lock) flock(how int) error {
	if err := syscall.Flock(int(l.file.Fd()), how); err != nil {
		return &os.PathError{Op: "lock", Path: l.file.Name(), Err: err}
	}
	return nil
}
