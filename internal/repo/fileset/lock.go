package fileset

import (
	"os"

	"github.com/gofrs/flock"
)

// Lock waits until no other opdev is changing a folder's files, and returns what lets the next one in.
// The lock is on the folder itself, so it leaves no file behind. Windows and NFS have no such locks, and go without.
func Lock(dir string) (unlock func()) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	_ = lock.Lock()
	return func() { _ = lock.Close() }
}
