// Package lease shares the devices of one host between jobs. A lease is a lock on a file,
// which the kernel gives back when its holder dies, however it dies.
package lease

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// DefaultDir is the same for every job and user, which $TMPDIR is not.
const DefaultDir = "/tmp/opdev-leases"

const pollInterval = 100 * time.Millisecond

// Request asks for some devices of a pool.
type Request struct {
	Dir string
	// Pool names the devices that will do, the most wanted first.
	Pool  []string
	Count int
	// Including is a device that must be among them, if any.
	Including string
	// Patience is how long to wait, and Waiting is called once when that begins.
	Patience time.Duration
	Waiting  func()
}

// Lease is the sole use of one device.
type Lease struct {
	Device string
	lock   *flock.Flock
}

// Release gives the device back.
func (l Lease) Release() error { return l.lock.Close() }

// Acquire takes all the devices at once, Including first. It holds none while it waits, so jobs cannot block each other for ever.
func Acquire(ctx context.Context, r Request) ([]Lease, error) {
	if r.Count > len(r.Pool) {
		return nil, fmt.Errorf("%d devices are needed, and this runner has %d", r.Count, len(r.Pool))
	}
	if err := os.MkdirAll(r.Dir, 0o777); err != nil {
		return nil, fmt.Errorf("%w; set OPDEV_LEASE_DIR to a folder that all jobs can write", err)
	}
	_ = os.Chmod(r.Dir, 0o777) // for other users' jobs; only the owner can, and needs to
	ctx, cancel := context.WithTimeoutCause(ctx, r.Patience,
		fmt.Errorf("other jobs held the devices for %s; run fewer jobs on this host, or raise OPDEV_LEASE_WAIT", r.Patience))
	defer cancel()
	for first := true; ; first = false {
		if leases, err := r.try(); leases != nil || err != nil {
			return leases, err
		}
		if first && r.Waiting != nil {
			r.Waiting()
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}

func (r Request) try() (leases []Lease, err error) {
	pool := r.Pool
	if i := slices.Index(pool, r.Including); i > 0 {
		pool = slices.Concat(pool[i:i+1], pool[:i], pool[i+1:])
	}
	for _, device := range pool {
		lock := flock.New(filepath.Join(r.Dir, device+".lock"), flock.SetPermissions(0o644))
		var taken bool
		if taken, err = lock.TryLock(); err != nil || !taken && device == r.Including {
			break
		}
		if taken {
			_ = os.Chmod(lock.Path(), 0o644) // as for the folder
			if leases = append(leases, Lease{device, lock}); len(leases) == r.Count {
				return leases, nil
			}
		}
	}
	for _, l := range leases {
		err = errors.Join(err, l.Release())
	}
	if errors.Is(err, fs.ErrPermission) {
		err = fmt.Errorf("%w; set OPDEV_LEASE_DIR to a folder that all jobs can write", err)
	}
	return nil, err
}
