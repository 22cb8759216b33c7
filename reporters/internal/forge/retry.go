// Package forge holds what publishing to every forge has in common: retries, and the comment that is updated in place.
package forge

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

const (
	// timeLimit covers one operation with all its waits: enough for two of GitHub's one-minute pauses.
	timeLimit = 4 * time.Minute
	attempts  = 5
)

// Transient is the error of a request that may succeed later.
type Transient struct {
	Err error
	// Wait is how long the forge asks for; zero leaves it to the backoff.
	Wait time.Duration
	// Double makes the wait twice as long with each attempt.
	Double bool
}

func (t *Transient) Error() string { return t.Err.Error() }

// Said keeps its words a message.
func (t *Transient) Said() message.Message { return message.Of(t.Err) }

func (t *Transient) Unwrap() error { return t.Err }

// Retry runs an operation until its error is not Transient, within a time limit.
// It does not start a wait that would end past the limit.
func Retry(ctx context.Context, operation func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	deadline, _ := ctx.Deadline()
	for attempt := 0; ; attempt++ {
		err := operation(ctx)
		transient, ok := errors.AsType[*Transient](err)
		if !ok || ctx.Err() != nil {
			return err
		}
		if attempt+1 == attempts {
			return message.Errorf("%w (tried %d times)", err, attempts)
		}
		wait := transient.Wait
		if transient.Double {
			wait <<= attempt
		}
		if wait <= 0 {
			wait = time.Second << attempt
		}
		if wait >= time.Until(deadline) {
			return message.Errorf("%w (the next try would be in %s, past the time limit)", err, wait.Round(time.Second))
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(wait):
		}
	}
}

// RetryAfter returns the wait that a Retry-After header asks for, or zero.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		return max(time.Duration(seconds), 1) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return Until(at)
	}
	return 0
}

// UntilReset returns the wait until the Unix time in a header, or zero.
func UntilReset(header http.Header, name string) time.Duration {
	seconds, err := strconv.ParseInt(header.Get(name), 10, 64)
	if err != nil {
		return 0
	}
	return Until(time.Unix(seconds, 0))
}

// Until returns the wait until just past a time that the forge gave in whole seconds.
func Until(at time.Time) time.Duration {
	return min(max(time.Until(at), 0), 24*time.Hour) + time.Second
}
