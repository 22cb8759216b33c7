package cann

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/environ"
	"github.com/ascend-opdev/opdev/internal/lease"
)

const defaultPatience = 30 * time.Minute

// Pool is one job's share of the host's devices. The first device that the job gets stays its own,
// so that all its times come from one chip.
type Pool struct {
	devices map[string]Device
	request lease.Request
	held    []lease.Lease
}

// NewPool returns a pool that holds nothing yet.
func NewPool(devices []Device, env []string, progress func(format string, args ...any)) (*Pool, error) {
	patience, err := time.ParseDuration(cmp.Or(environ.Get(env, "OPDEV_LEASE_WAIT"), defaultPatience.String()))
	if err != nil {
		return nil, fmt.Errorf("OPDEV_LEASE_WAIT must be a time with its unit, such as 30m: %w", err)
	}
	pool := &Pool{devices: map[string]Device{}, request: lease.Request{
		Dir:      cmp.Or(environ.Get(env, "OPDEV_LEASE_DIR"), lease.DefaultDir),
		Patience: patience,
		Waiting:  func() { progress("waiting up to %s for other jobs to give back a device", patience) },
	}}
	for _, device := range devices {
		pool.devices[device.Key()] = device
		pool.request.Pool = append(pool.request.Pool, device.Key())
	}
	return pool, nil
}

// Hold makes the job hold exactly count devices, and returns them with its own first.
func (p *Pool) Hold(ctx context.Context, count int) ([]Device, error) {
	// Waiting for more while holding some could block two jobs for ever.
	keep := count
	if count > len(p.held) {
		keep = 0
	}
	if err := p.keep(keep); err != nil {
		return nil, err
	}
	if keep == 0 {
		var err error
		p.request.Count = count
		if p.held, err = lease.Acquire(ctx, p.request); err != nil {
			return nil, err
		}
		p.request.Including = p.held[0].Device
	}
	devices := make([]Device, count)
	for i, l := range p.held {
		devices[i] = p.devices[l.Device]
	}
	return devices, nil
}

func (p *Pool) keep(count int) (err error) {
	for _, l := range p.held[count:] {
		err = errors.Join(err, l.Release())
	}
	p.held = p.held[:count]
	return err
}

// Close gives back all devices.
func (p *Pool) Close() error { return p.keep(0) }

// Confine returns a copy of env in which a process sees only the devices.
func Confine(env []string, devices []Device) []string {
	var ids []string
	for _, device := range slices.SortedFunc(slices.Values(devices), func(a, b Device) int { return a.ID - b.ID }) {
		ids = append(ids, strconv.Itoa(device.ID))
	}
	return append(environ.Without(env, VisibleDevices), VisibleDevices+"="+strings.Join(ids, ","))
}
