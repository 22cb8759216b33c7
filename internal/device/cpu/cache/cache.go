// Package cache keeps build products by the content that they were made from. Several runs may share it.
package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

const (
	// inUse is how long after its last use another run may still depend on an entry.
	inUse = time.Hour
	// scrapPrefix starts the name of whatever is no entry: a draft, a lock, or an entry that is being removed.
	scrapPrefix = "scrap-"
	// busyLock is shared by those who have scraps in use, and held alone by one who removes them.
	busyLock = "busy.lock"
	// useLock is shared by those who mark an entry as used, and held alone by one who retires an entry.
	useLock  = "use.lock"
	lockPoll = 50 * time.Millisecond
)

// Cache is a folder of entries, each a folder that is replaced only if it is damaged.
type Cache struct{ Dir string }

// Open returns the cache in a folder, without what runs that were killed have left there. It fails if the folder cannot be written.
func Open(dir string) (Cache, error) {
	c := Cache{Dir: dir}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return c, err
	}
	if err := unix.Access(dir, unix.W_OK); err != nil {
		return c, err
	}
	return c, c.Sweep()
}

// Get returns the folder of the entry with this kind and key. If it is absent or damaged, fill writes it into an empty folder.
func (c Cache) Get(ctx context.Context, kind string, key []string, fill func(dir string) error) (string, error) {
	name := nameOf(kind, key)
	entry := filepath.Join(c.Dir, name)
	if take(entry) {
		return entry, nil
	}
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return "", err
	}
	busy := flock.New(filepath.Join(c.Dir, busyLock))
	if _, err := busy.TryRLockContext(ctx, lockPoll); err != nil {
		return "", err
	}
	defer busy.Close()
	// This lock only saves work: it is the rename that makes an entry whole or absent.
	lock := flock.New(filepath.Join(c.Dir, scrapPrefix+name+".lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return "", err
	}
	defer lock.Close()
	defer os.Remove(lock.Path())
	if take(entry) {
		return entry, nil
	}
	draft, err := os.MkdirTemp(c.Dir, scrapPrefix)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := fill(draft); err != nil {
		return "", err
	}
	if err := seal(draft, name); err != nil {
		return "", err
	}
	return entry, install(draft, entry)
}

func nameOf(kind string, key []string) string {
	hash := sha256.New()
	for _, part := range key {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return kind + "-" + hex.EncodeToString(hash.Sum(nil)[:16])
}

// Note returns the text that SetNote kept, or "". A note is only a hint: it may be lost or out of date.
func (c Cache) Note(kind string, key []string) string {
	text, _ := os.ReadFile(filepath.Join(c.Dir, nameOf(kind, key)))
	return string(text)
}

// SetNote keeps a text, in place of the earlier one.
func (c Cache) SetNote(kind string, key []string, text string) {
	_ = os.WriteFile(filepath.Join(c.Dir, nameOf(kind, key)), []byte(text), 0o644) // a hint may be lost
}

// install gives a draft its entry's name, unless another run has just done the same.
func install(draft, entry string) error {
	if os.Rename(draft, entry) == nil || take(entry) {
		return nil
	}
	damaged := draft + "-damaged"
	defer os.RemoveAll(damaged)
	_ = os.Rename(entry, damaged) // if it stays, the next rename fails
	if err := os.Rename(draft, entry); err != nil && !take(entry) {
		return err
	}
	return nil
}

// take marks an entry as used, and reports whether it is intact.
func take(entry string) bool {
	return markUsed(entry) == nil && Intact(entry)
}

func markUsed(entry string) error {
	use := flock.New(filepath.Join(filepath.Dir(entry), useLock))
	if err := use.RLock(); err != nil {
		return err
	}
	defer use.Close()
	now := time.Now()
	return os.Chtimes(entry, now, now)
}

// Sweep removes what runs that were killed have left. While another run is filling an entry it does nothing.
func (c Cache) Sweep() error {
	scraps, _ := fs.Glob(os.DirFS(c.Dir), scrapPrefix+"*") // the pattern is valid
	if len(scraps) == 0 {
		return nil
	}
	busy := flock.New(filepath.Join(c.Dir, busyLock))
	if alone, err := busy.TryLock(); !alone {
		return err
	}
	defer busy.Close()
	for _, name := range scraps {
		if err := os.RemoveAll(filepath.Join(c.Dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// Trim removes the entries that were used longest ago until the rest fit in limit bytes. It spares those in use.
func (c Cache) Trim(limit int64) error {
	listed, err := os.ReadDir(c.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var entries []fs.FileInfo
	for _, entry := range listed {
		if info, err := entry.Info(); err == nil && entry.Name() != busyLock && entry.Name() != useLock { // an error means that another run has just removed it
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range entries {
		limit -= size(filepath.Join(c.Dir, info.Name()))
		if limit >= 0 || isInUse(info) {
			continue
		}
		if scrap, retired := c.retire(info.Name()); retired {
			if err := os.RemoveAll(scrap); err != nil {
				return err
			}
		}
	}
	return nil
}

func isInUse(entry fs.FileInfo) bool { return time.Since(entry.ModTime()) < inUse }

// retire turns an entry into a scrap, so that no run finds half of it, unless a run has taken it since it was listed.
func (c Cache) retire(name string) (scrap string, retired bool) {
	use := flock.New(filepath.Join(c.Dir, useLock))
	if use.Lock() != nil {
		return "", false
	}
	defer use.Close()
	entry, scrap := filepath.Join(c.Dir, name), filepath.Join(c.Dir, scrapPrefix+name)
	info, err := os.Stat(entry)
	return scrap, err == nil && !isInUse(info) && os.Rename(entry, scrap) == nil
}

func size(dir string) (total int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, _ error) error { // what has vanished takes no room
		if info != nil && !info.IsDir() {
			total += info.Size()
		}
		return nil
	})
	return total
}
