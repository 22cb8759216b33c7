// Package lease shares the devices and the checkouts of one host between jobs. A lease is a lock on a file,
// which the kernel gives back once its holder and the holder's children are dead, however they die.
package lease

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/ascend-opdev/opdev/internal/device/cann"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const (
	// defaultDir is the same for every job and user, which $TMPDIR is not.
	defaultDir      = "/tmp/opdev-leases"
	defaultPatience = 30 * time.Minute
	pollInterval    = 100 * time.Millisecond
)

// Pool is one job's share of the host. The first device that the job gets stays its own,
// so that all its times come from one chip.
type Pool struct {
	// seats has the most wanted device first, and those that are held before the others.
	seats []seat
	held  int
	// settled is set once the first seat is the job's own.
	settled  bool
	trees    map[string]*lock
	patience time.Duration
	progress func(format string, args ...any)
}

// seat is a device and its lock.
type seat struct {
	*lock
	device cann.Device
}

// NewPool returns a pool that holds nothing yet. The caller must call Close.
func NewPool(devices []cann.Device, env []string, progress func(format string, args ...any)) (*Pool, error) {
	patience, err := time.ParseDuration(cmp.Or(environ.Get(env, "OPDEV_LEASE_WAIT"), defaultPatience.String()))
	if err != nil {
		return nil, message.Errorf("OPDEV_LEASE_WAIT must be a time with its unit, such as 30m: %w", err)
	}
	p := &Pool{trees: map[string]*lock{}, patience: patience, progress: progress}
	if err := p.openSeats(cmp.Or(environ.Get(env, "OPDEV_LEASE_DIR"), defaultDir), devices); err != nil {
		return nil, errors.Join(message.Errorf("%w; set OPDEV_LEASE_DIR to a folder that all jobs can write", err), p.Close())
	}
	return p, nil
}

// openSeats makes what is missing usable by other users' jobs, whatever the umask. A folder that exists is left as it is.
func (p *Pool) openSeats(dir string, devices []cann.Device) error {
	if _, err := os.Stat(dir); err != nil {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		_ = os.Chmod(dir, 0o777) // it fails if another user's job was quicker
	}
	for _, device := range devices {
		l, err := openLock(filepath.Join(dir, device.Key()+".lock"), os.O_CREATE|syscall.O_NOFOLLOW)
		if err != nil {
			return err
		}
		_ = l.file.Chmod(0o644) // as for the folder
		p.seats = append(p.seats, seat{l, device})
	}
	return nil
}

// Hold makes the job hold exactly count devices, and returns them with its own first.
func (p *Pool) Hold(ctx context.Context, count int) ([]cann.Device, error) {
	if count > len(p.seats) {
		return nil, message.Errorf("%d devices are needed, and this runner has %d", count, len(p.seats))
	}
	if count > p.held {
		if err := p.await(ctx, message.New("a device"), func() (bool, error) { return p.takeSeats(count) }); err != nil {
			return nil, err
		}
	}
	devices := make([]cann.Device, count)
	for i := range devices {
		devices[i] = p.seats[i].device
	}
	return devices, p.keep(count)
}

// takeSeats takes free devices until the job holds count of them, and reports whether it does.
func (p *Pool) takeSeats(count int) (bool, error) {
	for i := p.held; i < len(p.seats) && p.held < count; i++ {
		s := p.seats[i]
		taken, err := s.try()
		if err != nil || !taken && i == 0 && p.settled {
			return false, err
		}
		if taken {
			p.seats = slices.Insert(slices.Delete(p.seats, i, i+1), p.held, s)
			p.held++
		}
	}
	p.settled = p.settled || p.held == count
	return p.held == count, nil
}

// HoldTree makes the job the only one that builds in a folder, until Close. After it, devices must be asked for again.
func (p *Pool) HoldTree(ctx context.Context, dir string) error {
	if p.trees[dir] == nil {
		l, err := openLock(dir, 0)
		if err != nil {
			return err
		}
		p.trees[dir] = l
	}
	return p.await(ctx, message.New("the checkout %s", dir), p.trees[dir].try)
}

// await tries until it succeeds. The job holds no device while it waits, so that two jobs cannot block each other.
func (p *Pool) await(ctx context.Context, what message.Message, try func() (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, p.patience,
		message.Errorf("other jobs did not give back %s in %s; run fewer jobs at once, or raise OPDEV_LEASE_WAIT", what, p.patience))
	defer cancel()
	for first := true; ; first = false {
		taken, err := try()
		if taken {
			return nil
		}
		if err = cmp.Or(err, p.keep(0)); err != nil {
			return err
		}
		if first {
			p.progress("waiting up to %s for other jobs to give back %s", p.patience, what)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}

// keep gives back all devices but the first count.
func (p *Pool) keep(count int) (err error) {
	for ; p.held > count; p.held-- {
		err = errors.Join(err, p.seats[p.held-1].release())
	}
	return err
}

// Close gives back everything.
func (p *Pool) Close() (err error) {
	for _, s := range p.seats {
		err = errors.Join(err, s.release(), s.close())
	}
	for _, l := range p.trees {
		err = errors.Join(err, l.release(), l.close())
	}
	p.seats, p.held = nil, 0
	clear(p.trees)
	return err
}
