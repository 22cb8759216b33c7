package actioncli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// claimOutput makes the output folder this run's alone, and removes an earlier verdict so that it cannot be taken for this one's.
func claimOutput(dir string) (release func(), err error) {
	_, statErr := os.Stat(dir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("--out: %w", err)
	}
	if errors.Is(statErr, fs.ErrNotExist) { // a folder of opdev's own stays out of commits
		if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o644); err != nil {
			return nil, fmt.Errorf("--out: %w", err)
		}
	}
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("--out: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another run is writing to %s; wait for it, or give this one its own --out", dir)
	}
	for _, name := range []string{resultFile, reportFile} {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, errors.Join(err, lock.Close())
		}
	}
	return func() { _ = lock.Close() }, nil
}
